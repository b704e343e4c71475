"""Fit the few numbers that weigh the evidence."""

from collections.abc import Sequence

import numpy as np
from sklearn.linear_model import LogisticRegression

from paraph.methods.strokes.evidence import Evidence
from paraph.methods.strokes.fusion import Fusion, count_terms, margins
from paraph.training.calibration import balancing_weights, contest
from paraph.training.trials import Trial

# Shape and habits move together, and a few held-out signers cannot tell their worth apart. So two sums are weighed.
SUMS = np.array([[0.7, 0.3, 0], [0, 0, 1]])
LEAST_SHARE = 0.15


def fit_fusion(trials: Sequence[Trial[Evidence]]) -> Fusion:
    trials = contest(trials)
    several = [trial for trial in trials if trial.references > 1]
    shares = _regress(several, [SUMS @ margins(trial.measure) for trial in several])[0]
    mix = np.maximum(shares / np.abs(shares).sum(), LEAST_SHARE) @ SUMS
    mix /= mix.sum()

    terms, pars = [], []
    for count in sorted({trial.references for trial in trials}):
        group = [trial for trial in trials if trial.references == count]
        (slope,), offset = _regress(group, [[mix @ margins(trial.measure)] for trial in group])
        terms.append(count_terms(group[0].measure))
        pars.append(-offset / slope)
    return Fusion(mix, np.linalg.lstsq(np.array(terms, float), np.array(pars))[0])


def _regress(trials: Sequence[Trial[Evidence]], rows: Sequence) -> tuple[np.ndarray, float]:
    spread = np.std(rows)
    genuine = [trial.kind == "genuine" for trial in trials]
    fitted = LogisticRegression().fit(np.array(rows) / spread, genuine, sample_weight=balancing_weights(trials))
    return fitted.coef_[0] / spread, fitted.intercept_[0]
