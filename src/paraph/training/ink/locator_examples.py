"""Teach the locator, on windows cut from its view of a page."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from paraph.images.page import Pixels
from paraph.ink.locator import CELL, NO_PRINT, VIEW_DENSITY, positions, view_of
from paraph.ink.paper import network_levels
from paraph.ink.segmenter import cut
from paraph.ink.sides import Sides, area, clipped, moved, scaled, turned
from paraph.synthesis.documents.capture import Scan
from paraph.synthesis.documents.dice import Dice
from paraph.synthesis.documents.sheet import Content

PAGE_WINDOW, CLOSE_UP_WINDOW = (384, 256), (320, 160)  # widths and heights
TURNED_SHARE = 0.22
MIDDLE, RIM = 0.5, 0.85  # from a box's centre, at 0, to its edge, at 1


@dataclass(frozen=True, eq=False)
class LocatorExample:
    """`wanted` are the boxes to find and `decoys` those of other writing, in the pixels of `view`."""

    view: Pixels
    text: Pixels
    wanted: list[Sides]
    decoys: list[Sides]

    @classmethod
    def of(cls, scan: Scan, grey: Pixels, dice: Dice) -> "LocatorExample":
        scale = dice.around(VIEW_DENSITY / scan.density, 0.24)
        width, height = (max(1, round(side * scale)) for side in grey.shape[::-1])
        signed = (Content.SIGNATURE, Content.MARK)
        return cls(
            view_of(grey, width, height),
            scan.text.copy(),
            [scaled(entry.box, scale) for entry in scan.entries if entry.content in signed],
            [scaled(entry.box, scale) for entry in scan.entries if entry.content not in signed],
        )

    @property
    def window(self) -> tuple[int, int]:
        return PAGE_WINDOW if self.view.size > 1.5 * np.prod(CLOSE_UP_WINDOW) else CLOSE_UP_WINDOW

    def drawn(self, dice: Dice) -> tuple[np.ndarray, ...]:
        (width, height), turns = self.window, dice.randint(1, 3) * dice.chance(TURNED_SHARE)
        view = np.ascontiguousarray(np.rot90(self.view, turns))
        text = np.rot90(cv2.resize(self.text, self.view.shape[::-1], interpolation=cv2.INTER_NEAREST), turns)
        wanted, decoys = (
            [turned(box, turns, self.view.shape) for box in boxes] for boxes in (self.wanted, self.decoys)
        )
        x, y = _centre(view, dice.pick(wanted, wanted, wanted, decoys, decoys, []), dice)
        left, top = _start(x, width, view.shape[1], dice), _start(y, height, len(view), dice)
        window = left, top, left + width, top + height
        picture = network_levels(cut(view, window), round(view.max() * dice.uniform(0.9, 1.25)))
        printed = cut(np.ascontiguousarray(text), window)[CELL // 2 :: CELL, CELL // 2 :: CELL]
        return (
            picture[..., None],
            positions(view.shape, picture.shape, left, top),
            box_targets([moved(box, -left, -top) for box in wanted], width, height),
            np.where(printed > 0, -turns % 4, NO_PRINT),
        )


def _centre(view: Pixels, boxes: Sequence[Sides], dice: Dice) -> tuple[float, float]:
    """The middle of one of `boxes` or, without any, some inked place."""
    if boxes:
        left, top, right, bottom = dice.choice(boxes)
        return (left + right) / 2, (top + bottom) / 2
    places = dice.generator().integers(view.shape, size=(200, 2))
    y, x = places[np.argmax(view[*places.T] > 60)].tolist()
    return x, y


def _start(centre: float, window: int, whole: int, dice: Dice) -> int:
    """Where a window begins that holds `centre`. Like the whole view, it has paper past its far side alone."""
    return max(0, min(round(centre - window * dice.uniform(0.25, 0.75)), whole - window + dice.randrange(32)))


def box_targets(boxes: Sequence[Sides], width: int, height: int) -> NDArray[np.float32]:
    """Per cell: whether it is amid a signature, the weights of that and of its box, and the box's four distances.

    The outer rim of a signature counts against it, which parts close neighbours. The ring within that, and all of a
    signature that is mostly outside the window, count neither way.
    """
    y, x = (np.indices((height // CELL, width // CELL), np.float32) + 0.5) * CELL
    targets = np.ones((7, *x.shape), np.float32)
    targets[0], targets[1], targets[2] = 0, 0.06, 0
    for box in boxes:
        left, top, right, bottom = seen = clipped(box, (0, 0, width, height))
        sides = np.stack([x - left, y - top, right - x, bottom - y])
        inside = sides.min(0) > 0
        if area(seen) < 0.6 * area(box) or not inside.any():
            targets[1, inside & (targets[0] == 0)] = 0
            continue
        off_centre = np.hypot((sides[0] - sides[2]) / (right - left), (sides[1] - sides[3]) / (bottom - top))
        targets[1, (off_centre < RIM) & (targets[0] == 0)] = 0
        amid = inside & (off_centre <= max(MIDDLE, off_centre.min()))
        weight = np.exp(-2.5 * off_centre**2) * inside
        nearest = weight / weight.sum() > targets[2]
        targets[0, amid], targets[1, amid] = 1, 2 / max(amid.sum(), 1)
        targets[2, nearest], targets[3:, nearest] = weight[nearest] / weight.sum(), sides[:, nearest]
    return targets
