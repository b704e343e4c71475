"""The connected marks of an image, measured from their outlines, which is far cheaper than from their pixels."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress

import cv2
import numpy as np
from numpy.typing import NDArray

from paraph.ink.signature import STROKE_LEVEL, Pixels

Box = tuple[int, int, int, int]
Choice = NDArray[np.bool_]
Numbers = NDArray[np.intp]
NEIGHBOURS = np.ones((3, 3), np.uint8)


@dataclass(frozen=True, eq=False)
class Marks:
    """Flattened `pixels` and their `mask` of strokes, with arrays that hold one entry for each mark.

    `right` and `bottom` are exclusive, and `outline` is a length in pixels. `contours` include those
    of holes, each after its mark's outer one; `owners` names the mark of each.
    """

    pixels: Pixels
    mask: Pixels
    contours: list[np.ndarray]
    owners: Numbers
    left: Numbers
    top: Numbers
    right: Numbers
    bottom: Numbers
    outline: Numbers

    @classmethod
    def of(cls, pixels: Pixels) -> "Marks":
        mask = cv2.threshold(pixels, STROKE_LEVEL - 1, 255, cv2.THRESH_BINARY)[1]
        contours, tree = cv2.findContours(mask, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_NONE)
        lengths = np.fromiter(map(len, contours), np.intp)
        if not contours:
            return cls(pixels, mask, [], *[lengths] * 6)
        outer = tree[0, :, 3] < 0
        starts = (np.cumsum(lengths) - lengths)[outer]
        x, y = np.concatenate(contours).reshape(-1, 2).T.astype(np.intp, order="C")
        left, top = np.minimum.reduceat(x, starts), np.minimum.reduceat(y, starts)
        right, bottom = np.maximum.reduceat(x, starts) + 1, np.maximum.reduceat(y, starts) + 1
        outline = np.add.reduceat(lengths, np.flatnonzero(outer))
        return cls(pixels, mask, list(contours), np.cumsum(outer) - 1, left, top, right, bottom, outline)

    def __len__(self) -> int:
        return len(self.left)

    @cached_property
    def width(self) -> Numbers:
        return self.right - self.left

    @cached_property
    def height(self) -> Numbers:
        return self.bottom - self.top

    @cached_property
    def size(self) -> Numbers:
        return np.maximum(self.width, self.height)

    @property
    def pen(self) -> float:
        """Roughly the strokes' width: their area over half their outline."""
        return max(1.0, 1.8 * cv2.countNonZero(self.mask) / max(int(self.outline.sum()), 1))

    def box(self, chosen: Choice | slice = slice(None)) -> Box:
        """Left, top, right and bottom around the `chosen` marks, or around all."""
        left, top, right, bottom = self.left[chosen], self.top[chosen], self.right[chosen], self.bottom[chosen]
        return int(left.min()), int(top.min()), int(right.max()), int(bottom.max())

    def gaps(self, box: tuple) -> np.ndarray:
        """Each mark's distance from a box. Writing runs sideways, so a gap above or below counts for more."""
        left, top, right, bottom = box
        sideways = np.maximum(self.left - right, left - self.right)
        return np.hypot(np.maximum(sideways, 0), 1.5 * np.maximum(np.maximum(self.top - bottom, top - self.bottom), 0))

    def contour(self, mark: int) -> np.ndarray:
        return self.contours[np.searchsorted(self.owners, mark)]

    def without(self, chosen: Choice) -> "Marks":
        """Drop whole marks. Their soft edges stay in `pixels` until the crop."""
        if not chosen.any():
            return self
        kept, dropped = ~chosen, chosen[self.owners]
        pixels, mask = self.pixels.copy(), self.mask.copy()
        for image in pixels, mask:
            cv2.fillPoly(image, list(compress(self.contours, dropped)), (0,))
        arrays = {name: getattr(self, name)[kept] for name in ("left", "top", "right", "bottom", "outline")}
        contours, owners = list(compress(self.contours, ~dropped)), (np.cumsum(kept) - 1)[self.owners[~dropped]]
        return replace(self, pixels=pixels, mask=mask, contours=contours, owners=owners, **arrays)

    def erased(self, unwanted: Pixels) -> "Marks":
        """Blank the strokes' `unwanted` pixels, which may be parts of marks."""
        return Marks.of(cv2.subtract(self.pixels, with_halo(self.mask, cv2.subtract(self.mask, unwanted))))


def with_halo(before: Pixels, after: Pixels) -> Pixels:
    """What a mask of strokes lost between `before` and `after`, with its soft edges but no other stroke's."""
    lost = cv2.subtract(before, after)
    return cv2.max(lost, cv2.subtract(cv2.dilate(lost, NEIGHBOURS, iterations=2), cv2.dilate(after, NEIGHBOURS)))
