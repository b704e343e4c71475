"""Teach the segmenter, on boxes as rough as the locator's."""

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from paraph.images.page import Pixels
from paraph.ink.resampling import resized
from paraph.ink.screen import Glance
from paraph.ink.segmenter import Patch, canvas_for, cut, window_around
from paraph.ink.sides import Sides, area, clipped, moved, scaled, whole, widened
from paraph.synthesis.documents.capture import GRID, Scan
from paraph.synthesis.documents.dice import Dice
from paraph.synthesis.documents.sheet import Content, Entry

TAKEN = {Content.SIGNATURE: 1, Content.MARK: 0.35, Content.FIGURES: 0.17, Content.PRINT: 0.12, Content.WORDS: 0}
MAX_PER_SCAN, EMPTY_BOX_SHARE, MIN_SIDE = 4, 0.04, 12
PART_SHARE = 0.2
MAX_FIELD_AREA = 500_000  # pixels
INEXACT_SHARE = 0.3  # of the signatures whose pixels are unknown, which teach only the box's content
UNCLUTTERED_SHARE, SHORT_SHARE = 0.5, 0.07
SMALL_AREA, SMALL_SHARE = 12_000, 0.3  # pixels; pages are drawn coarsely, to save time
PAPER_WEIGHT, CROSSING_WEIGHT = 0.01, 2.5


