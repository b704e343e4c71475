"""Remove like bars that stand in a row: the teeth of a comb field, or a bar code."""

from dataclasses import replace

import cv2
import numpy as np

from paraph.ink.marks import Marks
from paraph.ink.ruling import Line, erase_lines, hidden_teeth
from paraph.ink.signature import Pixels

FEWEST_BARS, MOST_BARS = 4, 300
FULL_BAR = 0.85


def remove_bars(marks: Marks) -> Marks:
    width, height = marks.width, marks.height
    slim = (marks.size >= np.maximum(7, 2.2 * np.minimum(width, height))) & (marks.outline <= 2 * (width + height))
    if np.count_nonzero(slim) < FEWEST_BARS:
        return marks
    bars = np.array([mark for mark in np.flatnonzero(slim)[:MOST_BARS] if _is_bar(marks.contour(mark))], np.intp)
    if len(bars) < FEWEST_BARS:
        return marks
    upright = bool(2 * np.count_nonzero((height > width)[bars]) > len(bars))
    x, y = (marks.left + marks.right - 1) / 2, (marks.top + marks.bottom - 1) / 2
    across, along, length, breadth = (x, y, height, width) if upright else (y, x, width, height)
    bars = bars[(height > width)[bars] == upright]
    alike = abs(length - length[bars, None]) <= 1 + length / 40
    alike &= abs(along - along[bars, None]) <= 1 + 0.05 * abs(across - across[bars, None])
    group = alike[alike[:, bars].sum(1).argmax()]
    free = bars[group[bars]]
    if len(free) < FEWEST_BARS:
        return marks
    # Unlike a bar code, a comb leaves room to write between its teeth.
    if np.median(np.diff(np.sort(across[free]))) < min(length[free[0]] / 2, 6 * np.median(breadth[free])):
        middle = Line(not upright, 0, 0, 0, max(marks.mask.shape), length[free[0]]).through(across[free], along[free])
        return marks.erased(_bar_code(marks.mask, middle, across[free]))
    chosen = np.isin(np.arange(len(marks)), free)
    teeth = [Line(True, x[bar], 0, marks.top[bar], marks.bottom[bar], width[bar]) for bar in free if upright]
    return erase_lines(marks.without(chosen), hidden_teeth(marks, teeth))


def _bar_code(mask: Pixels, middle: Line, known: np.ndarray) -> Pixels:
    """The patch that a bar code covers, with the bars that strokes touch. A stroke within it cannot be saved.

    `middle` crosses the bars and is as thick as they are long; `known` are the places of some along it.
    """
    y, x, _ = middle.places(mask, int(middle.thickness / 2) - 1)
    bars = np.union1d(x[middle.along(mask)[y, x].mean(0) > FULL_BAR * 255], known.astype(np.intp))
    patch = np.zeros_like(mask)
    for run in np.split(bars, np.flatnonzero(np.diff(bars) > middle.thickness / 2) + 1):
        if ((known >= run[0]) & (known < run[-1] + 1)).any():
            y, x, _ = replace(middle, start=run[0] - 2, end=run[-1] + 3).places(mask, int(middle.thickness / 2) + 2)
            middle.along(patch)[y, x] = 255
    return patch


def _is_bar(contour: np.ndarray) -> bool:
    sides = cv2.minAreaRect(contour)[1]
    return cv2.contourArea(contour) + max(sides) / 2 >= 0.85 * sides[0] * sides[1]
