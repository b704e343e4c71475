"""The protocol, the claims and the report."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from paraph.errors import ParaphError
from paraph.evaluation.corpus import Kind, Sample, read_corpus
from paraph.experiments.bertolini import reproduce
from paraph.experiments.bertolini.claims import compare
from paraph.experiments.bertolini.outcome import Outcome, error_rates, judge, overall_error
from paraph.experiments.bertolini.protocol import QUICK, Protocol, split_corpus
from paraph.methods.graphometric.fusion import Fusion
from paraph.training.graphometric.trials import GENUINE, RANDOM, SKILLED, Trials


def outcome(wrong, asked):
    return Outcome(None, 0, np.array(wrong), np.array(asked), None, None)


def trials(**scores):
    kinds = {"genuine": GENUINE, "skilled": SKILLED, "random": RANDOM}
    kind = np.array([kinds[name] for name, values in scores.items() for _ in values], np.uint8)
    return Trials(np.concatenate(list(scores.values()), dtype=np.float32)[None], kind, np.zeros(len(kind), int))


@pytest.fixture(scope="module")
def report(generated, tmp_path_factory):
    return reproduce([generated], tmp_path_factory.mktemp("bertolini"), seed=3, quick=True)


def test_overall_error_is_the_mean_of_the_rates_present():
    assert overall_error([outcome([[2716, 948, 332, 480]], [[10_000] * 4])]) == pytest.approx(11.19)
    assert overall_error([outcome([[1, 2, 0, 0]], [[10, 10, 5, 0]])]) == pytest.approx(10)


def test_the_threshold_comes_from_validation_though_the_test_has_a_better_one():
    validation, test = trials(genuine=[0.75], random=[0.25]), trials(genuine=[0.9, 0.8], skilled=[0.6, 0.4], random=[0])
    judged = judge(np.array([True]), Fusion.SUM, validation, test, signers=1)
    assert judged.threshold == 0.5
    np.testing.assert_array_equal(error_rates([judged]), [0, 50, 0, np.nan])


@pytest.mark.parametrize(("wrong", "holds"), [([1] * 12, True), ([0, 3] * 6, False), ([3] * 12, False)])
def test_a_claim_holds_only_beyond_chance(wrong, holds):
    asked = np.full((12, 4), 10)
    claimed, other = outcome(np.outer(wrong, [1] * 4), asked), outcome(np.full((12, 4), 2), asked)
    assert compare("It is better", ("it", [claimed]), ("that", [other]), np.random.default_rng(0)).holds is holds


def test_the_parts_share_no_signer_and_unusable_images_are_counted(generated, tmp_path):
    samples = read_corpus(generated)
    (tmp_path / "torn.png").write_bytes(b"no image")
    torn = [replace(each, path=tmp_path / "torn.png") for each in samples if each.kind == "simple"]
    split = split_corpus([each for each in samples if each.kind == "genuine"] + torn, QUICK, np.random.default_rng(0))
    parts = split.training, split.validation, split.test
    assert [len(part) for part in parts] == [3, 2, 3]
    assert len({signer.words for part in parts for signer in part}) == 8
    assert split.unusable == 5 * 2


@pytest.mark.parametrize(
    ("signers", "genuine", "forged", "message"),
    [
        (55, 24, 55, r"needs 100 signers.*has 55.*--quick"),
        (100, 24, 31, r"forgeries of 60 signers.*for 31"),
        (100, 12, 100, r"16 or more genuine"),
    ],
)
def test_a_small_corpus_is_told_what_it_lacks_before_any_image_is_read(signers, genuine, forged, message):
    samples = [
        Sample(Path(f"{signer}-{number}.png"), str(signer), kind, str(signer))
        for signer in range(signers)
        for number, kind in enumerate([Kind.GENUINE] * genuine + [Kind.SKILLED] * (signer < forged))
    ]
    with pytest.raises(ParaphError, match=message):
        split_corpus(samples, Protocol(), np.random.default_rng(0))


def test_the_report_has_every_table_and_figure(report):
    page, results = report.read_text(), json.loads(report.with_name("results.json").read_text())
    for label in "Table 1", "Table 2", "Table 3", "Figure 9", "Figure 10", "Figure 12c", "Figure 13c":
        assert label in page
    tables = results["tables"]
    assert {path.stem for path in report.parent.glob("*.csv")} == {f"results-{name}" for name in tables}
    assert [len(tables[name]) for name in ("table-1", "table-2", "figure-9", "claims")] == [8, 6, 128, 6]
    assert results["facts"]["Searches"] == 2 * 3 * 2 * 2

    rates = ("Genuine rejected", "Skilled accepted", "Random accepted", "Simple accepted")
    for row in tables["table-2"] + tables["table-3"]:
        assert row["Overall"] == pytest.approx(np.mean([row[rate] for rate in rates]), abs=1e-4)
        assert row["Overall"] < 35
    assert {"curvature" in row["Members"] for row in tables["searches"] if row["Pool"] != "whole"} == {False}


def test_the_command_repeats_the_result_from_the_seed(report, cli, generated, tmp_path):
    done = cli("reproduce", "bertolini", generated, "--quick", "--seed", 3, "--out", "again")
    assert done.returncode == 0, done.stderr
    assert (tmp_path / "again/results.json").read_text() == report.with_name("results.json").read_text()
