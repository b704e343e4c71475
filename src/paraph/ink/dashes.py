"""Remove dotted and dashed lines."""

from dataclasses import replace

import numpy as np

from paraph.ink.marks import Marks
from paraph.ink.ruling import LEVEL_SLOPE, STEEPEST, Line, erase_lines

FEWEST_DOTS, FEWEST_DASHES = 9, 5
MOST_DOTS, MOST_LINES = 2000, 12


def remove_dotted_lines(marks: Marks) -> Marks:
    if len(marks) < FEWEST_DASHES:
        return marks
    across = _dotted_lines(False, marks.left, marks.right, marks.top, marks.bottom, marks)
    return erase_lines(marks, across + _dotted_lines(True, marks.top, marks.bottom, marks.left, marks.right, marks))


def _dotted_lines(
    upright: bool, start: np.ndarray, end: np.ndarray, near: np.ndarray, far: np.ndarray, marks: Marks
) -> list[Line]:
    length, depth = end - start, far - near
    extent = max(marks.mask.shape)
    solid = marks.outline <= 2 * (length + depth)
    dots = np.flatnonzero(solid & (depth <= 1.5 * length + 1) & (depth <= 5 + extent / 120 + STEEPEST * length))
    if len(dots) < FEWEST_DOTS and np.count_nonzero(length[dots] >= 3 * depth[dots]) < FEWEST_DASHES:
        return []
    dots = dots[np.argsort(start[dots])][:: len(dots) // MOST_DOTS + 1]
    x, y, length, depth = (start + end - 1)[dots] / 2, (near + far - 1)[dots] / 2, length[dots], depth[dots]
    lines: list[Line] = []
    for tries in range(MOST_LINES):
        if tries > len(lines) + 1 or np.count_nonzero(on := _most_in_line(x, y)) < FEWEST_DASHES:
            break
        line = Line(upright, 0, 0, 0, 0, 0).through(x[on], y[on])
        beside = np.count_nonzero(abs(y - line.level - line.slope * x)[~on] < 6)  # in dust, some dots line up by chance
        if beside < np.count_nonzero(on) and _is_regular(x[on], length[on], depth[on], abs(line.slope), extent):
            thickness = max(1, float(np.median(depth[on] - abs(line.slope) * length[on])) + 0.5)
            beyond = np.median(np.diff(x[on])) + length[on].max()
            lines.append(replace(line, start=int(x[on][0] - beyond), end=int(x[on][-1] + beyond), thickness=thickness))
        x, y, length, depth = x[~on], y[~on], length[~on], depth[~on]
    return lines


def _most_in_line(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Which points lie on the line that has most, among lines through two of an even sample of them."""
    if len(x) < FEWEST_DASHES:
        return np.zeros(len(x), bool)
    some = np.arange(0, len(x), len(x) // 40 + 1)
    run, rise = x[some] - x[some, None], y[some] - y[some, None]
    first, second = np.nonzero((run >= 20) & (abs(rise) <= STEEPEST * run))
    if not len(first):
        return np.zeros(len(x), bool)
    slopes = (rise[first, second] / run[first, second])[:, None]
    on = abs(y - y[some[first], None] - slopes * (x - x[some[first], None])) <= 1.1
    return on[on.sum(1).argmax()]


def _is_regular(x: np.ndarray, length: np.ndarray, depth: np.ndarray, slope: float, extent: int) -> bool:
    """A failing pen leaves dots in a line too, but uneven ones."""
    steps, span = np.sort(np.diff(x)), x[-1] - x[0]
    step, usual = steps[len(steps) // 2], np.sort(length)[len(length) // 2]
    even = np.count_nonzero(abs(steps - step) <= min(1 + 0.05 * step, step / 5))
    fewest = FEWEST_DASHES if usual >= 3 * depth.mean() else FEWEST_DOTS
    alike = np.count_nonzero(abs(length - usual) <= 1 + usual / 10) >= 0.7 * len(x)
    least_even, least_span = (0.5, extent / 8) if slope <= LEVEL_SLOPE else (0.7, extent / 4)
    if alike and even >= max(least_even * len(steps), fewest - 2) and span > least_span:
        return True
    # A worn line, or one of dots and dashes, has no one step; but it is level, long and much of it is there.
    return bool(slope <= LEVEL_SLOPE / 2 and len(x) >= FEWEST_DOTS and span > 0.6 * extent and length.sum() > span / 4)
