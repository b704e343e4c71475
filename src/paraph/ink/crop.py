"""Cut the strokes out of their margins, at no more pixels than the methods can use."""

import cv2
import numpy as np

from paraph.ink.marks import NEIGHBOURS, Box, Marks
from paraph.ink.signature import Ink

LARGEST_DIAGONAL = 900


def crop_to_strokes(marks: Marks) -> Ink:
    """Keep the marks with their soft edges, and no faint grain."""
    left, top, right, bottom = box = widened(marks.box, 1, marks.mask.shape)
    window = np.s_[top:bottom, left:right]
    pixels = cv2.bitwise_and(marks.pixels[window], cv2.dilate(marks.mask[window], NEIGHBOURS))
    scale = LARGEST_DIAGONAL / np.hypot(right - left, bottom - top)
    if scale < 1:
        size = max(1, round((right - left) * scale)), max(1, round((bottom - top) * scale))
        # Averaging areas is slow, and only a strong reduction would skip a stroke without it.
        pixels = cv2.resize(pixels, size, interpolation=cv2.INTER_LINEAR if scale > 0.6 else cv2.INTER_AREA)
    return Ink(pixels, box)


def widened(box: Box, margin: int, shape: tuple[int, ...]) -> Box:
    left, top, right, bottom = box
    return max(0, left - margin), max(0, top - margin), min(shape[1], right + margin), min(shape[0], bottom + margin)
