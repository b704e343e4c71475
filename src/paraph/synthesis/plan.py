"""A name and a writer's style, to the strokes that the writer means to make."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from paraph.synthesis.letters import CAPITALS, FLOURISHES, MARKS, SMALL, Points, Stroke, strokes_of


@dataclass(frozen=True)
class Style:
    """Lengths are in x-heights."""

    width: float
    gap: float
    capital_height: float
    capital_width: float
    loop_height: float
    fading: float  # how much of their height the letters have lost by the end of a word
    initial_only: bool
    flourish: str

    @classmethod
    def draw(cls, rng: np.random.Generator) -> "Style":
        return cls(
            width=rng.uniform(0.95, 1.35),
            gap=rng.uniform(0.2, 0.5),
            capital_height=rng.uniform(2.9, 4.4),
            capital_width=rng.uniform(0.75, 1.15),
            loop_height=rng.uniform(0.9, 1.6),
            fading=rng.uniform(0.15, 0.6),
            initial_only=rng.random() < 0.4,
            flourish=str(rng.choice(FLOURISHES)),
        )


@dataclass(frozen=True)
class Departure:
    """One source of difference from the copybook: a habit, a forger's misreading, or the moment."""

    rng: np.random.Generator
    amount: float

    def reshape(self, points: Points, looseness: float) -> Points:
        stretch, rise, lean, lift = self.rng.normal(0, self.amount, 4)
        aim = self.rng.normal(0, self.amount * looseness, (2, len(points)))
        x = points.real * np.exp(stretch) + points.imag * lean * 0.6 + aim[0]
        return x + 1j * (points.imag * np.exp(rise) + lift * looseness + aim[1])


def plan_signature(name: tuple[str, str], style: Style, departures: Sequence[Departure]) -> list[Stroke]:
    """The strokes, upright and in x-heights. Each departure draws the same numbers whatever the others are."""
    given, family = name
    strokes: list[Stroke] = []
    marks: list[Stroke] = []
    x = 0.0
    for word in (given[0] if style.initial_only else given, family):
        strokes += _placed(CAPITALS[word[0]], x, _capital(word[0], style, departures))
        x = max(strokes[-1].targets[-1].real, x + 1) + style.gap
        for position, letter in enumerate(word[1:], 1):
            height = 1 - style.fading * position / (len(word) - 1)
            (stroke,) = _placed(SMALL[letter], x, _small(SMALL[letter], style, height, departures))
            strokes[-1] = strokes[-1].joined(stroke)
            if letter in MARKS:
                marks += _placed(MARKS[letter], x, _small(MARKS[letter], style, height, departures))
            x = stroke.targets[-1].real + style.gap
        x += 0.3 + style.gap

    first, *rest = _placed(style.flourish, 0, _flourish(style, strokes[-1].targets[-1].real, departures))
    strokes[-1] = strokes[-1].joined(first)
    return [stroke for stroke in strokes + rest + marks if len(stroke.targets) > 1]


def _capital(letter: str, style: Style, departures: Sequence[Departure]) -> Points:
    points = _departed(CAPITALS[letter], departures, 0.2)
    return np.asarray(style.capital_height * (points.real * style.capital_width + 1j * points.imag), complex)


def _small(shape: str, style: Style, height: float, departures: Sequence[Departure]) -> Points:
    points = _departed(shape, departures, 0.45)
    body = np.clip(points.imag, 0, 1)
    return points.real * style.width + 1j * (body * height + (points.imag - body) * style.loop_height)


def _flourish(style: Style, length: float, departures: Sequence[Departure]) -> Points:
    points = _departed(style.flourish, (), 0)
    points = points.real * length + 1j * points.imag
    for departure in departures:
        sweep = np.exp(departure.rng.normal(0, departure.amount, 2) * [0.4, 1.5])
        aim = departure.rng.normal(0, departure.amount, (len(points), 2)) @ [3, 1j]
        points = points.real * sweep[0] + 1j * points.imag * sweep[1] + aim
    return points + length


def _departed(shape: str, departures: Sequence[Departure], looseness: float) -> Points:
    points = np.concatenate([stroke.targets for stroke in strokes_of(shape)])
    for departure in departures:
        points = departure.reshape(points, looseness)
    return points


def _placed(shape: str, x: float, points: Points) -> list[Stroke]:
    strokes = strokes_of(shape)
    parts = np.split(points + x, np.cumsum([len(stroke.targets) for stroke in strokes[:-1]], dtype=int))
    return [replace(stroke, targets=part) for stroke, part in zip(strokes, parts, strict=True)]
