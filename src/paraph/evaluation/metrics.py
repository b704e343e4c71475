"""Error rates from scores alone. Higher scores are more genuine, and rates are shares from 0 to 1.

A trial that gave no score may enter as minus infinity, which no threshold accepts.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

Group = TypeVar("Group")

CONFIDENCE = 0.95


@dataclass(frozen=True, eq=False)
class Curve:
    """The two error rates when scores from each of the rising `thresholds` are accepted."""

    thresholds: NDArray[np.float64]
    false_accept: NDArray[np.float64]
    false_reject: NDArray[np.float64]

    @property
    def equal_error(self) -> float:
        """Where the rates meet, on the straight line between the two nearest thresholds."""
        return float(np.interp(0, self.false_reject - self.false_accept, self.false_reject))

    @property
    def auc(self) -> float:
        """The chance that a genuine score beats a forged one; a tie counts half."""
        return float(-np.trapezoid(1 - self.false_reject, self.false_accept))

    def accepted_at(self, false_accept: float) -> float:
        """The largest share of genuine scores that a threshold accepts with at most this rate."""
        allowed = (self.false_accept <= false_accept + 1e-12) & (self.thresholds > -np.inf)
        return float(1 - self.false_reject[allowed].min())


def roc(genuine: ArrayLike, forged: ArrayLike) -> Curve:
    """Every operating point, from accepting all to accepting none.

    >>> roc([2, 3, 4, 5], [0, 1, 1, 2.5]).equal_error
    0.25
    """
    own, other = np.sort(_checked(genuine)), np.sort(_checked(forged))
    thresholds = np.append(np.union1d(own, other), np.inf)
    false_accept = 1 - np.searchsorted(other, thresholds) / len(other)
    return Curve(thresholds, false_accept, np.searchsorted(own, thresholds) / len(own))


def equal_error(genuine: ArrayLike, forged: ArrayLike) -> float:
    return roc(genuine, forged).equal_error


def auc(genuine: ArrayLike, forged: ArrayLike) -> float:
    return roc(genuine, forged).auc


def accepted_at(genuine: ArrayLike, forged: ArrayLike, false_accept: float) -> float:
    return roc(genuine, forged).accepted_at(false_accept)


def cllr(genuine: ArrayLike, forged: ArrayLike) -> float:
    """The cost, in bits, of believing log10 likelihood ratios: 0 is perfect, and 1 is no better than silence.

    A trial without a score is silent, so it costs one bit.
    """

    def cost(scores: NDArray[np.float64]) -> float:
        return float(np.logaddexp2(0, np.where(np.isfinite(scores), scores, 0) * np.log2(10)).mean())

    return (cost(-_checked(genuine)) + cost(_checked(forged))) / 2


def interval(
    statistic: Callable[[list[Group]], ArrayLike],
    groups: Sequence[Group],
    *,
    rng: np.random.Generator,
    resamples: int = 500,
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """The 95% percentile bootstrap interval of a statistic, or of several at once.

    Each of `groups` holds one signer's trials. They share a hand and references, so they are drawn
    together: resampling single trials would give too narrow an interval. The statistic may return
    NaN for a draw that it cannot judge.
    """
    draws = (rng.integers(len(groups), size=len(groups)) for _ in range(resamples))
    values = np.array([statistic([groups[index] for index in draw]) for draw in draws], np.float64)
    low, high = np.nanquantile(values, [(1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2], axis=0)
    return low, high


def _checked(scores: ArrayLike) -> NDArray[np.float64]:
    values = np.asarray(scores, np.float64).ravel()
    if not len(values):
        raise ValueError("An error rate needs at least one genuine and one forged score.")
    if not (values < np.inf).all():
        raise ValueError(f"A score must be a number or minus infinity, not {values.max()}.")
    return values
