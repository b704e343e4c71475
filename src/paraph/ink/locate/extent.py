"""Follow a located signature's strokes past its box, and set it apart from its neighbours."""

from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.typing import NDArray

from paraph.images import Page
from paraph.ink.locate.view import resized
from paraph.ink.sides import Sides, clipped, moved, scaled, widened
from paraph.ink.signature import Pixels

Chosen = NDArray[np.bool_]
WORKING_DIAGONAL = 300
INK_SHARE = 0.22
# As shares of the box's height: the least height of a handwritten word, and the widest gap between two.
WORD, WORD_GAP = 0.35, 0.35


@dataclass(frozen=True, eq=False)
class Extent:
    """The marks in a window around a box. `window` is in the page's pixels, and all else in steps of those within it.

    `sides` holds each mark's left, top, right and bottom, and `inside` the share of its ink that lies in the box.
    """

    window: Sides
    step: float
    box: Sides
    ruling: Pixels
    labels: NDArray[np.int32]
    sides: NDArray[np.int32]
    inside: NDArray[np.float64]

    @classmethod
    def around(cls, page: Page, box: Sides) -> "Extent":
        width, height = box[2] - box[0], box[3] - box[1]
        window = clipped(widened(box, max(width, height), max(height, 0.3 * width)), page.sides)
        grey = page.grey[window[1] : window[3], window[0] : window[2]]
        small = resized(grey, max(1, round(max(grey.shape) * min(1, WORKING_DIAGONAL / np.hypot(width, height)))))
        step = max(grey.shape) / max(small.shape)
        left, top, right, bottom = box = scaled(moved(box, -window[0], -window[1]), 1 / step)
        strokes, ruling = _strokes_and_ruling(small, box)
        count, labels, stats, _ = cv2.connectedComponentsWithStats(strokes)
        inside = np.bincount(labels[top:bottom, left:right].ravel(), minlength=count) / np.maximum(stats[:, 4], 1)
        sides = np.hstack([stats[:, :2], stats[:, :2] + stats[:, 2:4]])
        return cls(window, step, box, ruling, np.asarray(labels, np.int32), sides[1:], inside[1:])

    def fitted(self) -> Sides:
        """The box, drawn in to the marks within it, and out to those that it nearly holds."""
        within = self.inside >= 0.2
        if not within.any():
            return self._on_page(self.box)
        return self._on_page(
            _hull(np.vstack([clipped(_hull(self.sides[within]), self.box), self.sides[self.inside >= 0.85]]))
        )

    def isolated(self, page: Page) -> tuple[Page, Sides]:
        """The signature on its paper, with whatever print and lines meet it, and where on the page that is."""
        own = self._with_their_rows(self._own())
        hull = _hull(np.vstack([self.box, self.sides[own]]))
        kept = self._drawn(own)
        # A line stays whole or goes whole: cleaning would take a stub of one for a stroke.
        count, lines = cv2.connectedComponents(self.ruling)
        meets = np.bincount(lines[_grown(kept) > 0], minlength=count) > 0
        kept |= self.ruling & meets[lines]
        foreign = cv2.subtract(_grown(self._drawn(~own) | self.ruling), _grown(kept))

        margin = 0.08 * np.hypot(hull[2] - hull[0], hull[3] - hull[1])
        sides = self._on_page(widened(hull, margin, margin))
        left, top, right, bottom = moved(sides, -self.window[0], -self.window[1])
        size = self.window[2] - self.window[0], self.window[3] - self.window[1]
        erased = cv2.resize(foreign, size, interpolation=cv2.INTER_NEAREST)[top:bottom, left:right] > 0
        region = page.cut(*sides)
        colour = None if region.colour is None else _papered(region.colour, erased)
        return replace(region, grey=_papered(region.grey, erased), colour=colour), sides

    def _own(self) -> Chosen:
        """The marks that reach into the box, the words beside them, and the dots among and around those."""
        left, top, right, bottom = self.sides.T
        height, middle = self.box[3] - self.box[1], (top + bottom) / 2
        is_word = (bottom - top > WORD * height) & (middle > self.box[1]) & (middle < self.box[3])
        body = self.inside > 0.3
        for _ in range(3):
            hull = _hull(np.vstack([self.box, self.sides[body]]))
            body |= is_word & (right > hull[0] - WORD_GAP * height) & (left < hull[2] + WORD_GAP * height)
        near = widened(hull, 0.2 * height, 0.04 * height)
        return body | ((right > near[0]) & (bottom > near[1]) & (left < near[2]) & (top < near[3]))

    def _with_their_rows(self, own: Chosen) -> Chosen:
        """Add the rest of any row of print, since cleaning knows print by its row and not by a letter or two."""
        height = self.box[3] - self.box[1]
        is_small = self.sides[:, 3] - self.sides[:, 1] < 0.5 * height
        count, rows = cv2.connectedComponents(
            cv2.dilate(self._drawn(is_small), np.ones((1, 3 + height // 6), np.uint8))
        )
        row_of = np.zeros(len(own) + 1, int)
        row_of[self.labels] = rows
        return own | (is_small & (np.bincount(row_of[1:][own & is_small], minlength=count) > 0)[row_of[1:]])

    def _drawn(self, chosen: Chosen) -> Pixels:
        return np.insert(chosen, 0, False).view(np.uint8)[self.labels]

    def _on_page(self, sides: Sides) -> Sides:
        return clipped(moved(scaled(sides, self.step), *self.window[:2]), self.window)


def _strokes_and_ruling(grey: Pixels, box: Sides) -> tuple[Pixels, Pixels]:
    """Two masks. Ruled lines are kept apart, as they would join the signature to all that stands on them."""
    left, top, right, bottom = box
    dark = cv2.morphologyEx(grey, cv2.MORPH_BLACKHAT, np.ones((15, 15), np.uint8))
    ink = (dark > max(10, INK_SHARE * int(dark[top:bottom, left:right].max(initial=0)))).view(np.uint8)
    ruling = np.zeros_like(ink)
    for shape in (1, right - left + 20 | 1), (bottom - top + 40 | 1, 1):
        ruling[cv2.morphologyEx(ink, cv2.MORPH_OPEN, np.ones(shape, np.uint8), borderValue=(0,)) > 0] = 1
    # Thickened, so that a stroke holds together across a line or a skip of the pen.
    return np.asarray(cv2.dilate(ink - ruling, np.ones((4, 3), np.uint8))), ruling


def _grown(mask: Pixels) -> Pixels:
    return np.asarray(cv2.dilate(mask, np.ones((3, 3), np.uint8)))


def _hull(sides: NDArray[np.int32]) -> Sides:
    return int(sides[:, 0].min()), int(sides[:, 1].min()), int(sides[:, 2].max()), int(sides[:, 3].max())


def _papered(pixels: Pixels, erased: Chosen) -> Pixels:
    coarse = cv2.medianBlur(cv2.resize(pixels, (64, 64), interpolation=cv2.INTER_NEAREST), 15)
    paper = cv2.resize(coarse, (pixels.shape[1], len(pixels)))
    return np.asarray(cv2.copyTo(paper, erased.view(np.uint8), pixels.copy()))
