"""Fit a calibration to trials."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression

from paraph.decision.calibration import PERCENTILES, RATES, Calibration, Level
from paraph.errors import ParaphError
from paraph.training.trials import Measure, Trial

TAIL = 0.1
LEAST_ERRORS = 10  # a rate is read off the trials only where they show this many errors
RANDOM_PER_SKILLED = 0.05  # a stranger's signature may pass a twentieth as often as a skilled forgery
LEAST_TRIALS = 50
HARDEST_SLACK = 1.5  # the worst of several small samples looks worse than its corpus is


def fit_calibration(trials: Sequence[Trial[float]], slack: float = HARDEST_SLACK) -> Calibration:
    """Each rate holds over all the trials, and `slack` times that rate on the hardest corpus."""
    by_count = defaultdict(list)
    for trial in trials:
        by_count[trial.references].append(trial)
    levels = [_fit_level(count, by_count[count], slack) for count in sorted(by_count)]
    if not any(levels):
        raise ParaphError("Calibration needs held-out signers with two or more genuine signatures, and forgeries.")
    return Calibration(tuple(level for level in levels if level))


def balancing_weights(trials: Sequence[Trial]) -> NDArray[np.float64]:
    """Weights under which each corpus counts alike, and within it each kind of signature."""
    sizes = Counter((trial.corpus, trial.kind) for trial in trials)
    weights = np.array([1 / sizes[trial.corpus, trial.kind] for trial in trials])
    return weights / weights.mean()


def log_odds(trials: Sequence[Trial], values: NDArray[np.float64]) -> tuple[float, float]:
    """The slope and offset that turn the trials' `values` into log10 odds of being genuine."""
    spread, genuine = values.std() or 1.0, [trial.kind == "genuine" for trial in trials]
    fitted = LogisticRegression().fit(values[:, None] / spread, genuine, sample_weight=balancing_weights(trials))
    return max(fitted.coef_[0, 0], 1e-3) / spread / np.log(10), fitted.intercept_[0] / np.log(10)


def upper_thresholds(scores: NDArray[np.float64], slack: float = 1) -> NDArray[np.float64]:
    """The scores that `slack` times each of `RATES` would exceed. An exponential tail reaches past the trials."""
    rates, knee = slack * np.array(RATES), min(TAIL, LEAST_ERRORS / len(scores))
    decay = np.mean(np.maximum(scores - np.quantile(scores, 1 - TAIL), 0)) / TAIL
    return np.quantile(scores, 1 - np.maximum(rates, knee)) + decay * np.log(np.maximum(knee / rates, 1)) + 1e-3


def stranger_thresholds(scores: NDArray[np.float64]) -> NDArray[np.float64]:
    """A floor under the accept threshold for each of `RATES`, from the scores of other signers' signatures."""
    return np.quantile(scores, 1 - RANDOM_PER_SKILLED * np.array(RATES)) + 1e-3


def contest(trials: Sequence[Trial[Measure]]) -> list[Trial[Measure]]:
    """The trials of the best forgeries at hand, with the genuine ones of the same corpora."""
    forgery = "skilled" if any(trial.kind == "skilled" for trial in trials) else "simple"
    corpora = {trial.corpus for trial in trials if trial.kind == forgery}
    return [trial for trial in trials if trial.corpus in corpora and trial.kind in ("genuine", forgery)]


def _fit_level(count: int, trials: Sequence[Trial[float]], slack: float) -> Level | None:
    if not (rivals := contest(trials)):
        return None
    similarity = np.array([trial.measure for trial in rivals])
    genuine, weights = np.array([trial.kind == "genuine" for trial in rivals]), balancing_weights(rivals)
    slope, offset = log_odds(rivals, similarity)

    def worst(chosen: Sequence[Trial[float]], sign: int) -> NDArray[np.float64]:
        groups = defaultdict(list)
        for trial in chosen:
            groups[trial.corpus].append(sign * (slope * trial.measure + offset))
        pooled = [score for group in groups.values() for score in group]
        large = [np.array(group) for group in groups.values() if len(group) >= LEAST_TRIALS]
        hardest = [upper_thresholds(group, slack) for group in large]
        return sign * np.max([upper_thresholds(np.array(pooled)), *hardest], axis=0)

    def percentiles(chosen: NDArray[np.bool_]) -> tuple[float, ...]:
        scores = slope * similarity[chosen] + offset
        return rounded(np.percentile(scores, PERCENTILES, weights=weights[chosen], method="inverted_cdf"))

    accept_at = worst([trial for trial in rivals if trial.kind != "genuine"], 1)
    if strangers := [slope * trial.measure + offset for trial in trials if trial.kind == "random"]:
        accept_at = np.maximum(accept_at, stranger_thresholds(np.array(strangers)))
    return Level(
        references=count,
        slope=float(slope),
        offset=float(offset),
        bound=float(np.log10(min(genuine.sum(), (~genuine).sum()) + 1)),
        accept_at=rounded(accept_at),
        # Also of corpora without skilled forgeries, which may be those whose pens and media vary most.
        reject_at=rounded(worst([trial for trial in trials if trial.kind == "genuine"], -1)),
        genuine=percentiles(genuine),
        forged=percentiles(~genuine),
    )


def rounded(scores: NDArray[np.float64]) -> tuple[float, ...]:
    return tuple(scores.round(3).tolist())
