"""Trajectories to pixels: a round nib that lays more ink where it is pressed hard or moves slowly."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from paraph.synthesis.letters import Points

MARGIN = 28
SPACING = 1.0  # pixels between two touches of the nib
NIB = np.arange(-3, 4)

Floats = NDArray[np.float64]


@dataclass(frozen=True)
class Pen:
    """Lengths are in pixels.

    `taper` is the length over which a stroke fades out, `swell` how much harder downstrokes are
    pressed, and `tremor` how far the line strays to its sides.
    """

    radius: float
    taper: float
    swell: float
    tremor: float

    def write(self, trajectories: Sequence[Points], rng: np.random.Generator) -> Image.Image:
        """Draw trajectories whose y runs down the page."""
        touches = [self._touches(trajectory, rng) for trajectory in trajectories]
        points, pressure = (np.concatenate(part) for part in zip(*touches, strict=True))
        ink = self._deposit(points - complex(points.real.min(), points.imag.min()) + MARGIN * (1 + 1j), pressure)
        paper, darkest = rng.integers(243, 253), rng.integers(15, 50)
        pixels = np.full(ink.shape, paper, np.uint8)
        inked = ink > 0
        pixels[inked] = darkest + (paper - darkest) * np.exp(-ink[inked])
        return Image.fromarray(pixels)

    def _touches(self, trajectory: Points, rng: np.random.Generator) -> tuple[Points, Floats]:
        speed = np.abs(np.diff(trajectory))
        travelled = np.append(0, np.cumsum(speed))
        length = travelled[-1]
        along = np.linspace(0, length, int(length / SPACING) + 2)
        points = np.interp(along, travelled, trajectory)
        heading = np.exp(1j * np.angle(np.gradient(points)))
        haste = np.tanh(np.interp(along, travelled[1:], speed) / 5)

        pressure = 1.1 + self.swell * (heading.imag - haste) + 0.08 * _wander(along, 45, rng)
        taper = min(self.taper, length / 3) + 1e-9
        pressure *= np.minimum(1, 0.6 + 2 * along / taper) * np.minimum(1, 0.35 + (length - along) / taper)
        return points + 1j * heading * self.tremor * _wander(along, 8, rng), pressure.clip(0.3, 1.5)

    def _deposit(self, points: Points, pressure: Floats) -> Floats:
        width, height = int(points.real.max()) + MARGIN, int(points.imag.max()) + MARGIN
        columns, rows = (np.rint(axis).astype(int)[:, None] + NIB for axis in (points.real, points.imag))
        across, down = (columns - points.real[:, None]) ** 2, (rows - points.imag[:, None]) ** 2
        distance = np.sqrt(down[:, :, None] + across[:, None, :], dtype=np.float32)
        radius = (self.radius * (0.45 + 0.55 * pressure)).astype(np.float32)[:, None, None]
        flow = (1.35 * SPACING * np.sqrt(pressure) / self.radius).astype(np.float32)[:, None, None]
        ink = (radius + 0.3 - distance).clip(0, 1) * flow
        cells = rows[:, :, None] * width + columns[:, None, :]
        return np.asarray(np.bincount(cells.ravel(), ink.ravel(), width * height), float).reshape(height, width)


def _wander(along: Floats, wavelength: float, rng: np.random.Generator) -> Floats:
    """Noise of about unit size that changes over `wavelength` pixels."""
    knots = np.arange(0, along[-1] + wavelength, wavelength)
    return np.interp(along, knots, rng.normal(size=len(knots)))
