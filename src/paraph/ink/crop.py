"""Cut the strokes out of their margins, at no more pixels than the methods can use."""

import cv2
import numpy as np

from paraph.ink.marks import NEIGHBOURS, Marks
from paraph.ink.sides import clipped, widened
from paraph.ink.signature import Ink

LARGEST_DIAGONAL = 900


def crop_to_strokes(marks: Marks) -> Ink:
    """Keep the marks with their soft edges, and no faint grain."""
    height, width = marks.mask.shape
    left, top, right, bottom = box = clipped(widened(marks.box, 1, 1), (0, 0, width, height))
    window = np.s_[top:bottom, left:right]
    pixels = cv2.bitwise_and(marks.pixels[window], cv2.dilate(marks.mask[window], NEIGHBOURS))
    scale = LARGEST_DIAGONAL / np.hypot(right - left, bottom - top)
    if scale < 1:
        size = max(1, round((right - left) * scale)), max(1, round((bottom - top) * scale))
        # Averaging areas is slow, and only a strong reduction would skip a stroke without it.
        pixels = cv2.resize(pixels, size, interpolation=cv2.INTER_LINEAR if scale > 0.6 else cv2.INTER_AREA)
    return Ink(pixels, box)
