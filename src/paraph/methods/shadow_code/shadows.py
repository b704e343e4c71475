"""The extended shadow code: how much of each bar the ink overshadows."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from paraph.ink.pose import redraw
from paraph.ink.signature import Ink
from paraph.methods.shadow_code.masks import MASKS, STARTS, Mask

WIDTH, HEIGHT = 512, 128
SPAN = 4.5, 5.5  # standard deviations of the ink that fit across and down the frame
INK_LEVEL = 64  # low, so that thin strokes survive shrinking

Codes = NDArray[np.float32]
Indices = NDArray[np.int32]


def encode(ink: Ink) -> Codes:
    return shadow_code(framed(ink))


def framed(ink: Ink) -> NDArray[np.bool_]:
    """The binary image, centred on its centre of gravity. A scan's size and skew are unknown, so both are undone."""
    linear = ink.pose.to_frame(np.divide((WIDTH, HEIGHT), SPAN))
    return redraw(ink.pixels, ink.pose.centre, linear, (WIDTH, HEIGHT)) >= INK_LEVEL


def shadow_code(frame: NDArray[np.bool_]) -> Codes:
    """The shadowed share of every bar of every mask, for a binary frame of 128 rows and 512 columns.

    Each ink pixel darkens one spot on its nearest horizontal, vertical and diagonal bar. A mask
    lists its horizontal bars, its vertical bars, and each cell's falling and rising diagonal, all
    in reading order.

    >>> shadow_code(np.ones((128, 512), bool)).min().item()
    1.0
    """
    if frame.shape != (HEIGHT, WIDTH):
        raise ValueError(f"A frame has the shape {(HEIGHT, WIDTH)}, not {frame.shape}.")
    spots, starts, lengths = _layout()
    shadowed = np.zeros(lengths.sum(), np.uint8)
    shadowed[spots[np.flatnonzero(frame)]] = 1
    return (np.add.reduceat(shadowed, starts, dtype=np.int32) / lengths).astype(np.float32)


@cache
def _layout() -> tuple[Indices, Indices, Indices]:
    """With all bars laid end to end: the spots that each pixel darkens, and each bar's start and length."""
    lengths = [_bar_lengths(mask) for mask in MASKS]
    joined = np.concatenate(lengths)
    starts = (np.cumsum(joined) - joined).astype(np.int32)
    spots = [each for mask, own in zip(MASKS, np.split(starts, STARTS[1:]), strict=True) for each in _spots(mask, own)]
    return np.stack(spots, axis=-1, dtype=np.int32).reshape(HEIGHT * WIDTH, -1), starts, joined


def _bar_lengths(mask: Mask) -> Indices:
    """A diagonal has as many spots as a line of pixels from corner to corner."""
    width, height = WIDTH // mask.columns, HEIGHT // mask.rows
    counts = (mask.rows + 1) * mask.columns, mask.rows * (mask.columns + 1), 2 * mask.rows * mask.columns
    return np.repeat(np.array([width, height, max(width, height)], np.int32), counts)


def _spots(mask: Mask, starts: Indices) -> list[Indices]:
    width, height = WIDTH // mask.columns, HEIGHT // mask.rows
    row, y = np.divmod(np.arange(HEIGHT)[:, None], height)
    column, x = np.divmod(np.arange(WIDTH), width)
    lower, right = 2 * y >= height, 2 * x >= width

    horizontal = (row + lower) * mask.columns + column
    vertical = (mask.rows + 1) * mask.columns + row * (mask.columns + 1) + column + right
    # The falling diagonal is the nearer one in the upper left and lower right quarters.
    rising = lower != right
    diagonal = mask.bars - 2 * mask.rows * mask.columns + 2 * (row * mask.columns + column) + rising
    # Twice the pixel's centre, so that the projection stays in whole numbers.
    across, down = 2 * x + 1, np.where(rising, 2 * (height - y) - 1, 2 * y + 1)
    along = (across * width + down * height) * max(width, height) // (2 * (width**2 + height**2))
    return [starts[horizontal] + x, starts[vertical] + y, starts[diagonal] + along]
