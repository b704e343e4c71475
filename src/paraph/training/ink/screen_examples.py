"""Teach the screen which pictures need no more than flattening, and how large the others are."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from paraph.images.page import Pixels
from paraph.ink.components import Components
from paraph.ink.locator import VIEW_DENSITY
from paraph.ink.paper import stretch
from paraph.ink.screen import THUMBNAIL, USUAL_VIEW_SIDE, Glance, screen_input
from paraph.ink.specks import without_specks
from paraph.synthesis.documents.capture import Scan
from paraph.synthesis.documents.dice import Dice
from paraph.synthesis.documents.sheet import Content

# Foreign ink, as a share of the signature's. Between the two, either answer will do.
CLEAN_BELOW, CLUTTERED_ABOVE = 0.005, 0.02
SIDEWAYS_PAGES, SIDEWAYS_CLOSE_UPS = 0.3, 0.06


@dataclass(frozen=True, eq=False)
class ScreenExample:
    thumbnail: Pixels
    aspect: float
    clutter: float  # not a number if unknown
    view_side: float

    @classmethod
    def of(cls, scan: Scan, grey: Pixels, dice: Dice) -> "ScreenExample":
        glance = Glance.of(grey)
        view_side = glance.span * VIEW_DENSITY / scan.density
        clutter = _clutter(scan, glance)
        if dice.chance(SIDEWAYS_PAGES if view_side > USUAL_VIEW_SIDE else SIDEWAYS_CLOSE_UPS):
            glance = Glance.of(cv2.rotate(grey, cv2.ROTATE_90_CLOCKWISE))
        return cls(glance.thumbnail(), glance.aspect, clutter, view_side)

    @property
    def window(self) -> tuple[int, int]:
        return THUMBNAIL

    def drawn(self, dice: Dice) -> tuple[np.ndarray, ...]:
        thumbnail = self.thumbnail[:: dice.pick(1, 1, 1, -1), :: dice.pick(1, 1, 1, -1)]
        clean = self.clutter < CLEAN_BELOW
        labels = clean, clean or self.clutter > CLUTTERED_ABOVE, math.log(self.view_side / USUAL_VIEW_SIDE)
        return *screen_input(np.ascontiguousarray(thumbnail), self.aspect), *np.array(labels, np.float32)


def _clutter(scan: Scan, glance: Glance) -> float:
    if [entry.content for entry in scan.entries] != [Content.SIGNATURE]:
        return math.inf
    (signature,) = scan.entries
    if signature.darkness is None or glance.step > 1:
        return math.inf if scan.text.any() else math.nan
    left, top, right, bottom = signature.box
    own = np.zeros_like(glance.darkness)
    own[top:bottom, left:right] = signature.darkness > signature.darkness.max() // 8
    kept = without_specks(Components.of(stretch(glance.darkness))).mask
    foreign = np.count_nonzero(kept[cv2.dilate(own, np.ones((5, 5), np.uint8)) == 0])
    return foreign / cv2.countNonZero(kept) if kept.any() else math.inf
