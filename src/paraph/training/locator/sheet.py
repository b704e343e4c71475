"""A page to learn from, and the means to draw on one."""

from dataclasses import dataclass, field

import cv2
import numpy as np

from paraph.ink.locate.view import LONG_SIDE
from paraph.ink.signature import Pixels
from paraph.training.locator.marks import Marks, pick

OVERSAMPLING = 1.5
SIDE = round(OVERSAMPLING * LONG_SIDE)


@dataclass(eq=False)
class Sheet:
    """Darkness with a long side of `SIDE`, and its signatures' boxes: left, top, right, bottom."""

    dark: Pixels
    boxes: list[tuple[float, float, float, float]] = field(default_factory=list)


class Pen:
    """Draws on a sheet, in one typeface. A mark is placed by its left end and the line it stands on."""

    def __init__(self, sheet: Sheet, marks: Marks, rng: np.random.Generator) -> None:
        self.sheet, self.marks, self.rng = sheet, marks, rng
        self._lines, self._print_tone = pick(rng, marks.lines), rng.uniform(0.6, 1.6)

    def label(self, stock: list[Pixels], x: float, y: float, height: float) -> float:
        """Print one of `stock`, and return where it ends."""
        mark = pick(self.rng, stock)
        return self._place(_scaled(mark, height / len(mark)), x, y, self._print_tone)[2]

    def text(self, x: float, y: float, width: float, height: float, *, lines: int = 1) -> float:
        """Print a block that starts at `y`, and return where it ends."""
        for _ in range(lines):
            line, y = pick(self.rng, self._lines), y + 1.1 * height
            length = min(line.shape[1], round(width * self.rng.uniform(0.85, 1) * len(line) / height))
            start = self.rng.integers(line.shape[1] - length + 1)
            self._place(_scaled(line[:, start : start + length], height / len(line)), x, y, self._print_tone)
        return y

    def heading(self, x: float, y: float) -> None:
        line = pick(self.rng, pick(self.rng, self.marks.lines))
        self._place(_scaled(line[:, : self.rng.integers(120, 330)], self.rng.uniform(0.7, 1.9)), x, y, 1)

    def rule(self, left: float, right: float, y: float, *, box_height: float = 0) -> None:
        corners = (round(left), round(y - box_height)), (round(right), round(y))
        cv2.rectangle(self.sheet.dark, *corners, (self.rng.uniform(90, 255),), int(self.rng.integers(1, 3)))

    def stamp(self, x: float, y: float) -> None:
        radius = int(self.rng.integers(35, 75))
        for ring in radius, radius - int(self.rng.integers(4, 18)):
            cv2.circle(self.sheet.dark, (round(x), round(y)), ring, (self.rng.uniform(90, 220),), 2, cv2.LINE_AA)
        self.text(x - 0.6 * radius, y - 16, 1.2 * radius, 14, lines=2)

    def figures(self, x: float, y: float, height: float) -> None:
        mark = pick(self.rng, self.marks.written_figures)
        self._place(_scaled(mark, height / len(mark)), x, y + 0.2 * height, self.rng.uniform(0.5, 1))

    def write(self, x: float, y: float, width: float, height: float) -> None:
        """Everyday handwriting: joined words that fill `width`, or a few unjoined ones."""
        end, tone, joined = x + width, self.rng.uniform(0.5, 1), self.rng.random() < 0.5 and width > 8 * height
        while x < end - height:
            mark = pick(self.rng, self.marks.cursive if joined else self.marks.written_words)
            mark = _scaled(mark, height / len(mark))[:, : round(end - x)]
            x = self._place(mark, x, y + 0.2 * height, tone)[2] + 0.3 * height if mark.size else end
            if not joined:
                return

    def note(self, x: float, y: float) -> None:
        """A reader's remark: a few slanting rows of handwriting."""
        width, height = self.rng.uniform(110, 340), self.rng.uniform(24, 44)
        rows = self.rng.integers(1, 5)
        slip = Pen(Sheet(np.zeros((round((rows + 0.5) * height), round(width)), np.uint8)), self.marks, self.rng)
        for row in range(1, rows + 1):
            if self.rng.random() < 0.25:
                slip.figures(self.rng.uniform(0, 30), row * height, height)
            else:
                slip.write(self.rng.uniform(0, 30), row * height, width, height)
        self._place(_tilted(slip.sheet.dark, self.rng.normal(8, 14)), x, y, self.rng.uniform(1, 2))

    def scribble(self, x: float, y: float) -> None:
        """A ring, a tick or a stroke across the page."""
        turn = np.linspace(0, self.rng.uniform(1, 7), 40) + self.rng.uniform(0, 7)
        path = np.column_stack([np.cos(turn), np.sin(turn)]) @ self.rng.normal(0, self.rng.uniform(15, 110), (2, 2))
        points = (path - path[0] + (x, y)).astype(np.int32)
        cv2.polylines(self.sheet.dark, [points], False, (self.rng.uniform(130, 255),), int(self.rng.integers(1, 3)))

    def sign(self, x: float, y: float, width: float, height: float) -> None:
        """Add a signature no larger than `width` by `height`."""
        rng = self.rng
        mark = pick(rng, pick(rng, self.marks.signatures))
        if rng.random() < 0.35 and width < 4 * height:
            mark = _tilted(mark, rng.normal(5, 10))
        if rng.random() < 0.3:
            mark = np.asarray(cv2.dilate(mark, np.ones((2, 2), np.uint8)))
        # A signer fills a low field by writing flatter, not only smaller.
        down = min(width / mark.shape[1] * rng.uniform(0.85, 1.3), height / len(mark))
        mark = _scaled(mark, min(width / mark.shape[1], down * rng.uniform(1, 1.7)), down)
        x = np.clip(x, 0, self.sheet.dark.shape[1] - mark.shape[1])
        y = np.clip(y + rng.uniform(-0.1, 0.3) * len(mark), len(mark), len(self.sheet.dark))
        self.sheet.boxes.append(self._place(mark, x, y, rng.uniform(0.6, 1.6)))

    def _place(self, mark: Pixels, x: float, y: float, tone: float) -> tuple[float, float, float, float]:
        left, top = max(0, round(x)), max(0, round(y) - len(mark))
        under = self.sheet.dark[top : top + len(mark), left : left + mark.shape[1]]
        if under.size:
            np.maximum(under, cv2.convertScaleAbs(mark[: len(under), : under.shape[1]], alpha=tone), out=under)
        return left, top, left + mark.shape[1], top + len(mark)


def _scaled(mark: Pixels, across: float, down: float | None = None) -> Pixels:
    down = down or across
    size = max(1, round(mark.shape[1] * across)), max(1, round(len(mark) * down))
    return np.asarray(cv2.resize(mark, size, interpolation=cv2.INTER_AREA if down < 0.45 else cv2.INTER_LINEAR))


def _tilted(mark: Pixels, degrees: float) -> Pixels:
    mark = np.pad(mark, ((130, 130), (40, 40)))
    turn = cv2.getRotationMatrix2D((mark.shape[1] / 2, len(mark) / 2), degrees, 1)
    mark = np.asarray(cv2.warpAffine(mark, turn, mark.shape[::-1]))
    left, top, width, height = cv2.boundingRect((mark > 60).view(np.uint8))
    return mark[top : top + height, left : left + width] if width else mark
