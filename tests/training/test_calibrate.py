import json

import pytest

import paraph


def levels(model=None):
    return paraph.Verifier(model=model).model.calibration.levels


def test_a_small_sample_keeps_scores_and_cannot_loosen_the_default_rate(cli, generated, verifier, tmp_path):
    stated = json.loads(cli("calibrate", generated / "manifest.csv", "--out", "tuned", "--json").stdout)
    assert (stated["signers"], stated["skilled"]) == (8, 32)
    assert stated["lowest_false_accept"] == pytest.approx(1 - 0.05 ** (1 / 32))
    for before, after in zip(levels(), levels(tmp_path / "tuned"), strict=True):
        assert after.thresholds(paraph.Policy())[1] >= before.thresholds(paraph.Policy())[1]
    assert levels(tmp_path / "tuned") != levels()

    images = sorted((generated / "signer-001" / "genuine").iterdir())
    profile = verifier.enroll(images[:5])
    tuned = paraph.Verifier(model=tmp_path / "tuned").verify(images[5], profile)
    assert tuned.score == verifier.verify(images[5], profile).score
    assert tuned.model != verifier.model.id
    assert "already holds a model" in cli("calibrate", generated / "manifest.csv", "--out", "tuned").stderr


def test_without_forgeries_acceptance_only_tightens(cli, generated, tmp_path):
    rows = [f"{path},{path.parts[-3]},genuine" for path in generated.glob("*/genuine/*.png")]
    (tmp_path / "genuine.csv").write_text("\n".join(["path,signer,kind", *rows]))
    assert "cannot vouch for any false-accept rate" in cli("calibrate", "genuine.csv", "--out", "tuned").stdout
    for before, after in zip(levels(), levels(tmp_path / "tuned"), strict=True):
        assert all(new >= old for old, new in zip(before.accept_at, after.accept_at, strict=True))


def test_a_damaged_model_is_refused(cli, generated, tmp_path):
    cli("calibrate", generated / "manifest.csv", "--out", "tuned")
    (tmp_path / "tuned" / "network.onnx").write_bytes(b"cut short")
    with pytest.raises(paraph.ParaphError, match="damaged"):
        paraph.Verifier(model=tmp_path / "tuned")
