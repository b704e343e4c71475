"""One invented signer, and the people who forge their signature."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import IntEnum, auto

import numpy as np
from PIL import Image

from paraph.synthesis.kinematics import trajectory
from paraph.synthesis.letters import Points
from paraph.synthesis.names import invent_name
from paraph.synthesis.pen import Pen
from paraph.synthesis.plan import Departure, Style, plan_signature

# How far letters depart from the copybook by habit, from habit at each signing, and in a forger's eye.
HABIT, MOMENT, MISREADING = 0.12, 0.085, 0.1


class _Stream(IntEnum):
    SIGNER = auto()
    GENUINE = auto()
    SKILLED = auto()
    SIMPLE = auto()


@dataclass(frozen=True)
class _Writer:
    style: Style
    habits: int  # seeds the writer's own letter shapes
    x_height: float  # pixels
    slant: float
    climb: float  # radians
    overlap: float
    roundness: float
    pen: Pen

    @classmethod
    def draw(cls, rng: np.random.Generator) -> "_Writer":
        return cls(
            Style.draw(rng),
            habits=int(rng.integers(2**63)),
            x_height=rng.uniform(27, 36),
            slant=rng.uniform(0.05, 0.7),
            climb=rng.uniform(-0.02, 0.12),
            overlap=rng.uniform(2.3, 3.3),
            roundness=rng.uniform(0.85, 1.15),
            pen=Pen(rng.uniform(1.8, 2.3), taper=rng.uniform(35, 70), swell=rng.uniform(0.15, 0.3), tremor=0.06),
        )

    def sign(self, name: tuple[str, str], rng: np.random.Generator, extra: Sequence[Departure] = ()) -> Image.Image:
        departures = [Departure(np.random.default_rng(self.habits), HABIT), Departure(rng, MOMENT), *extra]
        overlap = self.overlap * rng.uniform(0.9, 1.1)
        paths = [
            trajectory(stroke, overlap=overlap, roundness=self.roundness)
            for stroke in plan_signature(name, self.style, departures)
        ]
        pen = replace(self.pen, radius=self.pen.radius * rng.uniform(0.92, 1.08))
        return pen.write(self._on_page(paths, rng), rng)

    def _on_page(self, paths: Sequence[Points], rng: np.random.Generator) -> list[Points]:
        """Slant, turn and scale the writing, on a baseline that is never quite straight."""
        size, stretch, lean, turn, sway = rng.normal(0, [0.06, 0.05, 0.05, 0.025, 0.15])
        phase, scale = rng.uniform(0, 2 * np.pi), self.x_height * np.exp(size + 1j * (self.climb + turn))
        placed = []
        for path in paths:
            x = path.real * np.exp(stretch) + path.imag * (self.slant + lean)
            placed.append(np.conj((x + 1j * (path.imag + sway * np.sin(x / 2.5 + phase))) * scale))
        return placed


class Hand:
    """A generated signer. The same seed and index always give the same grey image, at about 300 dpi.

    >>> Hand(7).genuine(0).mode
    'L'
    """

    def __init__(self, seed: int) -> None:
        self.seed = seed
        rng = self._rng(_Stream.SIGNER, 0)
        self._name = invent_name(rng)
        self._writer = _Writer.draw(rng)

    @property
    def name(self) -> str:
        return " ".join(self._name)

    def genuine(self, index: int) -> Image.Image:
        return self._writer.sign(self._name, self._rng(_Stream.GENUINE, index))

    def skilled(self, index: int) -> Image.Image:
        """A practised copy: drawn slowly, with a shakier and blunter line, and proportions a little off."""
        rng, owner = self._rng(_Stream.SKILLED, index), self._writer
        capital, loop, width = np.exp(rng.normal(0, 0.08, 3))
        style = replace(
            owner.style,
            capital_height=owner.style.capital_height * capital,
            loop_height=owner.style.loop_height * loop,
            width=owner.style.width * width,
            fading=owner.style.fading * rng.uniform(0.3, 1),
        )
        forger = replace(
            owner,
            style=style,
            slant=owner.slant + rng.normal(0, 0.12),
            overlap=owner.overlap * rng.uniform(0.65, 0.85),
            pen=Pen(rng.uniform(1.8, 2.3), taper=rng.uniform(3, 12), swell=0.06, tremor=rng.uniform(0.35, 0.65)),
        )
        return forger.sign(self._name, rng, [Departure(rng, MISREADING)])

    def simple(self, index: int) -> Image.Image:
        """The same name, in the hand of someone who has never seen the signature."""
        rng = self._rng(_Stream.SIMPLE, index)
        return _Writer.draw(rng).sign(self._name, rng)

    def _rng(self, stream: _Stream, index: int) -> np.random.Generator:
        return np.random.default_rng([stream, index, self.seed])
