"""A page as the locator's network sees it: small, and without its paper.

The network was trained on exactly this view, so it shares no step with cleaning, which may change.
"""

import cv2
import numpy as np
from numpy.typing import NDArray

from paraph.ink.signature import Pixels

LONG_SIDE = 768
FAINTEST_FULL_INK = 64


def resized(pixels: Pixels, long_side: int) -> Pixels:
    height, width = pixels.shape
    factor = long_side / max(height, width)
    size = max(1, round(width * factor)), max(1, round(height * factor))
    # OpenCV halves several times faster than it shrinks by any other factor.
    while pixels.shape[1] >= 2 * size[0] and pixels.shape[0] >= 2 * size[1]:
        half = pixels.shape[1] // 2, pixels.shape[0] // 2
        pixels = np.asarray(cv2.resize(pixels[: 2 * half[1], : 2 * half[0]], half, interpolation=cv2.INTER_AREA))
    return np.asarray(cv2.resize(pixels, size, interpolation=cv2.INTER_AREA if factor < 1 else cv2.INTER_LINEAR))


def darkness(grey: Pixels) -> Pixels:
    """How much darker each pixel is than the paper around it, from 0 to 255."""
    reach = max(grey.shape) // 100 * 2 + 5
    paper = cv2.morphologyEx(grey, cv2.MORPH_CLOSE, np.ones((reach, reach), np.uint8))
    return np.asarray(cv2.divide(cv2.subtract(paper, grey), cv2.max(paper, 32), scale=255))


def network_input(dark: Pixels) -> NDArray[np.float32]:
    """Full ink becomes 1. The root lifts thin strokes, which shrinking leaves faint."""
    full = max(int(dark.max()), FAINTEST_FULL_INK)
    levels = np.sqrt(np.arange(256, dtype=np.float32) / full + 0.01) - 0.1
    return np.asarray(cv2.LUT(dark, levels.astype(np.float32)))


def letter_heights(dark: Pixels) -> NDArray[np.int32]:
    """The heights of the marks that are neither specks nor lines: mostly letters and words."""
    marks = (dark > 0.4 * max(int(dark.max()), FAINTEST_FULL_INK)).view(np.uint8)
    stats = np.asarray(cv2.connectedComponentsWithStats(marks)[2][1:], np.int32)
    return stats[stats[:, cv2.CC_STAT_HEIGHT] > 3, cv2.CC_STAT_HEIGHT]
