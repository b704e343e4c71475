"""Fit the few numbers that weigh the evidence."""

from collections.abc import Sequence

import numpy as np
from sklearn.linear_model import LogisticRegression

from paraph.methods.strokes.evidence import Evidence
from paraph.methods.strokes.fusion import OWN_SHARE, Fusion, terms
from paraph.training.calibration import balancing_weights
from paraph.training.trials import Trial

# Skilled forgeries are what the score is about; the others only keep it sensible.
KIND_WEIGHTS = {"genuine": 1.0, "skilled": 1.0, "simple": 0.4, "random": 0.1}
LEAST_SHARE = 0.1
# A signer's trials are far from independent, so the fit is held back as if it had only this many.
INDEPENDENT_TRIALS = 600


def fit_fusion(trials: Sequence[Trial[Evidence]]) -> Fusion:
    with_forgeries = {trial.corpus for trial in trials if trial.kind in ("skilled", "simple")}
    trials = [trial for trial in trials if trial.corpus in with_forgeries]
    single = [trial for trial in trials if trial.references == 1]
    several = [trial for trial in trials if trial.references > 1]
    mix = _regress(several, [trial.measure.likeness - OWN_SHARE * trial.measure.own for trial in several])
    mix = np.maximum(mix / np.abs(mix).sum(), LEAST_SHARE)
    mix /= mix.sum()
    weights = np.array([_regress(group, [terms(trial.measure, mix) for trial in group]) for group in (single, several)])
    # Whatever the traits, a better match must give a higher score.
    weights[:, 0] = np.maximum(weights[:, 0], 1.5 * np.abs(weights[:, 1:3]).sum(axis=1) + 1e-3)
    return Fusion(mix, weights)


def _regress(trials: Sequence[Trial[Evidence]], rows: Sequence[np.ndarray]) -> np.ndarray:
    table = np.array(rows)
    varies = table.std(axis=0) > 1e-9
    spread = np.where(varies, table.std(axis=0), np.inf)
    weights = balancing_weights(trials) * [KIND_WEIGHTS[trial.kind] for trial in trials]
    genuine = [trial.kind == "genuine" for trial in trials]
    regression = LogisticRegression(C=INDEPENDENT_TRIALS / weights.sum(), max_iter=500)
    return regression.fit((table - table.mean(axis=0)) / spread, genuine, sample_weight=weights).coef_[0] / spread
