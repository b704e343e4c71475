"""Cut the strokes out of their margins, at no more pixels than the methods can use."""

import cv2
import numpy as np

from paraph.errors import UnusableImage
from paraph.ink.signature import STROKE_LEVEL, Ink, Pixels

LARGEST_DIAGONAL = 900
SPECK_SHARE = 0.002


def crop_to_strokes(flat: Pixels) -> Ink:
    """Drop specks and faint grain, then crop."""
    mask = (flat >= STROKE_LEVEL).view(np.uint8)
    contours, _ = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)
    least = min(10.0, SPECK_SHARE * sum(map(len, contours)))
    cv2.drawContours(mask, [each for each in contours if len(each) < least], -1, (0,), cv2.FILLED)
    near = cv2.dilate(mask, np.ones((3, 3), np.uint8))
    left, top, width, height = cv2.boundingRect(near)
    if not width:
        raise UnusableImage("blank", "The image is blank: it shows no ink.")
    window = np.s_[top : top + height, left : left + width]
    pixels = flat[window] * near[window]
    scale = LARGEST_DIAGONAL / np.hypot(width, height)
    if scale < 1:
        size = max(1, round(width * scale)), max(1, round(height * scale))
        pixels = cv2.resize(pixels, size, interpolation=cv2.INTER_AREA)
    return Ink(pixels, (left, top, left + width, top + height))
