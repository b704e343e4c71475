"""Anchors: evenly spaced points of the outline, each of which the network describes."""

import numpy as np
from numpy.typing import NDArray

from paraph.ink.pose import LONGEST_ASPECT
from paraph.methods.strokes.outline import Outline

ANCHOR_COUNT = 192
PROBES = 4  # of each anchor, spread over its share of the outline
# A probe follows the outline to these many steps before and after it.
REACHES = np.array([-20, -10, -5, -2, 0, 2, 5, 10, 20])
PROBE_SIZE = 2 * (len(REACHES) - 1) + 2 * (len(REACHES) - 2) + 2 * 3
# Each axis is scaled by its own spread. In these units a signature is about 1 wide and 0.45 high.
PLACE_PER_DEVIATION = np.array([0.235, 0.094], np.float32)


def anchor_points(outline: Outline) -> NDArray[np.complex64]:
    return outline.points[_probed(outline, 0.5)[PROBES // 2 :: PROBES]]


def survey(outline: Outline, *, offset: float = 0.5) -> NDArray[np.float32]:
    """A row for each anchor: its place (x, y), then what its probes find. `offset` slides them, in probes."""
    probed, ends = _probed(outline, offset), np.cumsum(outline.loop_sizes)
    loops = np.searchsorted(ends, probed, "right")
    sizes = outline.loop_sizes[loops]
    starts = ends[loops] - sizes
    around = starts + (probed - starts + REACHES[:, None]) % sizes
    points = outline.points[around]

    legs = points[1:] - points[:-1]
    legs *= 1 / np.sqrt(legs.real**2 + legs.imag**2 + 0.01)
    turns = legs[1:] * legs[:-1].conj()
    bends = turns.imag / np.sqrt(turns.imag**2 + 0.04)  # finest near straight, where a forger's hesitation shows
    near = around[2:-2:2]
    found = [legs.real, legs.imag, bends, abs(bends) - turns.real, 2 * outline.weights[near], 2 * outline.widths[near]]
    return np.hstack([_places(points[len(REACHES) // 2]), np.vstack(found).T.reshape(ANCHOR_COUNT, -1)])


def _probed(outline: Outline, offset: float) -> NDArray[np.intp]:
    count = ANCHOR_COUNT * PROBES
    return ((np.arange(count) + offset) * (len(outline.points) / count)).astype(np.intp) % len(outline.points)


def _places(probes: NDArray[np.complex64]) -> NDArray[np.float32]:
    centred = probes - probes.mean()
    spread = np.array([centred.real.std(), centred.imag.std()]) + 1e-6
    scale = PLACE_PER_DEVIATION / np.maximum(spread, spread.max() / LONGEST_ASPECT)
    return centred.view(np.float32).reshape(-1, 2)[PROBES // 2 :: PROBES] * scale
