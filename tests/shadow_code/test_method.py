from dataclasses import replace

import numpy as np
import pytest

import paraph
from paraph.errors import ParaphError
from paraph.methods.shadow_code import load
from paraph.methods.shadow_code.masks import STARTS
from paraph.methods.shadow_code.method import Cohort, ShadowCode
from paraph.methods.shadow_code.settings import Settings
from paraph.model import SHIPPED
from paraph.synthesis import Hand, write_corpus
from paraph.training.job import Job
from paraph.training.shadow_code import fit, read_options

SHIPPED_MODEL = SHIPPED / "shadow-code"


@pytest.fixture(scope="module")
def shadow():
    return paraph.Verifier("shadow-code")


def flat(level):
    return {"code": np.full(996, level, np.float32)}


def cohort_at(*levels):
    return Cohort(np.stack([flat(level)["code"] for level in levels]), np.arange(len(levels), dtype=np.int32))


@pytest.mark.parametrize("references", [1, 5])
def test_the_shipped_model_ranks_the_signer_above_strangers(shadow, references):
    hand = Hand(0)
    profile = shadow.enroll([hand.genuine(index) for index in range(references)])
    own = [shadow.verify(hand.genuine(index), profile).score for index in range(5, 10)]
    strangers = [shadow.verify(Hand(seed).genuine(0), profile) for seed in range(1, 6)]
    assert np.median(own) > max(result.score for result in strangers)
    assert all(result.decision != "accept" for result in strangers)


@pytest.mark.parametrize("classifier", ["knn", "minimum-distance"])
def test_a_cohort_that_holds_the_signer_does_not_count_against_them(classifier):
    method = ShadowCode(Settings(classifier), cohort_at(0.15, 0.8, 0.9))
    enrolled = method.enroll([flat(0.1), flat(0.2)])
    assert method.compare(flat(0.15), enrolled).similarity > 0 > method.compare(flat(0.7), enrolled).similarity


@pytest.mark.parametrize("classifier", ["knn", "minimum-distance"])
def test_alpha_and_the_choice_of_masks_decide_when_the_vote_abstains(classifier):
    questioned = flat(0.15)
    questioned["code"][: STARTS[3]] = 0.8  # masks a, b and c see a stranger

    def compare(**settings):
        method = ShadowCode(Settings(classifier, **settings), cohort_at(0.7, 0.8, 0.9))
        return method.compare(questioned, method.enroll([flat(0.1), flat(0.2)]))

    assert not compare(alpha=12 / 15).abstains
    assert compare(alpha=13 / 15).abstains
    assert compare(masks="ao", alpha=0.5).abstains
    assert not compare(masks="jno", alpha=1).abstains
    assert compare(masks="jno").similarity > 0 > compare(masks="abo").similarity


def test_k_changes_the_vote():
    def similarity(k):
        method = ShadowCode(Settings("knn", k), cohort_at(0.3, 0.6, 0.65))
        return method.compare(flat(0.5), method.enroll([flat(0.1), flat(0.2), flat(0.45)])).similarity

    assert similarity(1) > 0 > similarity(3)


def test_a_split_vote_goes_to_review_with_its_reason():
    verifier = paraph.Verifier("shadow-code", policy=paraph.Policy(false_reject=0.3))
    profile = verifier.enroll([Hand(2).genuine(index) for index in range(5)])
    results = [verifier.verify(Hand(2).skilled(index), profile) for index in range(12)]
    split = [result for result in results if "classifiers_disagree" in [reason.code for reason in result.reasons]]
    assert split
    assert {result.decision for result in split} == {"review"}


def test_options_are_read_as_users_type_them():
    options = {"Classifier ": " kNN", "K": "3", "masks": "O, n,j,o", "alpha": "2/3"}
    assert read_options(options).settings == Settings("knn", 3, "jno", 2 / 3)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"colour": "red"}, "no option 'colour'"),
        ({"classifier": "svm"}, "knn or minimum-distance"),
        ({"classifier": "knn", "k": "2"}, "odd number"),
        ({"classifier": "knn", "k": "-1"}, "odd number"),
        ({"k": "3"}, "classifier=knn"),
        ({"masks": "xyz"}, "from a to o"),
        ({"masks": ""}, "from a to o"),
        ({"alpha": "0.4"}, "from 0.5 to 1"),
        ({"alpha": "nan"}, "from 0.5 to 1"),
        ({"alpha": "1/0"}, "from 0.5 to 1"),
        ({"cohort": ""}, "cohort is empty"),
        ({"cohort": "nowhere"}, "There is no nowhere"),
    ],
)
def test_a_bad_option_is_named(options, message):
    with pytest.raises(ParaphError, match=message):
        read_options(options)


def test_a_cohort_of_one_signer_is_refused(tmp_path):
    manifest = write_corpus(tmp_path, signers=1, genuine=2, skilled=0, simple=0)
    with pytest.raises(ParaphError, match=r"2 to 1000 signers.*has 1\. List more"):
        read_options({"cohort": str(manifest)})


def test_a_cohort_left_short_by_unusable_images_is_refused(tmp_path):
    manifest = write_corpus(tmp_path, signers=2, genuine=1, skilled=0, simple=0)
    (tmp_path / "signer-002/genuine/01.png").write_bytes(b"")
    with pytest.raises(ParaphError, match=r"signer-002.*no readable signature"):
        fit(Job([], [], tmp_path, options={"cohort": str(manifest)}))


def test_fine_tuning_keeps_what_it_is_not_told_to_change(tmp_path):
    fit(Job([], [], tmp_path, start=SHIPPED_MODEL, options={"alpha": "1"}))
    shipped, tuned = load(SHIPPED_MODEL), load(tmp_path)
    assert tuned.settings == replace(shipped.settings, alpha=1)
    assert np.array_equal(tuned.cohort.codes, shipped.cohort.codes)


def test_the_shipped_cohort_is_the_generated_one(tmp_path):
    fit(Job([], [], tmp_path))
    assert np.abs(load(tmp_path).cohort.codes - load(SHIPPED_MODEL).cohort.codes).mean() < 0.02


def test_a_user_trains_and_verifies_with_their_own_options_and_cohort(cli, generated, tmp_path):
    options = ["classifier=knn", "k=3", "masks=j,n,o", "alpha=1", f"cohort={generated}"]
    done = cli("train", generated, "--method", "shadow-code", "--out", "model", *(f"--set={each}" for each in options))
    assert done.returncode == 0, done.stderr
    verifier = paraph.Verifier(model=tmp_path / "model")
    assert verifier.model.method.settings == Settings("knn", 3, "jno", 1)
    assert verifier.model.method.cohort.codes.shape == (8 * 5, 996)

    own, other = (sorted((generated / name / "genuine").iterdir()) for name in ("signer-001", "signer-002"))
    profile = verifier.enroll(own[:5])
    assert verifier.verify(own[5], profile).score > verifier.verify(other[5], profile).score
