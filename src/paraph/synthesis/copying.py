"""The ways in which a cheat reuses a signature. Each takes and gives grey pixels, dark on white."""

from collections.abc import Callable

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike, NDArray

from paraph.methods.graphometric.thinning import centre_lines

Grey = NDArray[np.uint8]
DIAGONAL = 600  # of the signature, in the pixels that lengths below are given in


def rescanned(grey: Grey, rng: Generator) -> Grey:
    """Smaller, a little skewed, and half of the time in two levels."""
    grey = _turned(_fitted(grey, rng.uniform(380, 560)), rng.uniform(-1.5, 1.5))
    return _bitonal(grey, rng) if rng.random() < 0.5 else grey


def trimmed(grey: Grey, rng: Generator) -> Grey:
    turns = int(rng.integers(4))
    grey = np.rot90(_cropped(grey), turns)
    return _cropped(np.rot90(grey[round(rng.uniform(0.08, 0.25) * len(grey)) :], -turns))


def turned(grey: Grey, rng: Generator) -> Grey:
    return _turned(grey, _either_way(rng, 3, 15))


def slanted(grey: Grey, rng: Generator) -> Grey:
    return _mapped(grey, [[1.0, _either_way(rng, 0.1, 0.3)], [0.0, 1.0]])


def stretched(grey: Grey, rng: Generator) -> Grey:
    return _mapped(grey, np.diag(np.exp([_either_way(rng, 0.12, 0.3), 0])))


def thickened(grey: Grey, rng: Generator) -> Grey:
    return cv2.erode(_fitted(grey), np.ones((rng.integers(3, 5),) * 2))


def in_perspective(grey: Grey, rng: Generator) -> Grey:
    grey = _padded(grey, 60)
    size = grey.shape[::-1]
    corners = np.array([[0, 0], [1, 0], [1, 1], [0, 1]])
    before, after = (np.float32(each * size) for each in (corners, corners + rng.uniform(-0.08, 0.08, (4, 2))))
    return cv2.warpPerspective(grey, cv2.getPerspectiveTransform(before, after), size, borderValue=255)


def bent(grey: Grey, rng: Generator) -> Grey:
    return _displaced(grey, rng, strays=4.5, wavelength=120)


def in_another_pen(grey: Grey, rng: Generator) -> Grey:
    return _redrawn(grey, rng.uniform(2.5, 8))


def traced(grey: Grey, rng: Generator) -> Grey:
    return _displaced(_redrawn(grey, rng.uniform(2.5, 5)), rng, strays=rng.uniform(1.2, 2.2), wavelength=45)


def with_a_flourish(grey: Grey, rng: Generator) -> Grey:
    grey = _padded(_fitted(grey), 20)
    along = np.linspace(0, 1, 50)[:, None]
    bezier = np.array([1, 3, 3, 1]) * along ** np.arange(4) * (1 - along) ** np.arange(3, -1, -1)
    curve = bezier @ (rng.random((4, 2)) * grey.shape[::-1])
    return cv2.polylines(grey, [curve.astype(np.int32)], False, 0, 2, cv2.LINE_AA)


def faxed(grey: Grey, rng: Generator) -> Grey:
    """In two levels, with half as many rows."""
    rows = cv2.resize(_fitted(grey, rng.uniform(400, 550)), None, fx=1, fy=0.5, interpolation=cv2.INTER_AREA)
    return _bitonal(rows + rng.normal(0, 15, rows.shape), rng).repeat(2, axis=0)


def spliced(grey: Grey, other: Grey, rng: Generator) -> Grey:
    """The start of one signature, and the end of another."""
    grey = _cropped(grey)
    cut = round(rng.uniform(0.35, 0.65) * grey.shape[1])
    return np.hstack([grey[:, :cut], cv2.resize(_cropped(other), grey.shape[::-1])[:, cut:]])


TRICKS: dict[str, Callable[[Grey, Generator], Grey]] = {
    trick.__name__: trick
    for trick in (
        *(rescanned, faxed, trimmed, turned, slanted, stretched, thickened),
        *(in_perspective, bent, in_another_pen, traced, with_a_flourish),
    )
}


def _either_way(rng: Generator, low: float, high: float) -> float:
    return rng.choice([-1, 1]) * rng.uniform(low, high)


def _bitonal(grey: np.ndarray, rng: Generator) -> Grey:
    return np.where(grey < rng.uniform(140, 190), 0, 255).astype(np.uint8)


def _padded(grey: Grey, margin: int) -> Grey:
    return cv2.copyMakeBorder(grey, *[margin] * 4, cv2.BORDER_CONSTANT, value=255)


def _cropped(grey: Grey) -> Grey:
    left, top, width, height = cv2.boundingRect(np.ascontiguousarray(grey < 200).view(np.uint8))
    return _padded(grey[top : top + height, left : left + width], 12)


def _fitted(grey: Grey, diagonal: float = DIAGONAL) -> Grey:
    grey = _cropped(grey)
    scale = diagonal / np.hypot(*grey.shape)
    return cv2.resize(grey, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC)


def _mapped(grey: Grey, linear: ArrayLike) -> Grey:
    grey, linear = _padded(grey, max(grey.shape) // 4), np.asarray(linear, float)
    centre = np.divide(grey.shape[::-1], 2)
    affine = np.column_stack([linear, centre - linear @ centre])
    return _cropped(cv2.warpAffine(grey, affine, grey.shape[::-1], borderValue=255))


def _turned(grey: Grey, degrees: float) -> Grey:
    return _mapped(grey, cv2.getRotationMatrix2D((0, 0), degrees, 1)[:, :2])


def _displaced(grey: Grey, rng: Generator, *, strays: float, wavelength: int) -> Grey:
    grey = _padded(_fitted(grey), 20)
    knots = rng.normal(0, strays, (*(side // wavelength + 2 for side in grey.shape), 2))
    places = cv2.resize(knots, grey.shape[::-1], interpolation=cv2.INTER_CUBIC) + np.indices(grey.shape[::-1]).T
    return cv2.remap(grey, places.astype(np.float32), None, cv2.INTER_LINEAR, borderValue=255)


def _redrawn(grey: Grey, width: float) -> Grey:
    middle = centre_lines(cv2.GaussianBlur(_fitted(grey, 1.5 * DIAGONAL), (0, 0), 1) < 180)
    distances = cv2.distanceTransform((~middle).view(np.uint8), cv2.DIST_L2, 5)
    return _fitted((255 * (distances - 0.75 * width + 0.5).clip(0, 1)).astype(np.uint8))
