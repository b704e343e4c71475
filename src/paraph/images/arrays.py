"""NumPy arrays of any ordinary type and shape to 8-bit pixels."""

import numpy as np

from paraph.errors import UnusableImage
from paraph.images.limits import check_pixels
from paraph.images.page import Pixels

MAX_CHANNELS = 4


def pixels_of(array: np.ndarray) -> Pixels:
    """Return (height, width), or (height, width, channels) with two to four channels."""
    shape = array.shape
    if array.ndim == 3 and shape[0] <= MAX_CHANNELS < shape[2]:
        array = np.moveaxis(array, 0, 2)
    if array.ndim == 3 and array.shape[2] == 1:
        array = array[..., 0]
    shaped = array.ndim == 2 or (array.ndim == 3 and array.shape[2] <= MAX_CHANNELS)
    if not shaped or not array.size or array.dtype.kind not in "buif":
        raise UnusableImage(
            "unknown_format",
            f"An array of {array.dtype} with the shape {shape} is not an image. "
            "Pass numbers shaped (height, width) or (height, width, channels), or an encoded file as bytes.",
        )
    check_pixels(*array.shape[:2])
    return np.ascontiguousarray(_eight_bit(np.asarray(array)))


def _eight_bit(values: np.ndarray) -> Pixels:
    if values.dtype == np.uint8 and values.max() > 1:
        return values
    with np.errstate(over="ignore"):
        values = values.astype(np.float32)
    if not (finite := np.isfinite(values)).all():
        values[~finite] = values[finite].max(initial=0)
    black, white = _range(float(values.min()), float(values.max()))
    span = max(white - black, 1e-6)
    values *= 255 / span
    values += 0.5 - 255 * black / span
    return values.clip(0, 255, out=values).astype(np.uint8)


def _range(low: float, high: float) -> tuple[float, float]:
    """The type does not tell: 12-bit scans come in 16 bits, and floats run to 1 or to 255."""
    if low < 0:
        return low, high
    return 0, next((white for white in (1, 255, 1023, 4095, 16383, 65535) if high <= 1.1 * white), high)
