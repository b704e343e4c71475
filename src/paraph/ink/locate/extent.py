"""Follow a located signature's strokes past its box, and set it apart from its neighbours."""

from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.typing import NDArray

from paraph.images import Page
from paraph.ink.locate.box import Sides, clipped, moved, scaled, widened
from paraph.ink.locate.view import resized
from paraph.ink.signature import Pixels

WORKING_DIAGONAL = 300
INK_SHARE = 0.22


@dataclass(frozen=True, eq=False)
class Extent:
    """The marks around a box. `window` is in the page's pixels; one pixel of `labels` is `step` of those.

    `stats` holds each mark's left, top, right and bottom, and `inside` the share of its ink that lies in the box.
    """

    window: Sides
    step: float
    box: Sides
    labels: NDArray[np.int32]
    stats: NDArray[np.int32]
    inside: NDArray[np.float64]

    @classmethod
    def around(cls, page: Page, box: Sides) -> "Extent":
        width, height = box[2] - box[0], box[3] - box[1]
        reach = widened(box, max(0.6 * width, 0.5 * height), max(height, 0.3 * width))
        window = clipped(reach, (0, 0, *page.grey.shape[::-1]))
        grey = page.grey[window[1] : window[3], window[0] : window[2]]
        small = resized(grey, max(1, round(max(grey.shape) * min(1, WORKING_DIAGONAL / np.hypot(width, height)))))
        step = max(grey.shape) / max(small.shape)
        left, top, right, bottom = box = scaled(moved(box, -window[0], -window[1]), 1 / step)
        count, labels, stats, _ = cv2.connectedComponentsWithStats(_strokes(small, box))
        inside = np.bincount(labels[top:bottom, left:right].ravel(), minlength=count) / np.maximum(stats[:, 4], 1)
        sides = np.hstack([stats[:, :2], stats[:, :2] + stats[:, 2:4]])
        return cls(window, step, box, np.asarray(labels, np.int32), sides[1:], inside[1:])

    def fitted(self) -> Sides:
        """The box, drawn in or out to the marks that lie mostly within it."""
        own = self.inside >= 0.5
        return self._on_page(_hull(self.stats[own]) if own.any() else self.box)

    def isolated(self, page: Page) -> tuple[Page, Sides]:
        """The signature on its paper, with whatever print and lines meet it, and where on the page that is."""
        own = self._own()
        hull = _hull(np.vstack([self.box, self.stats[own]]))
        margin = 0.08 * np.hypot(hull[2] - hull[0], hull[3] - hull[1])
        sides = self._on_page(widened(hull, margin, margin))
        region = page.cut(*sides)
        grown = [cv2.dilate(np.insert(each, 0, 0).view(np.uint8)[self.labels], None) for each in (~own, own)]
        left, top, right, bottom = moved(sides, -self.window[0], -self.window[1])
        size = self.window[2] - self.window[0], self.window[3] - self.window[1]
        erased = cv2.resize(cv2.subtract(*grown), size, interpolation=cv2.INTER_NEAREST)[top:bottom, left:right] > 0
        if not erased.any():
            return region, sides
        colour = None if region.colour is None else _papered(region.colour, erased)
        return replace(region, grey=_papered(region.grey, erased), colour=colour), sides

    def _own(self) -> NDArray[np.bool_]:
        """The marks that reach into the box, the words beside them, and the dots among and above those."""
        left, top, right, bottom = self.stats.T
        height = self.box[3] - self.box[1]
        own = self.inside > 0
        is_word = (bottom - top > 0.35 * height) & (top + bottom > 2 * self.box[1]) & (top + bottom < 2 * self.box[3])
        for _ in range(3):
            hull = _hull(np.vstack([self.box, self.stats[own & (self.inside > 0.3) | own & is_word]]))
            own |= is_word & (right > hull[0] - 0.35 * height) & (left < hull[2] + 0.35 * height)
        near = widened(hull, 0.2 * height, 0.12 * height)
        return own | ((right > near[0]) & (bottom > near[1]) & (left < near[2]) & (top < near[3]))

    def _on_page(self, sides: Sides) -> Sides:
        return clipped(moved(scaled(sides, self.step), *self.window[:2]), self.window)


def _strokes(grey: Pixels, box: Sides) -> Pixels:
    """1 for ink, but not for ruled lines, which would join the signature to all that stands on them."""
    left, top, right, bottom = box
    dark = cv2.morphologyEx(grey, cv2.MORPH_BLACKHAT, np.ones((15, 15), np.uint8))
    ink = (dark > max(10, INK_SHARE * int(dark[top:bottom, left:right].max(initial=0)))).view(np.uint8)
    for shape in (1, right - left + 20), (bottom - top + 40, 1):
        ink &= ~cv2.morphologyEx(ink, cv2.MORPH_OPEN, np.ones(shape, np.uint8), borderValue=(0,))
    # Thickened, so that a stroke holds together across a line or a skip of the pen.
    return np.asarray(cv2.dilate(ink, np.ones((4, 3), np.uint8)))


def _hull(sides: NDArray[np.int32]) -> Sides:
    return int(sides[:, 0].min()), int(sides[:, 1].min()), int(sides[:, 2].max()), int(sides[:, 3].max())


def _papered(pixels: Pixels, erased: NDArray[np.bool_]) -> Pixels:
    size = pixels.shape[1], len(pixels)
    coarse = cv2.resize(pixels, (64, 64), interpolation=cv2.INTER_NEAREST)
    paper = cv2.resize(cv2.medianBlur(cv2.morphologyEx(coarse, cv2.MORPH_CLOSE, np.ones((3, 3), np.uint8)), 15), size)
    return np.asarray(cv2.copyTo(paper, erased.view(np.uint8), pixels.copy()))
