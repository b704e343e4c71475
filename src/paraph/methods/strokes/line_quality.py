"""Line quality: how a hand's strokes run, bend, waver and swell, as histograms along their outline."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from paraph.methods.strokes.outline import Outline, inverse, next_in_loop

LEGS = (1, 4, 16)  # steps along the outline, each four times the last
FINE_BINS = 32
# Bends are binned by arcsinh, finest near straight, where a forger's hesitation shows.
BEND_STRETCH, BEND_RANGE = 37, 3.5
BINS = {"direction": 16, "bend": 9, "next bend": 9, "weight": 5, "swell": 5, "width": 5, "x": 5, "y": 5, "place": 49}
PLACE_SIDE = 7  # "place" is a square grid, which counts x and y together
# Each histogram counts two properties of a point against each other, seen through legs of one length.
HISTOGRAMS: list[tuple[int, str, str]] = [
    *((leg, first, second) for leg in LEGS for first, second in [("direction", "bend"), ("bend", "next bend")]),
    *((leg, first, "weight") for leg in LEGS[1:] for first in ("direction", "bend")),
    *((4, first, second) for first in ("direction", "bend") for second in ("x", "y", "width", "swell")),
    (4, "weight", "swell"),
    (4, "weight", "place"),
]


def line_histograms(outline: Outline) -> NDArray[np.float32]:
    """The square roots of all `HISTOGRAMS`, end to end."""
    points, weights = outline.points, outline.weights
    everywhere = {
        "weight": _binned(0.9 * weights + 0.5),
        "width": _binned(0.9 * outline.widths + 0.5),
        "x": _binned(points.real / (4 * points.real.std() + 1e-6) + 0.5),
        "y": _binned(points.imag / (4 * points.imag.std() + 1e-6) + 0.5),
    }
    everywhere["place"] = everywhere["y"] // 2 * (FINE_BINS // 2) + everywhere["x"] // 2
    properties, ahead = {}, next_in_loop(outline.loop_sizes)
    for leg in LEGS:
        angle = np.angle(points[ahead] - points) / np.float32(2 * np.pi)
        behind = inverse(ahead)
        bend = angle - angle[behind]
        bend -= np.rint(bend)
        direction = angle - bend / 2
        bends = _binned(np.arcsinh(BEND_STRETCH * bend) / (2 * BEND_RANGE) + 0.5)
        directions = _binned(direction - np.floor(direction))
        properties[leg] = everywhere | {"direction": directions, "bend": bends, "next bend": bends[ahead]}
        if leg == LEGS[1]:
            properties[leg]["swell"] = _binned(np.arcsinh(8 * (weights[ahead] - weights[behind])) / 4 + 0.5)
        ahead = ahead[ahead][ahead[ahead]]
    tables = []
    for leg, first, second in HISTOGRAMS:
        columns = len(_sharing(second))
        counts = np.bincount(properties[leg][first] * columns + properties[leg][second], minlength=FINE_BINS * columns)
        tables.append(_sharing(first).T @ counts.reshape(FINE_BINS, -1).astype(np.float32) @ _sharing(second))
    return np.sqrt(np.concatenate(tables, axis=None) / len(points))


def mean_bend(histograms: NDArray[np.float32]) -> float:
    """How far the outline turns between two of the longest legs, in whole turns."""
    shares = np.square(histograms[bin_tables()[LEGS[-1], "direction", "bend"]]).sum(axis=0)
    return float(shares @ np.abs(np.sinh(np.linspace(-BEND_RANGE, BEND_RANGE, BINS["bend"]))) / BEND_STRETCH)


@dataclass(frozen=True, eq=False)
class Whitening:
    """Shrinks the `axes` (columns) along which differences say little, taking `shrink` of each one's square."""

    mean: NDArray[np.float32]
    axes: NDArray[np.float32]
    shrink: NDArray[np.float32]

    def length(self, histograms: NDArray[np.float32]) -> np.ndarray:
        """How far the histograms lie from the mean, once whitened."""
        centred = histograms - self.mean
        return np.sqrt(centred @ centred - np.square(centred @ self.axes) @ self.shrink)

    def probe(self, centred: NDArray[np.float32]) -> NDArray[np.float32]:
        """A vector whose plain product with other centred histograms is the two's product once whitened."""
        return centred - self.axes @ (centred @ self.axes * self.shrink)


@cache
def bin_tables() -> dict[tuple[int, str, str], NDArray[np.intp]]:
    """Each histogram as a table of its bins' indices."""
    places, start = {}, 0
    for leg, first, second in HISTOGRAMS:
        size = BINS[first] * BINS[second]
        places[leg, first, second] = np.arange(start, start + size).reshape(BINS[first], -1)
        start += size
    return places


def _binned(shares: NDArray[np.floating]) -> NDArray[np.intp]:
    return np.minimum(np.maximum(shares * FINE_BINS, 0), FINE_BINS - 1).astype(np.intp)


@cache
def _sharing(name: str) -> NDArray[np.float32]:
    """Share each fine bin between its two nearest bins, so that a small change moves little weight."""
    if name == "place":
        return np.kron(*[_shares(FINE_BINS // 2, PLACE_SIDE)] * 2)
    return _shares(FINE_BINS, BINS[name], round_about=name == "direction")


def _shares(fine: int, bins: int, *, round_about: bool = False) -> NDArray[np.float32]:
    centres = (np.arange(fine) + 0.5) / fine * (bins if round_about else bins - 1)
    distance = np.abs(centres[:, None] - np.arange(bins))
    return np.maximum(1 - (np.minimum(distance, bins - distance) if round_about else distance), 0).astype(np.float32)
