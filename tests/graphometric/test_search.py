"""Fusion, fitness and the genetic algorithm."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from paraph.evaluation import metrics
from paraph.methods.graphometric.fusion import Fusion
from paraph.training.graphometric.ensemble import choose_ensemble
from paraph.training.graphometric.fitness import Fitness, best_threshold
from paraph.training.graphometric.genetic import Evolution, roulette
from paraph.training.graphometric.trials import GENUINE, RANDOM, SKILLED, Trials


def plain_overall_error(scores, kind, threshold):
    wrong = (scores.astype(float) >= threshold) != (kind == GENUINE)
    return np.mean([wrong[kind == each].mean() for each in set(kind)])


@st.composite
def scored_trials(draw):
    """Few levels make many ties."""
    rng, levels = np.random.default_rng(draw(st.integers(0, 1000))), draw(st.sampled_from([1, 4, 10**6]))
    counts = [draw(st.integers(1, 30)), draw(st.integers(0, 30)), draw(st.integers(1, 30)), draw(st.integers(0, 30))]
    kind = rng.permutation(np.repeat(np.arange(4, dtype=np.uint8), counts))
    scores = np.rint(levels * np.minimum(rng.random((3, len(kind))) + 0.3 * (kind == GENUINE), 1)) / levels
    return scores.astype(np.float32), kind


@pytest.mark.parametrize(
    ("rule", "fused"), [("max", 0.9), ("min", 0.1), ("sum", 0.6), ("majority", 2 / 3), ("product", 0.072 ** (1 / 3))]
)
def test_fusion_rules(rule, fused):
    assert Fusion(rule).fuse(np.array([0.9, 0.1, 0.8], np.float32), 0) == pytest.approx(fused)


@pytest.mark.parametrize("rule", Fusion)
def test_fusing_many_ensembles_matches_fusing_one_at_a_time(rule):
    rng = np.random.default_rng(0)
    probabilities, ensembles = rng.random((64, 50), np.float32).round(1), rng.random((20, 64)) < 0.3
    expected = [rule.fuse(probabilities[members], 0) for members in ensembles]
    np.testing.assert_allclose(rule.fuse_each(ensembles, probabilities), expected, rtol=1e-5)


@given(scored_trials())
def test_fitness_matches_the_plain_metrics(trials):
    population, kind = trials
    sides = [(scores[kind == GENUINE], scores[kind != GENUINE]) for scores in population]
    assert Fitness.AUC.of(population, kind) == pytest.approx([metrics.auc(*each) for each in sides])
    assert Fitness.TPR.of(population, kind) == pytest.approx([metrics.accepted_at(*each, 0.1) for each in sides])

    least = [min(plain_overall_error(scores, kind, cut) for cut in [*scores, 2]) for scores in population]
    assert 1 - Fitness.ERROR.of(population, kind) == pytest.approx(least)
    assert [plain_overall_error(each, kind, best_threshold(each, kind)) for each in population] == pytest.approx(least)


def test_the_threshold_lies_midway_in_the_gap():
    kind = np.array([RANDOM, SKILLED, GENUINE, GENUINE], np.uint8)
    assert best_threshold(np.array([0.1, 0.25, 0.75, 0.8], np.float32), kind) == 0.5


@pytest.mark.parametrize("seed", range(10))
def test_the_papers_settings_solve_one_max(seed):
    assert Evolution() == Evolution(population=100, generations=300, crossover=0.7, mutation=0.03)
    assert Evolution().run(lambda bits: bits.mean(axis=1), 64, np.random.default_rng(seed)).all()


def test_the_fittest_is_never_lost_and_no_ensemble_is_empty():
    seen = []

    def fewest_bits_then_lowest(bits):
        assert bits.any(axis=1).all()
        seen.extend(values := -(bits @ (1 + np.arange(6) / 10)))
        return values

    best = Evolution(6, 40, mutation=0.5).run(fewest_bits_then_lowest, 6, np.random.default_rng(0))
    assert max(seen) == fewest_bits_then_lowest(best[None])[0]


def test_couples_swap_tails_at_one_point():
    parents = np.repeat([[False], [True]], 2000, axis=0).repeat(64, axis=1)
    parents[:, 0] = True
    children = Evolution(mutation=0).breed(parents, np.random.default_rng(0))[:, 1:]
    assert (children ^ children[::-1]).all()
    assert np.diff(children).sum(axis=1).max() == 1
    assert children[:2000, -1].mean() == pytest.approx(0.7, abs=0.03)


def test_mutation_flips_bits_at_its_rate():
    assert Evolution().breed(np.ones((1000, 64), bool), np.random.default_rng(0)).mean() == pytest.approx(
        0.97, abs=0.003
    )


def test_roulette_favours_in_proportion_to_fitness_above_the_mean():
    spins = roulette(np.array([0.90, 0.90, 0.95, 0.97]), 10_000, np.random.default_rng(0))
    assert np.bincount(spins) / 10_000 == pytest.approx([0, 0, 1 / 3, 2 / 3], abs=0.02)


@pytest.mark.parametrize("fitness", Fitness)
def test_the_search_finds_the_classifiers_that_complement_each_other(fitness):
    rng = np.random.default_rng(0)
    kind = np.repeat(np.array([GENUINE, RANDOM], np.uint8), 200)
    probabilities = rng.random((12, 400), np.float32)
    probabilities[3] = 0.97 * probabilities[3] + 0.03 * (kind == GENUINE)
    probabilities[8] = 0.97 - probabilities[3] + 0.03 * (kind == GENUINE) * 2
    arguments = (
        Trials(probabilities.clip(0, 1), kind, np.zeros(400, int)),
        fitness,
        Fusion.SUM,
        Evolution(generations=100),
    )
    assert np.flatnonzero(choose_ensemble(*arguments, rng)).tolist() == [3, 8]
    assert not choose_ensemble(*arguments, rng, among=np.arange(12) != 3)[3]
