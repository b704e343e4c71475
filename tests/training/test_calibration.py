import numpy as np

import paraph
from paraph.training.calibration import fit_calibration
from paraph.training.trials import Trial


def trials(corpus, kind, mean):
    return [Trial(corpus, 3, "signer", kind, value) for value in np.random.default_rng(corpus).normal(mean, 1, 2000)]


def test_the_false_reject_rate_holds_on_a_corpus_without_forgeries():
    varied = trials(1, "genuine", 2)
    level = fit_calibration([*trials(0, "genuine", 4), *trials(0, "skilled", 0), *varied], slack=2).level(3)
    reject_below = level.thresholds(paraph.Policy(false_reject=0.01))[0]
    assert np.mean([level.score(trial.measure) < reject_below for trial in varied]) <= 0.02
