"""A part of a region, at no more pixels than cleaning needs."""

import math
from dataclasses import dataclass

import cv2

from paraph.images import Page
from paraph.ink.sides import Sides, moved, scaled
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
    def of(cls, region: Page, box: Sides | None = None) -> "View":
        left, top, right, bottom = box or region.sides
        width, height = right - left, bottom - top
        step = math.ceil(max(math.sqrt(width * height / MOST_PIXELS), max(width, height) / LONGEST_SIDE))
        columns, rows = max(1, width // step), max(1, height // step)

        def shrunk(image: Pixels) -> Pixels:
            # Whole steps take OpenCV's fast path.
            part = image[top:bottom, left:right][: rows * step, : columns * step]
            return part if step == 1 else cv2.resize(part, (columns, rows), interpolation=cv2.INTER_AREA)

        return cls(shrunk(region.grey), None if region.colour is None else shrunk(region.colour), left, top, step)

    def to_region(self, box: Sides) -> Sides:
        return moved(scaled(box, self.step), self.left, self.top)
