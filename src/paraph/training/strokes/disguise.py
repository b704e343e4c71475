"""Make a new signer of an old one, by reshaping all their signatures alike."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

WAVES = 3
WAVE_HEIGHT, WAVE_LENGTH = 2.5, 40  # in an outline's steps or a canvas's pixels


@dataclass(frozen=True, eq=False)
class Waves:
    frequencies: np.ndarray
    heights: np.ndarray
    phases: np.ndarray

    @classmethod
    def draw(cls, rng: np.random.Generator, height: float, length: float) -> "Waves":
        """The `length` is that of a radian."""
        frequencies = rng.standard_normal((2, WAVES), np.float32) / length
        heights = rng.standard_normal((WAVES, 2), np.float32) * height
        return cls(frequencies, heights, rng.random(WAVES, np.float32) * 2 * np.pi)

    def shifts(self, points: NDArray[np.float32]) -> NDArray[np.float32]:
        """How far each point (x, y) moves."""
        return np.sin(points @ self.frequencies + self.phases) @ self.heights


@dataclass(frozen=True, eq=False)
class Disguise:
    """A mirror and a slant, as a 2 x 2 matrix, and a few slow waves."""

    linear: NDArray[np.float64]
    waves: Waves

    @classmethod
    def draw(cls, rng: np.random.Generator) -> "Disguise":
        mirror = np.diag(np.where(rng.random(2) < [0.4, 0.2], -1.0, 1.0))
        linear = np.array([[1, rng.normal(0, 0.3)], [0, np.exp(rng.normal(0, 0.2))]]) @ mirror
        return cls(linear, Waves.draw(rng, WAVE_HEIGHT, WAVE_LENGTH))

    def waved(self, points: NDArray[np.float32]) -> NDArray[np.float32]:
        return points + self.waves.shifts(points)
