import json

import pytest


@pytest.fixture
def folder(references, hand, tmp_path):
    (tmp_path / "references").mkdir()
    for index, image in enumerate(references):
        image.save(tmp_path / "references" / f"{index}.PNG")
    (tmp_path / "references" / "._0.PNG").write_bytes(b"a resource fork")
    (tmp_path / "references" / "notes.txt").write_text("not an image")
    hand.genuine(5).save(tmp_path / "genuine.png")
    hand.simple(0).save(tmp_path / "forged.png")
    (tmp_path / "broken.png").write_bytes(b"\x89PNG")
    return tmp_path


@pytest.mark.parametrize(("image", "status"), [("genuine.png", 0), ("forged.png", 1), ("broken.png", 2)])
def test_the_exit_status_tells_the_decision(cli, folder, image, status):
    done = cli("verify", image, "--reference", "references", "--false-accept", 0.3, "--json", "--report", "why.html")
    answer = json.loads(done.stdout)
    assert (done.returncode, answer["references"], answer["decision"] == "accept") == (status, 5, status == 0)
    assert "<html" in (folder / "why.html").read_text()


def test_a_signer_on_file_gets_the_same_score(cli, folder):
    assert cli("enroll", "00123", "references").returncode == 0
    on_file = json.loads(cli("verify", "genuine.png", "--signer", "00123", "--json", "--report", "why.html").stdout)
    direct = json.loads(cli("verify", "genuine.png", "-r", "references", "--json").stdout)
    assert (on_file["case"], on_file["signer"]) == (1, "00123")
    assert on_file["score"] == pytest.approx(direct["score"], abs=1e-3)
    assert (folder / "why.html").exists()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["genuine.png"], "--reference"),
        (["missing.png", "-r", "references"], "missing.png"),
        (["genuine.png", "-r", "broken.png"], "broken.png cannot be a reference"),
        (["genuine.png", "-r", "references", "--false-accept", "1"], "give 0.01"),
        (["genuine.png", "-r", "references", "--zone", "300,20,10,400"], "shares of the page"),
    ],
)
def test_a_mistake_gets_a_message(cli, folder, arguments, cause):
    done = cli("verify", *arguments)
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr
    assert "Traceback" not in done.stderr
