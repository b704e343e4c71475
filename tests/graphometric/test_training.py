"""Pairs, the SVMs, trials, options, and choosing a new ensemble."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.svm import SVC

import paraph
from paraph.errors import ParaphError
from paraph.methods.graphometric import Graphometric, load
from paraph.methods.graphometric.features import LENGTH, PARTS, measure
from paraph.methods.graphometric.fusion import Fusion
from paraph.methods.graphometric.weights import Weights, write_weights
from paraph.training.graphometric import fit, read_options
from paraph.training.graphometric.options import Options
from paraph.training.graphometric.pairs import training_pairs
from paraph.training.graphometric.pool import PENALTIES, train_pool
from paraph.training.graphometric.signers import Measured
from paraph.training.graphometric.trials import GENUINE, RANDOM, SKILLED, Validation, hear
from paraph.training.job import Job


@pytest.fixture(scope="module")
def measured(inked_signers):
    return [
        Measured(each.name, *([measure(ink) for ink in inks] for inks in (each.genuine, each.simple, each.skilled)))
        for each in inked_signers
    ]


@pytest.fixture(scope="module")
def pairs(measured):
    return training_pairs(measured[:5], np.random.default_rng(0))


@pytest.fixture(scope="module")
def pool(pairs):
    return train_pool(pairs, folds=2)


def test_forty_signers_give_the_papers_pairs():
    # Each signature lights one value for its signer, and one for its place among that signer's.
    vectors = np.zeros((40, 6, LENGTH), np.uint8)
    vectors[np.arange(40), :, np.arange(40)] = vectors[:, np.arange(6), 40 + np.arange(6)] = 1
    forged = np.full((1, LENGTH), 2, np.uint8)
    signers = [Measured(str(number), own, forged, forged) for number, own in enumerate(vectors)]
    pairs = training_pairs(signers, np.random.default_rng(0))
    positive, negative = pairs.dissimilarities[pairs.same], pairs.dissimilarities[~pairs.same]

    assert (len(positive), len(negative)) == (240, 288)
    assert positive.sum(axis=0)[:46].tolist() == [0] * 40 + [120] * 4 + [0] * 2
    assert (negative[:, :40].sum(axis=1) == 2).all()
    assert np.bincount(pairs.owner[~pairs.same]).tolist() == [8] * 36
    assert not pairs.dissimilarities[:, 46:].any()


def test_random_forgeries_are_other_names_from_the_same_corpus():
    first, namesake, other, abroad = (
        Measured(words, [], corpus=n) for words, n in zip("aabc", (0, 0, 0, 1), strict=True)
    )
    assert first.strangers([first, namesake, other, abroad]) == [other]
    assert first.strangers([first, namesake, abroad]) == [abroad]


@pytest.mark.parametrize("number", [0, 21, 42, 63])
def test_a_classifier_matches_scikit_learns_own_rbf_machine(pool, pairs, measured, number):
    classifier, part = pool[number], PARTS[number]
    unseen = training_pairs(measured[5:], np.random.default_rng(0)).dissimilarities
    machines = [SVC(C=C, gamma=classifier.gamma).fit(pairs.dissimilarities[:, part], pairs.same) for C in PENALTIES]
    margins = [machine.decision_function(unseen[:, part]) for machine in machines]
    assert max(np.corrcoef(each, classifier.log_odds(unseen))[0, 1] for each in margins) > 0.99999


def test_saving_loses_nothing(pool, pairs, tmp_path):
    write_weights(tmp_path, pool, np.arange(64) % 9 == 0, Options().texts)
    ensemble = load(tmp_path).ensemble
    assert [each.number for each in ensemble] == list(range(0, 64, 9))
    for each in ensemble:
        assert np.array_equal(each.log_odds(pairs.dissimilarities), pool[each.number].log_odds(pairs.dissimilarities))


@pytest.mark.parametrize("rule", Fusion)
def test_the_search_sees_the_scores_that_verification_gives(pool, measured, rule):
    trials = hear(pool, measured[5:], 5, np.random.default_rng(0)).trials(3, rule)
    method, signer = Graphometric(pool, rule, Fusion.SUM), measured[6]
    enrolled = method.enroll([{"vectors": each} for each in signer.genuine[:3]])
    for kind, questioned in (GENUINE, signer.genuine[3:]), (SKILLED, signer.skilled):
        expected = [method.compare({"vectors": each}, enrolled).similarity for each in questioned]
        heard = trials.probabilities[:, (trials.signer == 1) & (trials.kind == kind)]
        assert heard.mean(axis=0) == pytest.approx(expected, abs=1e-5)


def test_no_reference_is_questioned_and_a_signer_without_more_is_left_out(pool, measured):
    signers = [measured[5], replace(measured[6], genuine=measured[6].genuine[:5])]
    hearings = hear(pool, signers, 7, np.random.default_rng(0))
    assert np.bincount(hearings.trials(4, Fusion.MAX).kind).tolist() == [4 + 1, 8, 20, 4]
    assert np.bincount(hearings.trials(5, Fusion.MAX).kind).tolist() == [3, 4, 10, 2]
    assert set(hearings.trials(5, Fusion.MAX).within(Validation.RANDOM_ONLY).kind) == {GENUINE, RANDOM}


def test_unseen_signers_match_themselves_better_than_strangers(pool_folder, inked_signers):
    method, (own, other) = load(pool_folder), inked_signers[6:]
    enrolled = method.enroll([method.describe(ink) for ink in own.genuine[:5]])
    genuine, random = (
        [method.compare(method.describe(ink), enrolled).similarity for ink in each.genuine[5:]] for each in (own, other)
    )
    assert min(genuine) > max(random)


def test_a_new_ensemble_keeps_the_svms_and_the_options_not_named(pool_folder, inked_signers, tmp_path):
    options = {"Reference_Fusion": " MIN ", "classifier-fusion": "product"}
    fit(Job([inked_signers[6:]], [], tmp_path, seed=1, start=pool_folder, options=options))
    old, new = Weights(pool_folder), Weights(tmp_path)
    assert new.ensemble != old.ensemble
    assert new.options == old.options | {"reference-fusion": "min", "classifier-fusion": "product"}
    assert (load(tmp_path).over_references, load(tmp_path).over_classifiers) == ("min", "product")
    for before, after in zip(old.classifiers(range(64)), new.classifiers(range(64)), strict=True):
        assert np.array_equal(before.support, after.support)
        assert np.array_equal(before.weights, after.weights)


def test_set_one_needs_no_forgeries_and_set_two_says_so(pool_folder, inked_signers, tmp_path):
    job = Job([[replace(each, simple=[], skilled=[]) for each in inked_signers[6:]]], [], tmp_path, start=pool_folder)
    with pytest.raises(ParaphError, match=r"some forgeries.*validation=I"):
        fit(job)
    fit(replace(job, options={"validation": "i"}))
    assert Weights(tmp_path).options["validation"] == "I"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"fusion": "max"}, "no option 'fusion'.*reference-fusion"),
        ({"fitness": "best"}, "error, auc, tpr"),
        ({"references": "2.5"}, "whole number from 1 to 50"),
        ({"mutation": "nan"}, "number from 0 to 1"),
    ],
)
def test_a_bad_option_is_named(options, message):
    with pytest.raises(ParaphError, match=message):
        read_options(options)


def test_what_cannot_be_honoured_is_refused(pool_folder, inked_signers, tmp_path):
    with pytest.raises(ParaphError, match="SVMs need 3 signers"):
        fit(Job([inked_signers[:4]], [], tmp_path))
    with pytest.raises(ParaphError, match="more than 8 genuine"):
        fit(Job([inked_signers], [], tmp_path, options={"references": "8"}))
    with pytest.raises(ParaphError, match="folds shapes the SVMs"):
        read_options({"folds": "5"}, start=pool_folder)
    with pytest.raises(ParaphError, match="takes no --steps"):
        read_options({}, steps=5)


def test_the_command_trains_a_calibrated_model(cli, generated, tmp_path):
    settings = [f"--set={each}" for each in ("folds=2", "generations=5", "classifier-fusion=majority")]
    done = cli("train", generated, "--method", "graphometric", "--out", "model", *settings)
    assert done.returncode == 0, done.stderr
    verifier = paraph.Verifier(model=tmp_path / "model")
    assert verifier.model.method.over_classifiers == "majority"
    profile = verifier.enroll(sorted(generated.glob("signer-008/genuine/*"))[:5])
    own, other = (verifier.verify(generated / f"signer-00{n}/genuine/08.png", profile) for n in (8, 7))
    assert own.score > other.score
    assert other.decision != "accept"
