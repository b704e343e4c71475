"""The paper's three fitness functions, each for a whole population's scores at once."""

from enum import StrEnum

import numpy as np
from numpy.typing import NDArray

from paraph.methods.graphometric.fusion import Probabilities
from paraph.training.graphometric.trials import GENUINE, KINDS

Kinds = NDArray[np.uint8]

FIXED_FALSE_ACCEPT_PERCENT = 10


class Fitness(StrEnum):
    ERROR = "error"
    AUC = "auc"
    TPR = "tpr"

    def of(self, scores: Probabilities, kind: Kinds) -> NDArray[np.floating]:
        """From 0 to 1, and higher for fitter, for each row of (ensembles, trials)."""
        return {Fitness.ERROR: _best_accuracy, Fitness.AUC: _auc, Fitness.TPR: _true_accepts}[self](scores, kind)


def best_threshold(scores: Probabilities, kind: Kinds) -> float:
    """The threshold with the least overall error, midway between the two scores that it parts."""
    levels, level = np.unique(scores, return_inverse=True)
    changes = np.zeros(len(levels) + 1, np.int64)
    np.add.at(changes, level + 1, _rejection_costs(kind)[0][kind])
    rejected = changes.cumsum().argmin()
    return float(np.concatenate([[-np.inf], levels, [np.inf]])[rejected : rejected + 2].mean())


def _best_accuracy(scores: Probabilities, kind: Kinds) -> NDArray[np.floating]:
    """One less the overall error (equation 3) at the best threshold."""
    costs, whole = _rejection_costs(kind)
    # Genuine trials lead their ties, so a cut through a tie is never better than a real threshold.
    changes = costs.take(_in_score_order(scores, kind)).cumsum(axis=1)
    return 1 / np.count_nonzero(costs) - changes.min(axis=1, initial=0) / whole


def _auc(scores: Probabilities, kind: Kinds) -> NDArray[np.floating]:
    """By the genuine trials' ranks. They come first in their ties and then last, so that a tie counts half."""
    genuine, ranks = kind == GENUINE, np.arange(len(kind), dtype=np.float32)
    first = ranks.sum(dtype=np.float64) - _in_score_order(scores, ~genuine).astype(np.float32) @ ranks
    last = _in_score_order(scores, genuine).astype(np.float32) @ ranks
    count = genuine.sum()
    return ((first + last) / 2 - count * (count - 1) / 2) / (count * (len(kind) - count))


def _true_accepts(scores: Probabilities, kind: Kinds) -> NDArray[np.floating]:
    """The share of genuine trials accepted while a tenth of the forgeries may be."""
    forged = np.sort(scores.compress(kind != GENUINE, axis=1))
    allowed = forged.shape[1] * FIXED_FALSE_ACCEPT_PERCENT // 100
    return (scores.compress(kind == GENUINE, axis=1) > forged[:, -allowed - 1, None]).mean(axis=1)


def _rejection_costs(kind: Kinds) -> tuple[NDArray[np.int64], int]:
    """What rejecting one trial of each kind adds to the overall error, in which the kinds present weigh the same.

    The costs are whole numbers over a common denominator, which add up exactly and faster than floats.
    """
    counts = np.bincount(kind, minlength=len(KINDS))
    present = counts > 0
    common = int(np.lcm.reduce(counts[present]))
    signs = np.where(np.arange(len(KINDS)) == GENUINE, 1, -1)
    return signs * present * (common // np.maximum(counts, 1)), common * int(present.sum())


def _in_score_order(scores: Probabilities, labels: np.ndarray) -> NDArray[np.uint32]:
    """The `labels`, from 0 to 3, sorted by each row's scores and then by themselves.

    Floats from 0 to 1 sort as their bits do and leave the top two unused, so a label can ride
    along with its score. That is several times faster than `argsort`.
    """
    keys = scores.view(np.uint32) << np.uint32(2)
    keys |= labels.astype(np.uint32)
    keys.sort()
    keys &= 3
    return keys
