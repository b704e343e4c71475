"""Trials to figures, each with an interval from resampling signers."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from paraph.decision.result import Decision
from paraph.evaluation import metrics
from paraph.evaluation.corpus import Kind
from paraph.evaluation.protocol import RANDOM, Trial

Group = TypeVar("Group")
Scores = NDArray[np.float64]

FORGERY_KINDS = (Kind.SKILLED.value, Kind.SIMPLE.value, RANDOM)
KINDS = (Kind.GENUINE.value, *FORGERY_KINDS)


@dataclass(frozen=True)
class Estimate:
    """A figure and its 95% interval, which a single signer cannot give."""

    value: float
    low: float | None
    high: float | None


@dataclass(frozen=True)
class Separation:
    """How well scores tell genuine signatures from one kind of forgery.

    `genuine_accepted_at` goes by false-accept rate; it holds None where one forgery outweighs the rate.
    """

    equal_error_global: Estimate
    equal_error_per_signer: Estimate
    auc: Estimate
    cllr: Estimate
    genuine_accepted_at: dict[float, Estimate | None]


@dataclass(frozen=True)
class Outcome:
    """What the policy did with one kind of signature, in shares of its `trials`."""

    trials: int
    accept: Estimate
    review: Estimate
    reject: Estimate
    unusable: Estimate


def scores_of(trials: Sequence[Trial], kind: str) -> Scores:
    return np.array([-np.inf if trial.score is None else trial.score for trial in trials if trial.kind == kind])


def separation(trials: Sequence[Trial], kind: str, rates: Sequence[float], seed: int) -> Separation:
    signers = _grouped(trials, lambda trial: trial.signer)
    forgeries = len({(trial.signer, trial.path) for trial in trials if trial.kind == kind})

    def pooled(pairs: list[tuple[Scores, Scores]]) -> list[float]:
        genuine, forged = map(np.concatenate, zip(*pairs, strict=True))
        if not len(forged):
            return [np.nan] * (3 + len(rates))
        curve = metrics.roc(genuine, forged)
        return [curve.equal_error, curve.auc, metrics.cllr(genuine, forged), *map(curve.accepted_at, rates)]

    pairs = [_pair(own, kind) for own in signers]
    own_errors = [_own_error(own, kind) for own, (_, forged) in zip(signers, pairs, strict=True) if len(forged)]
    equal_error, auc, cllr, *accepted = _estimates(pooled, pairs, seed, enough=len(own_errors) > 1)
    [per_signer] = _estimates(lambda errors: [np.mean(errors)], own_errors, seed, enough=len(own_errors) > 1)
    at_rates = {rate: share if rate * forgeries >= 1 else None for rate, share in zip(rates, accepted, strict=True)}
    return Separation(equal_error, per_signer, auc, cllr, at_rates)


def outcome(trials: Sequence[Trial], kind: str, seed: int) -> Outcome:
    signers = _grouped([trial for trial in trials if trial.kind == kind], lambda trial: trial.signer)
    counts = [np.array([sum(trial.decision is each for trial in own) for each in Decision]) for own in signers]
    shares = _estimates(lambda drawn: np.sum(drawn, axis=0) / np.sum(drawn), counts, seed, enough=len(counts) > 1)
    return Outcome(int(np.sum(counts)), **{each.value: share for each, share in zip(Decision, shares, strict=True)})


def _own_error(trials: Sequence[Trial], kind: str) -> float:
    """A signer's equal error, with the threshold fitted to each enrolment in hindsight."""
    return float(np.mean([metrics.equal_error(*_pair(own, kind)) for own in _grouped(trials, lambda t: t.draw)]))


def _pair(trials: Sequence[Trial], kind: str) -> tuple[Scores, Scores]:
    return scores_of(trials, Kind.GENUINE), scores_of(trials, kind)


def _grouped(trials: Sequence[Trial], key: Callable[[Trial], object]) -> list[list[Trial]]:
    groups = defaultdict(list)
    for trial in trials:
        groups[key(trial)].append(trial)
    return list(groups.values())


def _estimates(
    statistic: Callable[[list[Group]], ArrayLike], groups: list[Group], seed: int, *, enough: bool
) -> list[Estimate]:
    values = np.asarray(statistic(groups)).tolist()
    if not enough:
        return [Estimate(value, None, None) for value in values]
    low, high = metrics.interval(statistic, groups, rng=np.random.default_rng(seed))
    return [Estimate(*each) for each in zip(values, low.tolist(), high.tolist(), strict=True)]
