import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from paraph.methods.shadow_code import classifiers
from paraph.methods.shadow_code.masks import NAMES, STARTS

rngs = st.integers(0, 2**32).map(np.random.default_rng)


@given(rngs)
def test_distances_are_euclidean_within_each_mask(rng):
    first, second = rng.random((2, 996), np.float32), rng.random((3, 996), np.float32)

    def part(code, name):
        return np.split(code, STARTS[1:])[NAMES.index(name)]

    expected = [[[math.dist(part(a, name), part(b, name)) for b in second] for a in first] for name in "oaj"]
    np.testing.assert_allclose(classifiers.distances(first, second, "oaj"), expected, rtol=1e-5)


@given(rngs, st.sampled_from([1, 3, 5, 7, 9]))
def test_the_knn_margin_has_the_sign_of_a_counted_vote(rng, k):
    own, others = 1 + rng.random((20, 6)), 1 + rng.random((20, 9))
    for margin, mine, theirs in zip(classifiers.knn_margins(own, others, k), own, others, strict=True):
        nearest = sorted([(each, True) for each in mine] + [(each, False) for each in theirs])[:k]
        assert (margin > 0) == (sum(is_own for _, is_own in nearest) > k / 2)


def test_k_shrinks_so_that_a_lone_reference_can_win():
    assert classifiers.knn_margins(np.array([1.0]), np.array([2.0, 3, 4, 5, 6]), 9) == pytest.approx(math.log(2))


def test_equal_codes_give_a_finite_margin():
    assert 0 < classifiers.knn_margins(np.zeros(1), np.ones(1), 1) < math.inf
    assert classifiers.knn_margins(np.zeros(1), np.zeros(1), 1) == 0


def test_minimum_distance_looks_at_the_nearest_reference_alone():
    margins = classifiers.minimum_distance_margins(np.array([[1.0, 50], [4, 5]]), np.array([2.0, 2]))
    assert margins == pytest.approx([math.log(2), -math.log(2)])


@given(rngs)
def test_no_threshold_errs_less_than_the_learned_one(rng):
    genuine, forged = rng.integers(1, 12, (4, 5)).astype(float), rng.integers(4, 16, (4, 9)).astype(float)
    for threshold, own, other in zip(classifiers.least_error_thresholds(genuine, forged), genuine, forged, strict=True):
        errors = [np.mean(own >= each) + np.mean(other < each) for each in [threshold, *np.arange(0.5, 17)]]
        assert errors[0] == pytest.approx(min(errors))


@pytest.mark.parametrize(
    ("genuine", "references", "threshold"),
    [
        ([0, 1, 3], [0, 1, 2], (2 + 7) / 2),  # each reference is judged by the other two
        ([0, 1, 3], [0], (3 + 10) / 2),
        ([0, 1, 3, 40], [0, 1], (2 + 9) / 2),  # the stray signature is given up
        ([0], [0], 10),
    ],
)
def test_thresholds_for_points_on_a_line(genuine, references, threshold):
    own, others = np.array(genuine, float)[:, None], np.array([10.0, 12, 20])
    learned = classifiers.learn_thresholds(abs(own - own.T)[None], abs(own - others)[None], np.array(references))
    assert learned == pytest.approx([threshold])


@pytest.mark.parametrize(
    ("ayes", "total", "alpha", "verdict"),
    [
        (8, 15, 0.5, 1),
        (7, 15, 0.5, -1),
        (2, 4, 0.5, 0),
        (13, 15, 13 / 15, 1),
        (12, 15, 13 / 15, 0),
        (3, 15, 13 / 15, 0),
        (2, 15, 13 / 15, -1),
        (14, 15, 1, 0),
        (15, 15, 1, 1),
        (0, 1, 1, -1),
    ],
)
def test_the_vote_needs_the_share_alpha(ayes, total, alpha, verdict):
    assert classifiers.integrate(np.arange(total) < ayes, alpha) == verdict