@dataclass(frozen=True, eq=False)
class SegmenterExample:
    """`own` is the part of the patch's darkness that belongs to what is in `box`, if that is known."""

    patch: Patch
    own: Pixels | None
    box: Sides
    content: Content

    @classmethod
    def all_of(cls, scan: Scan, grey: Pixels, dice: Dice) -> Iterator["SegmenterExample"]:
        taken = [entry for entry in scan.entries if _is_taken(entry, scan, dice)]
        if grey.size < MAX_FIELD_AREA and _is_unwritten(whole(grey), scan):
            glance = Glance.of(grey)  # as when the locator has found nothing in a field
            taken = [_unwritten(clipped(scaled(glance.extent, glance.step), whole(grey)), scan)]
        elif dice.chance(EMPTY_BOX_SHARE):
            x, y = dice.randrange(grey.shape[1]), dice.randrange(len(grey))
            box = widened((x, y, x, y), scan.density * dice.uniform(10, 35), scan.density * dice.uniform(4, 12))
            if _is_unwritten(box := clipped(box, whole(grey)), scan):
                taken.append(_unwritten(box, scan))
        for entry in scan.entries:
            if entry.content is Content.PRINT and _is_unwritten(entry.box, scan) and dice.chance(PART_SHARE):
                left, top, right, bottom = entry.box  # as when the locator picks out a stamp's legend
                inset = dice.uniform(0.1, 0.25) * (right - left), dice.uniform(0.1, 0.35) * (bottom - top)
                taken.append(Entry(Content.PRINT, widened(entry.box, -inset[0], -inset[1])))
        for entry in dice.sample(taken, min(len(taken), MAX_PER_SCAN)):
            if min(entry.box[2] - entry.box[0], entry.box[3] - entry.box[1]) >= MIN_SIDE:
                example = cls._of(entry, grey, scan.pixels if scan.pixels.ndim == 3 else None)
                if example._is_cluttered() or dice.chance(UNCLUTTERED_SHARE):
                    yield example

    @classmethod
    def _of(cls, entry: Entry, grey: Pixels, colour: Pixels | None) -> "SegmenterExample":
        left, top, right, bottom = clipped(window_around(window_around(entry.box)), whole(grey))
        window, box = np.s_[top:bottom, left:right], moved(entry.box, -left, -top)
        patch, own = Patch.of(grey[window], None if colour is None else colour[window]), None
        if entry.content in (Content.PRINT, Content.PAPER):
            own = np.zeros_like(patch.darkness)
        elif entry.darkness is not None:
            alone = cut(entry.darkness, moved((left, top, right, bottom), -entry.box[0], -entry.box[1]))
            # Noise and the paper's tint make a stroke a little darker than its ink, and that is no clutter.
            own = cv2.min(patch.darkness, cv2.convertScaleAbs(alone, alpha=1.12, beta=6) * (alone > 5))
        return cls(patch, own, box, entry.content)

    @property
    def window(self) -> tuple[int, int]:
        return canvas_for(self.box)

    def drawn(self, dice: Dice) -> tuple[np.ndarray, ...]:
        box = self._rough_box(dice)
        canvas, (width, height) = self.patch.on_canvas(box), canvas_for(box)
        shares = weights = np.zeros((height, width), np.float32)
        if self.own is not None:
            darkness, own = (
                resized(cut(each, window_around(box)), width, height) for each in (self.patch.darkness, self.own)
            )
            shares = cv2.divide(own, cv2.max(darkness, (1,)), dtype=cv2.CV_32F)
            # Every signature counts alike, however faint, and the places where clutter touches it count most.
            full = int((own if own.any() else darkness).max()) + 1
            ink = cv2.convertScaleAbs(darkness, alpha=255 / full)
            touching = cv2.blur(cv2.subtract(darkness, own), (7, 7)) > full // 10
            touching &= cv2.dilate(own, np.ones((7, 7), np.uint8)) > full // 3
            weights = ink * (1 + np.float32(CROSSING_WEIGHT - 1) * touching) + np.float32(255 * PAPER_WEIGHT)
            weights /= 400 * (float(own.sum()) / full + (0.015 if own.any() else 0.08) * own.size)
        if dice.chance(0.15) and self.content is Content.SIGNATURE:
            axes = dice.choice([(0,), (1,), (0, 1)])
            canvas, shares, weights = (np.flip(each, axes) for each in (canvas, shares, weights))
        return canvas, shares, weights, np.array(self.content, np.int64)

    def _is_cluttered(self) -> bool:
        if self.own is None or self.content is not Content.SIGNATURE:
            return True
        darkness, own = (cut(each, self.box) > self.own.max() // 3 for each in (self.patch.darkness, self.own))
        return bool(darkness.sum() > 1.08 * own.sum())

    def _rough_box(self, dice: Dice) -> Sides:
        left, top, right, bottom = self.box
        for _ in range(10):
            error = dice.pick(0.02, 0.04, 0.04, 0.1) * np.array([0.8 * (right - left), 1.2 * (bottom - top)] * 2)
            shifts = error * [dice.gauss(0, 1) for _ in range(4)]
            if dice.chance(SHORT_SHARE):  # as when the locator misses an initial or a flourish
                side = dice.randrange(4)
                shifts[side] = (self.box[side - 2] - self.box[side]) * dice.uniform(0.08, 0.28)
            box = scaled(tuple(self.box + shifts), 1)
            if area(box) and canvas_for(box) == self.window:
                return box
        return self.box


def _is_taken(entry: Entry, scan: Scan, dice: Dice) -> bool:
    if entry.content is Content.PRINT and not _is_unwritten(entry.box, scan):
        return False
    if entry.content is Content.SIGNATURE and area(entry.box) < SMALL_AREA and not dice.chance(SMALL_SHARE):
        return False
    return dice.chance(TAKEN[entry.content] * (INEXACT_SHARE if entry.darkness is None else 1))


def _unwritten(box: Sides, scan: Scan) -> Entry:
    left, top, right, bottom = scaled(box, 1 / GRID)
    printed = scan.text[top:bottom, left:right].any() or any(area(clipped(box, each.box)) for each in scan.entries)
    return Entry(Content.PRINT if printed else Content.PAPER, box)


def _is_unwritten(box: Sides, scan: Scan) -> bool:
    written = (entry.box for entry in scan.entries if entry.content is not Content.PRINT)
    return all(area(clipped(box, other)) < 0.25 * min(area(box), area(other)) for other in written)
