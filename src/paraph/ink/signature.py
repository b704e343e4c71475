"""The one clean signature that every method starts from."""

from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray

from paraph.images.page import Pixels
from paraph.ink.pose import Pose, rotation
from paraph.reasons import Reason

STROKE_LEVEL = 128


@dataclass(frozen=True, eq=False)
class Ink:
    """A signature without its paper, cropped to its strokes.

    `pixels` runs from 0 (paper) to 255 (ink) whatever the tone of either; the levels between only
    place a stroke's edge. `box` is where the crop lies on its page (left, top, right, bottom, in
    the page's pixels), so `pixels` is smaller than the box when a large scan was shrunk.
    `flaws` are the reasons why its score may not decide alone, and `confidence` is the chance that
    it is a signature. `growth` is how much a turn has lengthened the longer side of `pixels`.
    """

    pixels: Pixels
    box: tuple[int, int, int, int]
    flaws: tuple[Reason, ...] = ()
    page: int = 1
    confidence: float = 1.0
    growth: float = 1.0

    @property
    def mask(self) -> NDArray[np.bool_]:
        return self.pixels >= STROKE_LEVEL

    @property
    def scale(self) -> float:
        """How many of the page's pixels one of these spans."""
        left, top, right, bottom = self.box
        return self.growth * max(right - left, bottom - top) / max(self.pixels.shape)

    @cached_property
    def pose(self) -> Pose:
        return Pose.of(self.pixels)

    @cached_property
    def pen(self) -> float:
        return pen_width(self.pixels)

    def turned(self, degrees: float) -> "Ink":
        """Anticlockwise, and cropped anew. The box still says where the ink lay."""
        linear, size = rotation(-np.radians(degrees)), np.array(self.pixels.shape[::-1])
        width, height = room = np.rint(np.abs(linear) @ size).astype(int).clip(1).tolist()
        affine = np.column_stack([linear, (np.subtract(room, 1) - linear @ (size - 1)) / 2])
        pixels = np.asarray(cv2.warpAffine(self.pixels, affine, (width, height)), np.uint8)
        left, top, width, height = cv2.boundingRect(pixels)
        pixels = pixels[top : top + height, left : left + width] if width else pixels
        return replace(self, pixels=pixels, growth=self.growth * max(pixels.shape) / max(self.pixels.shape))


def pen_width(pixels: Pixels) -> float:
    """The mean width of the strokes: their area over their length, which is half their outline."""
    mask = (pixels >= STROKE_LEVEL).view(np.uint8)
    outline = cv2.morphologyEx(mask, cv2.MORPH_GRADIENT, cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3)))
    return 3.6 * max(cv2.countNonZero(mask), 1) / max(cv2.countNonZero(outline), 1)
