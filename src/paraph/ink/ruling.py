"""One ruled line: where it runs, and how to lift it from under the strokes that cross it."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from paraph.ink.marks import Marks
from paraph.ink.signature import Pixels

LEVEL_SLOPE, STEEPEST = 0.03, 0.3  # under 2 degrees, and 17
CROSSING_SLANTS = 0.0, 0.6, -0.6, 1.3, -1.3, 2.4, -2.4


@dataclass(frozen=True)
class Line:
    """The line y = `level` + `slope` x from x = `start` to `end`. If it is `upright`, x and y swap roles."""

    upright: bool
    level: float
    slope: float
    start: int
    end: int
    thickness: float

    def through(self, x: np.ndarray, y: np.ndarray) -> "Line":
        """This line, moved to fit the points."""
        mean_x, mean_y = x.sum() / len(x), y.sum() / len(y)
        slope = float((x - mean_x) @ y / ((x - mean_x) @ (x - mean_x)))
        return replace(self, level=float(mean_y - slope * mean_x), slope=slope)

    def along(self, image: Pixels) -> Pixels:
        """A view of `image` in which the line runs from left to right."""
        return image.T if self.upright else image

    def places(self, image: Pixels, reach: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The rows and columns of `along(image)` within `reach` of the line, and which of them exist."""
        height, width = self.along(image).shape
        x = np.arange(max(self.start, 0), min(self.end, width))
        y = np.rint(self.level + self.slope * x).astype(np.intp) + np.arange(-reach, reach + 1)[:, None]
        inside = np.minimum(np.maximum(y, 0), height - 1)
        return inside, x, inside == y


def erase_lines(marks: Marks, lines: list[Line]) -> Marks:
    if not lines:
        return marks
    bands = np.zeros_like(marks.mask)
    for line in lines:
        y, x, _ = line.places(bands, _half_width(line))
        line.along(bands)[y, x] |= (abs(y - line.level - line.slope * x) <= line.thickness / 2 + 0.4) * np.uint8(255)
    outside = Marks.of(cv2.subtract(marks.mask, bands))
    # What is left of a ragged line lies within a pixel or two of it.
    beyond = cv2.subtract(outside.mask, cv2.dilate(bands, np.ones((3, 3), np.uint8)))
    pen = outside.pen
    strokes = cv2.bitwise_and(outside.mask, cv2.dilate(beyond, np.ones((5, 5), np.uint8)))
    kept = strokes.copy()
    for line in lines:
        y, x, inside = line.places(kept, 2 * _half_width(line) + 3)
        if len(x):
            line.along(kept)[y, x] |= _bridged(line.along(strokes)[y, x] * inside, _half_width(line), pen) * inside
    return marks.erased(cv2.bitwise_not(kept))


def _half_width(line: Line) -> int:
    return int(line.thickness / 2 + 0.9)


def _bridged(strip: Pixels, half: int, pen: float) -> Pixels:
    """Rejoin the strokes that meet across the gap in a strip, and round off those that only touch it."""
    strip = np.ascontiguousarray(strip)
    bridged = cv2.dilate(strip, np.ones((2 * min(half, int(pen / 2 + 0.5)) + 1, 1), np.uint8))
    for slant in CROSSING_SLANTS:
        reach = round(abs(slant) * (half + 1))
        kernel = np.zeros((2 * half + 3, 2 * reach + 1), np.uint8)
        cv2.line(kernel, (0, 0), (2 * reach, 2 * half + 2), (1,))
        kernel = kernel[::-1].copy() if slant < 0 else kernel
        bridged |= cv2.morphologyEx(strip, cv2.MORPH_CLOSE, kernel, borderValue=(0,))
    return bridged


def hidden_teeth(marks: Marks, teeth: list[Line]) -> list[Line]:
    """The teeth of a comb field that strokes touch: they stand where the evenly spaced known ones leave a place."""
    if len(teeth) < 3:
        return []
    feet = np.array(sorted((tooth.level + tooth.slope * tooth.end, tooth.start, tooth.end) for tooth in teeth))
    steps, thickness = np.diff(feet[:, 0]), min(tooth.thickness for tooth in teeth)
    if steps.min() < 4 * max(thickness, 2) or abs(steps / steps.min() - np.rint(steps / steps.min())).max() > 0.25:
        return []
    numbers = np.cumsum([0, *np.rint(steps / steps.min())])
    step, first = np.polyfit(numbers, feet, 1)
    lean, hidden = -step[2] / step[0], []
    for number in np.setdiff1d(np.arange(-numbers[-1], 2 * numbers[-1] + 1), numbers):
        x, top, bottom = first + number * step
        tooth = Line(True, x - lean * bottom, lean, round(top) - 1, round(bottom) + 1, thickness)
        rows, columns, inside = tooth.places(marks.mask, 1)
        if len(columns) and (marks.mask.T[rows, columns] * inside).any(0).mean() > 0.75:
            hidden.append(tooth)
    return hidden
