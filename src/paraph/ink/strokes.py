"""From the darkness of one signature to its ink: cropped, and free of the tones of paper and pen."""

import cv2
import numpy as np

from paraph.images.page import Pixels
from paraph.ink.components import NEIGHBOURS, Components
from paraph.ink.paper import stretch
from paraph.ink.quality import flaws, has_strokes
from paraph.ink.sides import Sides, clipped, moved, scaled, whole, widened
from paraph.ink.signature import Ink
from paraph.ink.specks import without_specks

MAX_DIAGONAL = 900  # pixels; the methods have no use for more


def ink_of(darkness: Pixels, window: Sides, step: int, page: Sides) -> Ink | None:
    """`darkness` shows `window` of the `page`, a pixel for `step` of the page's. None if it holds no strokes."""
    strokes = without_specks(Components.of(stretch(darkness)))
    if not has_strokes(strokes):
        return None
    left, top, right, bottom = box = clipped(widened(strokes.box, 1, 1), whole(darkness))
    crop = np.s_[top:bottom, left:right]
    pixels = cv2.bitwise_and(strokes.pixels[crop], cv2.dilate(strokes.mask[crop], NEIGHBOURS))
    scale = MAX_DIAGONAL / np.hypot(right - left, bottom - top)
    if scale < 1:
        size = max(1, round((right - left) * scale)), max(1, round((bottom - top) * scale))
        # Averaging areas is slow, and only a strong reduction would skip a stroke without it.
        pixels = cv2.resize(pixels, size, interpolation=cv2.INTER_LINEAR if scale > 0.6 else cv2.INTER_AREA)
    page_edges = [abs(side - edge) < step for side, edge in zip(window, page, strict=True)]
    return Ink(pixels, clipped(moved(scaled(box, step), *window[:2]), page), flaws(strokes, page_edges))
