"""The one clean signature that every method starts from."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray

from paraph.images.page import Pixels
from paraph.ink.pose import Pose
from paraph.reasons import Reason

STROKE_LEVEL = 128


@dataclass(frozen=True, eq=False)
class Ink:
    """A signature without its paper, cropped to its strokes.

    `pixels` runs from 0 (paper) to 255 (ink) whatever the tone of either; the levels between only
    place a stroke's edge. `box` is where the crop lies on its page (left, top, right, bottom, in
    the page's pixels), so `pixels` is smaller than the box when a large scan was shrunk.
    `flaws` are the reasons why this signature may be scored but never accepted. `rivals` counts
    the other signatures that the document offered when nothing chose among them.
    """

    pixels: Pixels
    box: tuple[int, int, int, int]
    flaws: tuple[Reason, ...] = ()
    page: int = 1
    rivals: int = 0

    @property
    def mask(self) -> NDArray[np.bool_]:
        return self.pixels >= STROKE_LEVEL

    @property
    def scale(self) -> float:
        """How many of the page's pixels one of these spans."""
        left, top, right, bottom = self.box
        return max(right - left, bottom - top) / max(self.pixels.shape)

    @cached_property
    def pose(self) -> Pose:
        return Pose.of(self.pixels)

    @cached_property
    def pen(self) -> float:
        return pen_width(self.pixels)


def pen_width(pixels: Pixels) -> float:
    """The mean width of the strokes: their area over their length, which is half their outline."""
    mask = (pixels >= STROKE_LEVEL).view(np.uint8)
    outline = cv2.morphologyEx(mask, cv2.MORPH_GRADIENT, cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3)))
    return 3.6 * max(cv2.countNonZero(mask), 1) / max(cv2.countNonZero(outline), 1)
