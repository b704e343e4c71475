"""The sigma-lognormal model: a stroke is a sum of circular arcs, each run with a lognormal speed."""

import math

import numpy as np
from numpy.typing import NDArray

from paraph.synthesis.letters import Points, Stroke

TICKS = 12  # instants between the start of one arc and the next
SKEW = 0.3  # the lognormal's sigma


def trajectory(stroke: Stroke, *, overlap: float, roundness: float) -> Points:
    """Where the pen is at equal steps of time.

    Each arc lasts `overlap` times the wait for the next one. The more they overlap, the more the
    pen cuts its corners, as in fast writing.
    """
    chords, bends = np.diff(stroke.targets), _bends(stroke) * roundness
    progress = _lognormal_progress(round(TICKS * overlap))
    # Along an arc of angle b, the pen is sin(bp/2) / sin(b/2) chords from the start at progress p.
    half = bends[:, None] / 2
    reach = progress * np.sinc(half * progress / np.pi) / np.sinc(half / np.pi)
    steps = np.diff(chords[:, None] * reach * np.exp(1j * half * (progress - 1)))
    instants = np.arange(len(chords))[:, None] * TICKS + np.arange(steps.shape[1])
    velocity = np.zeros(instants.max() + 1, complex)
    np.add.at(velocity, instants, steps)
    return stroke.targets[0] + np.concatenate([[0], np.cumsum(velocity)])


def _lognormal_progress(instants: int) -> NDArray[np.float64]:
    """The share of an arc that is done, over the time in which nearly all of it happens."""
    times = np.linspace(math.exp(-2.5 * SKEW), math.exp(2.5 * SKEW), instants)
    speed = np.exp(-(np.log(times) ** 2) / (2 * SKEW**2)) / times
    return np.concatenate([[0], np.cumsum(speed) / speed.sum()])


def _bends(stroke: Stroke) -> NDArray[np.float64]:
    """Each arc's angle. Two arcs share the turn between their chords, and the shorter takes more of it."""
    chords = np.diff(stroke.targets)
    turns = np.angle(chords[1:] * chords[:-1].conj()) * ~stroke.corners[1:-1]
    lengths = np.abs(chords) + 1e-9
    earlier_share = lengths[1:] / (lengths[1:] + lengths[:-1])
    return np.append(turns * earlier_share, 0) + np.append(0, turns * (1 - earlier_share))
