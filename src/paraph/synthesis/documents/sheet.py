"""A sheet of paper that remembers what was put where. Lengths are in millimetres unless they say otherwise."""

from dataclasses import dataclass
from enum import IntEnum

import cv2
import numpy as np

from paraph.images.page import Pixels
from paraph.ink.sides import Sides, area, clipped, moved, whole
from paraph.synthesis.documents.coverage import rescaled, trimmed
from paraph.synthesis.documents.dice import Dice
from paraph.synthesis.documents.handwriting import Handwriting, in_pen
from paraph.synthesis.documents.typefaces import EM, Face, Typefaces

Colour = tuple[float, float, float]
Place = tuple[float, float, float, float]  # left, top, right, bottom
LUMA = np.array([0.299, 0.587, 0.114])
PENS: dict[Colour, float] = {
    (20, 20, 25): 5,
    (55, 55, 60): 1.5,
    (30, 45, 150): 3,
    (35, 35, 95): 2,
    (70, 80, 190): 2,
    (120, 120, 125): 0.8,
    (180, 40, 45): 0.4,
    (25, 105, 65): 0.3,
}


class Content(IntEnum):
    SIGNATURE = 0
    MARK = 1  # a cross in a signature's place
    FIGURES = 2  # a date or an amount
    PRINT = 3  # a stamp, an emblem or a typed name
    PAPER = 4  # nothing but lines, patterns and specks
    WORDS = 5  # handwriting that only its place tells from a signature


@dataclass(frozen=True, eq=False)
class Entry:
    """One thing on a page. `darkness` is the light that it alone holds back within `box`, in pixels, if known."""

    content: Content
    box: Sides
    darkness: Pixels | None = None


@dataclass(frozen=True, eq=False)
class Supplies:
    typefaces: Typefaces
    handwriting: Handwriting


