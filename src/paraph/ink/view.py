"""A part of a region, at no more pixels than cleaning needs."""

import math
from dataclasses import dataclass

import cv2

from paraph.images import Page
from paraph.ink.marks import Box
from paraph.ink.signature import Pixels

MOST_PIXELS, LONGEST_SIDE = 2_500_000, 4000


@dataclass(frozen=True, eq=False)
class View:
    """One of these pixels is `step` of the region's on each side, counted from (`left`, `top`)."""

    grey: Pixels
    colour: Pixels | None
    left: int
    top: int
    step: int

    @classmethod
    def of(cls, region: Page, box: Box | None = None) -> "View":
        left, top, right, bottom = box or (0, 0, region.grey.shape[1], region.grey.shape[0])
        width, height = right - left, bottom - top
        step = math.ceil(max(math.sqrt(width * height / MOST_PIXELS), max(width, height) / LONGEST_SIDE))
        columns, rows = max(1, width // step), max(1, height // step)

        def shrunk(image: Pixels) -> Pixels:
            # Whole steps take OpenCV's fast path.
            part = image[top:bottom, left:right][: rows * step, : columns * step]
            return part if step == 1 else cv2.resize(part, (columns, rows), interpolation=cv2.INTER_AREA)

        return cls(shrunk(region.grey), None if region.colour is None else shrunk(region.colour), left, top, step)

    def to_region(self, box: Box) -> Box:
        left, top, right, bottom = (side * self.step for side in box)
        return self.left + left, self.top + top, self.left + right, self.top + bottom
