"""The connected components of an image, measured from their outlines: far cheaper than from their pixels."""

from dataclasses import dataclass
from functools import cached_property
from itertools import compress

import cv2
import numpy as np
from numpy.typing import NDArray

from paraph.ink.sides import Sides
from paraph.ink.signature import STROKE_LEVEL, Pixels

Choice = NDArray[np.bool_]
Numbers = NDArray[np.intp]
NEIGHBOURS = np.ones((3, 3), np.uint8)


@dataclass(eq=False)
class Components:
    """Flattened `pixels` and their `mask` of strokes, with arrays that hold one entry for each component.

    `sides` has the rows left, top, right and bottom, of which the last two are exclusive. `outline` is a length
    in pixels. `contours` include those of holes, each after its outer one; `owners` names the component of each.
    """

    pixels: Pixels
    mask: Pixels
    contours: list[np.ndarray]
    owners: Numbers
    sides: Numbers
    outline: Numbers

    def __post_init__(self) -> None:
        self.left, self.top, self.right, self.bottom = self.sides
        self.width, self.height = self.sides[2:] - self.sides[:2]
        self.size = np.maximum(self.width, self.height)

    @classmethod
    def of(cls, pixels: Pixels) -> "Components":
        mask = cv2.threshold(pixels, STROKE_LEVEL - 1, 255, cv2.THRESH_BINARY)[1]
        left, top, width, height = cv2.boundingRect(mask)
        if not width:
            return cls(pixels, mask, [], np.zeros(0, np.intp), np.zeros((4, 0), np.intp), np.zeros(0, np.intp))
        inked = mask[top : top + height, left : left + width]
        contours, tree = cv2.findContours(inked, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_NONE, offset=(left, top))
        outer = tree[0, :, 3] < 0
        sides = np.array([cv2.boundingRect(each) for each in compress(contours, outer)], np.intp).T.copy()
        sides[2:] += sides[:2]
        outline = np.add.reduceat(np.fromiter(map(len, contours), np.intp), outer.nonzero()[0])
        return cls(pixels, mask, list(contours), outer.cumsum() - 1, sides, outline)

    def __len__(self) -> int:
        return len(self.left)

    @cached_property
    def pen(self) -> float:
        """Roughly the strokes' width: their area over half their outline."""
        return max(1.0, 1.8 * cv2.countNonZero(self.mask) / max(int(self.outline.sum()), 1))

    @cached_property
    def box(self) -> Sides:
        """Left, top, right and bottom around all components."""
        return self.box_of(slice(None))

    def box_of(self, chosen: Choice | slice) -> Sides:
        lefts, tops, rights, bottoms = self.sides[:, chosen].tolist()
        return min(lefts), min(tops), max(rights), max(bottoms)

    def gaps(self, box: tuple) -> np.ndarray:
        """Each component's distance from a box. Writing runs sideways, so a gap above or below counts for more."""
        left, top, right, bottom = box
        sideways = np.maximum(self.left - right, left - self.right)
        return np.hypot(np.maximum(sideways, 0), 1.5 * np.maximum(np.maximum(self.top - bottom, top - self.bottom), 0))

    def without(self, chosen: Choice) -> "Components":
        """Drop whole components. Their soft edges stay in `pixels` until the crop."""
        if not chosen.any():
            return self
        kept, dropped = ~chosen, chosen[self.owners]
        pixels, mask = self.pixels.copy(), self.mask.copy()
        for image in pixels, mask:
            cv2.fillPoly(image, list(compress(self.contours, dropped)), (0,))
        contours, owners = list(compress(self.contours, ~dropped)), (kept.cumsum() - 1)[self.owners[~dropped]]
        return Components(pixels, mask, contours, owners, self.sides[:, kept], self.outline[kept])
