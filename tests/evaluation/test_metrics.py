import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import norm
from sklearn.metrics import roc_auc_score, roc_curve

from paraph.evaluation import metrics

tied_scores = st.lists(st.integers(-6, 6), min_size=1, max_size=40)


@pytest.mark.parametrize(
    ("genuine", "forged", "expected"),
    [([2, 3], [0, 1], 0), ([0, 1], [2, 3], 1), ([1, 1], [1], 0.5), ([2, 3, 4, 5], [0, 1, 1, 2.5], 0.25)],
)
def test_equal_error_of_cases_worked_by_hand(genuine, forged, expected):
    assert metrics.equal_error(genuine, forged) == pytest.approx(expected)


def test_normal_scores_give_the_rates_of_theory():
    rng = np.random.default_rng(0)
    genuine, forged = rng.normal(2, 1, 50_000), rng.normal(0, 1, 50_000)
    assert metrics.equal_error(genuine, forged) == pytest.approx(norm.cdf(-1), abs=0.005)
    assert metrics.accepted_at(genuine, forged, 0.05) == pytest.approx(norm.cdf(2 - norm.ppf(0.95)), abs=0.01)


@given(tied_scores, tied_scores, st.sampled_from([0, 0.1, 0.25, 0.5]))
def test_agrees_with_scikit_learn(genuine, forged, rate):
    labels, scores = [1] * len(genuine) + [0] * len(forged), genuine + forged
    false_accept, accepted, _ = roc_curve(labels, scores, drop_intermediate=False)
    assert metrics.auc(genuine, forged) == pytest.approx(roc_auc_score(labels, scores))
    assert metrics.accepted_at(genuine, forged, rate) == pytest.approx(accepted[false_accept <= rate].max())


@given(tied_scores, tied_scores)
def test_equal_error_depends_on_order_alone_and_treats_both_errors_alike(genuine, forged):
    error = metrics.equal_error(genuine, forged)
    assert metrics.equal_error(np.exp(genuine), np.exp(forged)) == pytest.approx(error)
    assert metrics.equal_error(np.negative(forged), np.negative(genuine)) == pytest.approx(error)


def test_cllr_charges_silence_one_bit_and_confident_errors_more():
    assert metrics.cllr([0], [0]) == pytest.approx(1)
    assert metrics.cllr([1], [-1]) == pytest.approx(np.log2(1.1))
    assert metrics.cllr([-400], [400]) == pytest.approx(400 * np.log2(10))


def test_a_trial_without_a_score_is_never_accepted():
    assert metrics.accepted_at([-np.inf, 1], [0], 1) == 0.5
    assert metrics.cllr([-np.inf], [-np.inf]) == pytest.approx(1)


@pytest.mark.parametrize("scores", [[], [np.nan], [np.inf]])
def test_missing_and_broken_scores_are_refused(scores):
    with pytest.raises(ValueError, match="score"):
        metrics.roc(scores, [0])


def test_more_trials_of_the_same_signers_do_not_narrow_an_interval():
    means = np.random.default_rng(0).normal(size=100)
    signers = [np.full(50, mean) for mean in means]
    low, high = metrics.interval(np.mean, signers, rng=np.random.default_rng(1))
    assert low < means.mean() < high
    assert high - low == pytest.approx(2 * 1.96 * means.std() / 10, rel=0.15)
