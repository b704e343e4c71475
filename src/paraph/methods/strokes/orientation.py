"""Guess from line quality how the questioned ink lies, since turning it only reorders the histograms' bins."""

from collections.abc import Callable
from functools import cache

import numpy as np
from numpy.typing import NDArray

from paraph.methods.strokes.line_quality import BINS, HISTOGRAMS, PLACE_SIDE, bin_tables

# Orders of the questioned signature's bins, to the likeness of its line quality in each.
Likenesses = Callable[[NDArray[np.intp]], np.ndarray]

# Turned ink is worth a second look if its line quality is at least this alike, and leads by this much.
TURNED_LINE, TURNED_LEAD = 0.06, 0.02
LEVELLED_ASPECT = 3.0  # longer ink is levelled by its own axis
LEAST_TILT, MOST_TILT, TILT_GAIN = 7.0, 15.0, 12.0  # degrees


def likely_turns(likenesses: Likenesses) -> int:
    line = likenesses(quarter_turns())
    return int(line.argmax()) if line.max() > max(TURNED_LINE, line[0] + TURNED_LEAD) else 0


def likely_tilt(likenesses: Likenesses, aspect: float) -> float:
    """Where a parabola through three slight turns peaks, in degrees anticlockwise; 0 if that is near."""
    if aspect > LEVELLED_ASPECT:
        return 0.0
    anticlockwise, straight, clockwise = likenesses(_slight_turns()).tolist()
    tilt = TILT_GAIN * (anticlockwise - clockwise) / max(2 * straight - anticlockwise - clockwise, 0.05)
    return min(max(tilt, -MOST_TILT), MOST_TILT) if abs(tilt) > LEAST_TILT else 0.0


@cache
def quarter_turns() -> NDArray[np.intp]:
    """Four orders of the histograms' bins: as if the ink were turned 0 to 3 times by `np.rot90`."""
    tables = []
    for leg, first, second in HISTOGRAMS:
        table = bin_tables()[leg, first, {"x": "y", "y": "x"}.get(second, second)]
        table = np.roll(table, -BINS[first] // 4, 0) if first == "direction" else table
        table = np.rot90(table.reshape(-1, PLACE_SIDE, PLACE_SIDE), axes=(1, 2)) if second == "place" else table
        tables.append(table[:, ::-1] if second == "y" else table)
    once = np.concatenate(tables, axis=None)
    return np.array([np.arange(len(once)), once, once[once], once[once][once]])


@cache
def _slight_turns() -> NDArray[np.intp]:
    """Three orders: with every direction one bin further anticlockwise, as it is, and one bin further clockwise."""
    tables = [(table, first == "direction") for (_, first, _), table in bin_tables().items()]
    return np.array(
        [np.concatenate([np.roll(table, by * rolls, 0) for table, rolls in tables], None) for by in (-1, 0, 1)]
    )