class Sheet:
    """`pixels` is grey or RGB. `text` is 1 where upright lines of print lie."""

    def __init__(
        self, dice: Dice, supplies: Supplies, size: tuple[float, float], *, dpi: float, in_colour: bool
    ) -> None:
        self.dice, self.typefaces, self.handwriting = dice, supplies.typefaces, supplies.handwriting
        self.width, self.height = size
        self.density = dpi / 25.4
        self.text = np.zeros((self.px(self.height), self.px(self.width)), np.uint8)
        self.pixels = np.full((*self.text.shape, 3) if in_colour else self.text.shape, 255, np.uint8)
        self.entries: list[Entry] = []
        self.face = self.typefaces.face(dice)
        self.toner: Colour = dice.pick((0, 0, 0), (0, 0, 0), (30, 30, 30), (70, 70, 70), self.any_colour(0, 130))
        self.pen = dice.weighted(PENS)
        self.rule = dice.around(0.24, 0.4)

    def px(self, length: float) -> int:
        return round(length * self.density)

    def any_colour(self, darkest: int, lightest: int) -> Colour:
        red, green, blue = (self.dice.uniform(darkest, lightest) for _ in range(3))
        return red, green, blue

    def tone(self, colour: Colour) -> tuple[float, ...]:
        return colour if self.pixels.ndim == 3 else (float(LUMA @ colour),)

    def lay(self, coverage: Pixels, x: float, y: float, colour: Colour, content: Content | None = None) -> Sides:
        """Put ink down with its upper left corner at (x, y). Returns its box in pixels."""
        left, top = self.px(x), self.px(y)
        box = clipped((left, top, left + coverage.shape[1], top + len(coverage)), whole(self.text))
        if not area(box):
            return 0, 0, 0, 0
        part, window = coverage[_window(moved(box, -left, -top))], _window(box)
        passed = [cv2.convertScaleAbs(part, alpha=level / 255 - 1, beta=255) for level in self.tone(colour)]
        self.pixels[window] = cv2.multiply(self.pixels[window], cv2.merge(passed), scale=1 / 255)
        if content is not None:
            self.entries.append(Entry(content, box, cv2.convertScaleAbs(part, alpha=1 - LUMA @ colour / 255)))
        return box

    def fit(self, coverage: Pixels, place: Place, colour: Colour, content: Content | None = None) -> None:
        self.lay(self._fitted(coverage, place), place[0], place[1], colour, content)

    def line(
        self, x1: float, y1: float, x2: float, y2: float, *, colour: Colour | None = None, dash: float = 0
    ) -> None:
        ends = np.array([[x1, y1], [x2, y2]]) * self.density
        if dash:
            steps = np.linspace(ends[0], ends[1], max(2, int(np.hypot(x2 - x1, y2 - y1) / dash)))
            pieces = np.stack([steps[:-1], steps[:-1] + np.diff(steps, axis=0) * (0.6 if dash > 1.3 else 0.1)], 1)
        self.curves(pieces if dash else ends[None], colour or self.toner, self.rule)

    def curves(self, curves: np.ndarray, colour: Colour, width: float) -> None:
        """`curves` is (curves, points, 2), in pixels."""
        # A smoothed line comes out about a pixel wider than asked.
        thickness = max(1, self.px(width) - 1)
        style = cv2.LINE_AA if self.px(width) > 1 else cv2.LINE_8
        cv2.polylines(
            self.pixels, list((16 * curves).astype(np.int32)), False, self.tone(colour), thickness, style, shift=4
        )

    def box(self, place: Place, *, colour: Colour | None = None, dash: float = 0) -> None:
        left, top, right, bottom = place
        for ends in (left, top, right, top), (left, bottom, right, bottom):
            self.line(*ends, colour=colour, dash=dash)
        for ends in (left, top, left, bottom), (right, top, right, bottom):
            self.line(*ends, colour=colour, dash=dash)

    def fill(self, place: Place, colour: Colour) -> None:
        left, top, right, bottom = map(self.px, place)
        cv2.rectangle(self.pixels, (left, top), (right, bottom), self.tone(colour), cv2.FILLED)

    def type(self, text: str, x: float, y: float, em: float, *, face: Face | None = None) -> float:
        """Print a line whose top is at `y`, and return where it ends."""
        return self._print((face or self.face).set(text), x, y, em)

    def prose(self, place: Place, em: float, *, leading: float = 1.4) -> None:
        left, top, right, bottom = place
        for y in np.arange(top, bottom - em, em * leading).tolist():
            share = self.dice.uniform(0.2, 0.9) if self.dice.chance(0.15) else self.dice.uniform(0.92, 1)
            self._print(self.face.prose(self.dice, share * (right - left) / em), left, y, em)

    def write(self, coverage: Pixels, place: Place, content: Content, *, pen: Colour | None = None) -> Place:
        """Write as large as `place` allows, from its lower left. Returns the place that was used."""
        left, _, right, bottom = place
        ink = in_pen(self._fitted(coverage, place), self.dice, width=self.dice.around(0.25, 0.4) * self.density)
        height, width = np.divide(ink.shape, self.density).tolist()
        left += self.dice.random() ** 2 * max(0, right - left - width)
        self.lay(ink, left, bottom - height, pen or self.pen, content)
        return left, bottom - height, left + width, bottom

    def _fitted(self, coverage: Pixels, place: Place) -> Pixels:
        coverage = trimmed(coverage)
        scale = min((place[2] - place[0]) / coverage.shape[1], (place[3] - place[1]) / len(coverage))
        return rescaled(coverage, max(scale * self.density, 0.01))

    def _print(self, line: Pixels, x: float, y: float, em: float) -> float:
        coverage = rescaled(line, em * self.density / EM)
        self.text[_window(self.lay(coverage, x, y - 0.3 * em, self.toner))] = 1
        return x + coverage.shape[1] / self.density


def _window(box: Sides) -> tuple[slice, slice]:
    return slice(box[1], box[3]), slice(box[0], box[2])
