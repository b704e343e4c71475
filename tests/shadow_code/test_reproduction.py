import csv
import json

import numpy as np
import pytest

from paraph.errors import ParaphError
from paraph.experiments.sabourin import reproduce
from paraph.experiments.sabourin.claims import judge_claims
from paraph.experiments.sabourin.sections import FEATURED
from paraph.experiments.sabourin.votes import Rate, Votes, collect_votes
from paraph.experiments.sabourin.writers import Writers
from paraph.methods.shadow_code.masks import NAMES
from paraph.synthesis import write_corpus


@pytest.fixture(scope="module")
def manifest(tmp_path_factory):
    return write_corpus(tmp_path_factory.mktemp("writers"), signers=6, genuine=12, skilled=0, simple=0)


@pytest.fixture(scope="module")
def report(manifest, tmp_path_factory):
    return reproduce([manifest], tmp_path_factory.mktemp("results"), seed=1, quick=True)


def tables_of(folder):
    return json.loads((folder / "results.json").read_text())["tables"]


def writers_at(learning, test):
    """Each signature's code is one level, plus a little noise to break ties."""
    rng = np.random.default_rng(0)
    halves = [np.array(half)[:, None, None] + rng.normal(0, 1e-3, (len(half), 6, 996)) for half in (learning, test)]
    return Writers([], *(half.astype(np.float32) for half in halves), 0)


def test_rates_are_shares_of_each_class_and_the_classes_weigh_alike():
    genuine, forged = np.ones((15, 2, 4), bool), np.zeros((15, 2, 10), bool)
    genuine[:, 0, 0] = False  # one of four is refused, in the first repeat only
    forged[:9, :, 0] = True  # one of ten passes by nine votes to six
    votes = Votes(genuine, forged)

    majority, strict = votes.outcome(), votes.outcome(alpha=13 / 15)
    assert majority.false_reject.mean == 12.5
    assert majority.false_reject.deviation == pytest.approx(25 / 2**0.5)
    assert (majority.false_accept, majority.rejection) == (Rate(10, 0), Rate(0, 0))
    assert majority.error.mean == pytest.approx(11.25)
    assert (strict.false_accept, strict.rejection) == (Rate(0, 0), Rate(5, 0))
    assert votes.ranking() == "jklmnoabcdefghi"


def test_writers_who_are_far_apart_are_never_confused_and_test_no_claim():
    results = collect_votes(writers_at([0, 0.5, 1], [0, 0.5, 1]), 2, np.random.default_rng(0))
    assert len(results) == 5 + 6
    for votes in results.values():
        assert (votes.genuine.shape, votes.forged.shape) == ((15, 2, 3 * 6), (15, 2, 3 * 2 * 5))
        assert votes.genuine.all()
        assert not votes.forged.any()
    assert {claim.holds for claim in judge_claims(results)} == {None}


def test_nothing_is_learned_from_the_test_half():
    """Two of four writers swap hands between the halves, so each is refused and passes for the other."""
    results = collect_votes(writers_at([0, 0.3, 0.6, 0.9], [0.3, 0, 0.6, 0.9]), 2, np.random.default_rng(0))
    for votes in results.values():
        assert votes.outcome().false_reject.mean == pytest.approx(100 * 2 / 4)
        assert votes.outcome().false_accept.mean == pytest.approx(100 * 2 / 12)


def test_claims_can_fail():
    genuine = np.ones((15, 2, 4), bool)
    genuine[3:, :, 0] = False  # only the coarse masks a, b and c get this one right
    claims = judge_claims(dict.fromkeys(FEATURED.values(), Votes(genuine, np.zeros((15, 2, 4), bool))))
    assert {claim.holds for claim in claims} == {False}


def test_the_report_has_every_figure_and_each_csv_matches_the_json(report):
    page = report.read_text()
    assert page.count("<svg") == 8
    assert all(f"Figure {number}." in page for number in range(3, 11))
    for name, records in tables_of(report.parent).items():
        with report.with_name(f"results-{name}.csv").open(newline="", encoding="utf-8") as file:
            assert list(csv.DictReader(file)) == [{key: str(value) for key, value in each.items()} for each in records]


def test_the_experiments_agree_where_they_meet(report):
    tables = tables_of(report.parent)
    one = {row["masks"]: row for row in tables["experiment-1"] if (*row.values(),)[:2] == ("minimum-distance", 6)}
    two, three = ([row for row in tables[f"experiment-{n}"] if row["classifier"] != "1NN"] for n in (2, 3))
    assert [len(row["masks"]) for row in two] == [3, 5, 7, 9, 11, 13, 15] * 2
    assert (
        two[6]["total error %"] == two[13]["total error %"] == three[0]["total error %"] == one[NAMES]["total error %"]
    )

    ranked = [one[name]["total error %"] for name in two[13]["masks"]]
    assert ranked == sorted(ranked)
    assert two[6]["masks"] == two[13]["masks"][::-1]
    for letter in "abc":
        curve = [row for row in three if row["curve"].startswith(letter)]
        assert (np.diff([row["total error %"] for row in curve]) <= 0).all()
        assert (np.diff([row["rejection %"] for row in curve]) >= 0).all()
        assert curve[-1]["rejection %"] == three[-1]["rejection %"] > 0


def test_the_command_repeats_a_seeded_run_and_keeps_earlier_results(cli, manifest, report, tmp_path):
    command = "reproduce", "sabourin", manifest.parent, "--quick", "--out", "results"
    done = cli(*command, "--seed", 1)
    assert done.returncode == 0, done.stderr
    again = cli(*command, "--seed", 2)
    assert again.returncode == 2
    assert "already holds report.html" in again.stderr
    assert tables_of(tmp_path / "results") == tables_of(report.parent)


def test_a_small_corpus_is_told_what_it_lacks(manifest, tmp_path):
    with pytest.raises(ParaphError, match=r"20 writers with 24 or more .* 6 writers in all, with up to 12 .* --quick"):
        reproduce([manifest], tmp_path)


def test_unusable_images_can_leave_a_corpus_too_small(manifest, tmp_path):
    manifest.with_name("broken.png").write_bytes(b"no image")
    damaged = manifest.with_name("damaged.csv")
    damaged.write_text(manifest.read_text().replace("signer-003/genuine/01.png", "broken.png"))
    with pytest.raises(ParaphError, match="has 5, since 1 of its images"):
        reproduce([damaged], tmp_path, quick=True)


def test_real_signatures_are_told_from_random_forgeries(corpora, tmp_path):
    reproduce([corpora / "bengali-train.csv"], tmp_path, quick=True)
    errors = {row["masks"]: row["total error %"] for row in tables_of(tmp_path)["experiment-1"][:16]}
    assert errors[NAMES] < 1 < errors["a"]
