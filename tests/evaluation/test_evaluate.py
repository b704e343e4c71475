import csv
import json
import shutil
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

import paraph
from paraph.decision.result import Decision
from paraph.evaluation import metrics
from paraph.evaluation.corpus import Kind, read_corpus
from paraph.evaluation.protocol import Protocol, Trial
from paraph.evaluation.study import evaluate
from paraph.evaluation.summary import Estimate, separation
from paraph.model import image_digest, seal_model

QUICK = Protocol(references=3, draws=2)


@pytest.fixture(scope="module")
def samples(generated):
    return [sample for sample in read_corpus(generated) if sample.signer <= "signer-003"]


@pytest.fixture(scope="module")
def evaluation(samples, verifier):
    return evaluate(samples, verifier, QUICK)


def test_questions_everything_but_the_references(evaluation):
    counts = {kind: outcome.trials for kind, outcome in evaluation.decisions.items()}
    assert counts == {"genuine": 6 * 5, "skilled": 6 * 4, "simple": 6 * 2, "random": 6 * 10}
    for trial in evaluation.trials:
        assert trial.path not in trial.references
        assert (trial.signer in trial.path.parts) == (trial.kind != "random")
    assert not (evaluation.audit.duplicates or evaluation.audit.unusable or evaluation.skipped)


def test_a_trial_is_what_verify_answers(evaluation, verifier):
    for trial in evaluation.trials[::50]:
        result = verifier.verify(trial.path, verifier.enroll(trial.references))
        assert (result.score, result.decision) == (pytest.approx(trial.score), trial.decision)


def test_the_seed_decides_the_result_and_the_order_of_rows_does_not(evaluation, samples, verifier):
    assert evaluate(samples[::-1], verifier, QUICK).to_json() == evaluation.to_json()
    other = evaluate(samples, verifier, replace(QUICK, seed=1))
    assert other.trials[0].references != evaluation.trials[0].references


def test_global_and_per_signer_errors_differ_when_signers_score_at_different_heights(tmp_path):
    scores = {("a", "genuine"): 1, ("a", "skilled"): 0, ("b", "genuine"): 3, ("b", "skilled"): 2}
    trials = [Trial(who, 1, kind, tmp_path, score, Decision.REVIEW, (), ()) for (who, kind), score in scores.items()]
    found = separation(trials, "skilled", [0.01, 0.5], seed=0)
    assert (found.equal_error_global.value, found.equal_error_per_signer.value) == (0.5, 0)
    assert found.genuine_accepted_at[0.01] is None
    assert found.genuine_accepted_at[0.5].value == 1


def test_signers_who_write_the_same_name_are_not_each_others_random_forgeries(samples, verifier):
    namesakes = [replace(sample, name="Lee") for sample in samples if sample.signer != "signer-003"]
    assert "random" not in evaluate(namesakes, verifier, Protocol(3, 1)).forgeries


def test_flags_duplicates_unusable_images_and_thin_signers(samples, verifier, tmp_path):
    own = next(sample for sample in samples if sample.kind is Kind.GENUINE)
    shutil.copy(own.path, tmp_path / "same.png")
    image = Image.open(own.path)
    image.resize((image.width * 9 // 10, image.height * 9 // 10)).save(tmp_path / "resaved.jpg")
    (tmp_path / "broken.png").write_bytes(b"not an image")
    added = [replace(own, path=tmp_path / name) for name in ("same.png", "broken.png")]
    added.append(replace(own, path=tmp_path / "resaved.jpg", signer="thin"))

    found = evaluate(samples + added, verifier, QUICK)

    duplicates = found.audit.duplicates
    assert {(each.identical, each.same_label) for each in duplicates} == {(True, True), (False, False)}
    assert {p.name for each in duplicates for p in (each.path, each.original)} == {"01.png", "same.png", "resaved.jpg"}
    assert [each.path.name for each in found.audit.unusable] == ["broken.png"]
    assert found.skipped == ("thin",)
    genuine = found.decisions["genuine"]
    assert genuine.trials == 6 * 5 + 2, "the copy counts once, and the broken file is questioned in each draw"
    assert genuine.unusable.value == pytest.approx(2 / 32)


def test_flags_signers_that_the_model_has_seen(samples, verifier, tmp_path):
    shutil.copytree(verifier.model.folder, tmp_path / "model")
    seal_model(tmp_path / "model", "strokes", verifier.model.calibration, [image_digest(samples[-1].path)], {})
    found = evaluate(samples, paraph.Verifier(model=tmp_path / "model"), Protocol(1, 1))
    assert found.audit.trained_on == ("signer-003",)
    assert "signer-003" in found.warnings[0]


@pytest.mark.parametrize(("low", "warned"), [(0.02, True), (0.005, False), (None, False)])
def test_warns_when_more_forgeries_pass_than_the_policy_allows(evaluation, low, warned):
    skilled = replace(evaluation.decisions["skilled"], accept=Estimate(0.05, low, 0.08))
    notes = replace(evaluation, decisions={"skilled": skilled}).warnings
    assert any(note.startswith("5.0% of skilled") and "paraph calibrate" in note for note in notes) == warned


def test_one_signer_gives_figures_without_intervals(samples, verifier):
    alone = [sample for sample in samples if sample.signer == "signer-001"]
    assert evaluate(alone, verifier, Protocol(3, 1)).forgeries["skilled"].auc.low is None
    with pytest.raises(paraph.ParaphError, match="Add forgeries"):
        evaluate([sample for sample in alone if sample.kind is Kind.GENUINE], verifier, Protocol(3, 1))


def test_too_many_references_says_how_many_would_do(samples, verifier):
    with pytest.raises(paraph.ParaphError, match="--references 7"):
        evaluate(samples, verifier, Protocol(references=8))


def test_the_command_writes_scores_that_give_its_figures(cli, generated, tmp_path):
    for signer, name in ("signer-001", "=1+1"), ("signer-002", "<b>ben"):
        shutil.copytree(generated / signer, tmp_path / "corpus" / name)
    (tmp_path / "corpus/<b>ben/skilled/torn.png").touch()

    done = cli("evaluate", "corpus", "--out", "out", "--json", "--references", 2, "--draws", 1, "--false-reject", 0)

    summary, out = json.loads(done.stdout), tmp_path / "out"
    assert summary == json.loads((out / "summary.json").read_text())
    rows = list(csv.DictReader((out / "scores.csv").read_text().splitlines()))
    assert {row["signer"] for row in rows} == {"'=1+1", "<b>ben"}
    assert "reject" not in {row["decision"] for row in rows}
    scores = [[float(row["score"] or -np.inf) for row in rows if row["kind"] == k] for k in ("genuine", "skilled")]
    assert summary["forgeries"]["skilled"]["cllr"]["value"] == pytest.approx(metrics.cllr(*scores))
    page = (out / "report.html").read_text()
    assert all((out / f"{name}.svg").read_text() in page for name in ("det", "roc", "scores"))
    assert "&lt;b&gt;ben/skilled/torn.png" in page


def test_the_command_names_the_two_equal_errors_apart(cli, generated, tmp_path):
    shutil.copytree(generated / "signer-001", tmp_path / "corpus/ada")
    done = cli("evaluate", "corpus", "--draws", 1)
    assert done.returncode == 0
    assert "Equal error, global" in done.stdout
    assert "Equal error, per signer" in done.stdout
