"""How an ensemble fares on the test signers, at a threshold from the validation signers."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from paraph.methods.graphometric.fusion import Fusion, Probabilities
from paraph.training.graphometric.fitness import Kinds, best_threshold
from paraph.training.graphometric.genetic import Bits
from paraph.training.graphometric.trials import GENUINE, KINDS, Trials

Counts = NDArray[np.intp]


@dataclass(frozen=True, eq=False)
class Outcome:
    """`wrong` and `asked` count the test trials by signer and kind; `scores` and `kind` list them."""

    members: Bits
    threshold: float
    wrong: Counts
    asked: Counts
    scores: Probabilities
    kind: Kinds


def judge(members: Bits, rule: Fusion, validation: Trials, test: Trials, signers: int) -> Outcome:
    threshold = best_threshold(rule.fuse(validation.probabilities[members], 0), validation.kind)
    scores = rule.fuse(test.probabilities[members], 0)
    wrong, asked = np.zeros((2, signers, len(KINDS)), np.intp)
    np.add.at(asked, (test.signer, test.kind), 1)
    np.add.at(wrong, (test.signer, test.kind), (scores.astype(np.float64) >= threshold) != (test.kind == GENUINE))
    return Outcome(members, threshold, wrong, asked, scores, test.kind)


def error_rates(outcomes: Sequence[Outcome]) -> NDArray[np.float64]:
    """The mean error on each of `KINDS` in percent, and NaN for a kind that is absent."""
    return _rates(*tallies(outcomes)).mean(axis=0)


def overall_error(outcomes: Sequence[Outcome]) -> float:
    return overall_error_of(*tallies(outcomes))


def overall_error_of(wrong: Counts, asked: Counts) -> float:
    """The paper's equation 3, over the kinds that are present."""
    return float(np.nanmean(_rates(wrong, asked)))


def tallies(outcomes: Sequence[Outcome]) -> tuple[Counts, Counts]:
    """The wrong and the asked, each of shape (outcomes, signers, kinds)."""
    return np.array([each.wrong for each in outcomes]), np.array([each.asked for each in outcomes])


def _rates(wrong: Counts, asked: Counts) -> NDArray[np.float64]:
    with np.errstate(invalid="ignore"):
        return 100 * wrong.sum(axis=1) / asked.sum(axis=1)
