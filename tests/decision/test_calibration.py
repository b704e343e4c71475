import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from paraph import ParaphError, Policy
from paraph.training.calibration import fit_calibration
from paraph.training.trials import Trial

RATE = st.floats(1e-6, 0.5)


def normal_trials(corpus, **means):
    rng = np.random.default_rng(corpus)
    return [Trial(corpus, 5, "", kind, value) for kind, mean in means.items() for value in rng.normal(mean, 1, 8000)]


def test_the_score_is_the_likelihood_ratio_of_two_known_distributions():
    level = fit_calibration(normal_trials(0, genuine=1, skilled=-1, random=-9)).level(5)
    assert [level.score(x) for x in (-1, 0, 2)] == pytest.approx(2 * np.array([-1, 0, 2]) / np.log(10), abs=0.06)
    assert level.thresholds(Policy()) == pytest.approx((level.score(1 - 2.326), level.score(-1 + 2.326)), abs=0.08)


def test_the_hardest_corpus_sets_the_threshold():
    trials = normal_trials(0, genuine=1, skilled=-4) + normal_trials(1, genuine=1, skilled=-1)
    level = fit_calibration(trials).level(5)
    assert level.thresholds(Policy())[1] == pytest.approx(level.score(-1 + 2.170), abs=0.08)  # 1.5% there


@given(RATE, RATE, st.integers(1, 200))
def test_a_stricter_rate_never_accepts_more(verifier, first, second, references):
    level = verifier.model.calibration.level(references)
    (low, strict), (_, lax) = (level.thresholds(Policy(false_accept=rate)) for rate in sorted([first, second]))
    assert low <= strict
    assert lax <= strict + 1e-9


@pytest.mark.parametrize("rate", [0, -0.1, 1, float("nan")])
def test_a_rate_that_is_no_share_is_refused(rate):
    with pytest.raises(ParaphError, match="false-accept"):
        Policy(false_accept=rate)
