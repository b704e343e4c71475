import csv
import json
import shutil
import zipfile

import pytest
from click.testing import CliRunner

from paraph import Registry
from paraph.cli.app import app


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Run a command in this process, which is quicker, and return what it printed."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PARAPH_REGISTRY", "store.db")

    def invoke(*arguments):
        output = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False).stdout
        return json.loads(output) if "--json" in arguments else output

    return invoke


def test_a_signer_from_enrolment_to_erasure(run, signature):
    assert run("enroll", "00123", signature(1, 1), signature(1, 2)) == "00123: 2 added, 2 in use.\n"
    assert run("enroll", "00123", signature(1, 1).parent, "--json")["added"] == 6
    assert "retired  02.png" in run("signers", "retire", "00123", 2)
    assert run("signers", "list").splitlines()[1].split()[:2] == ["00123", "7"]
    assert "retired" not in run("signers", "restore", "00123", 2)
    assert run("signers", "list", "--json") == [run("signers", "show", "00123", "--json")]
    run("signers", "export", "00123", "--out", "data.zip")
    assert zipfile.is_zipfile("data.zip")
    assert run("signers", "erase", "00123", "--json")["signer"] == "00123"
    assert run("signers", "list", "--json") == []


def test_cases_are_decided_exported_and_purged(run, signature, tmp_path):
    with Registry() as registry:
        registry.enroll("=ann", signature(1, 1))
        registry.verify(signature(1, 2), "=ann", label="007", force_review=True)
        registry.verify(b"junk", "=ann")
    assert "bob: reject  Shaky" in run("cases", "decide", 1, "reject", "--by", "bob", "--note", "Shaky")
    run("cases", "decide", 1, "undo", "--by", "bob")
    run("cases", "decide", 1, "accept", "--by", "bob")
    run("cases", "promote", 1)
    assert len(run("cases", "show", 1, "--json")["reviews"]) == 4
    assert [case["id"] for case in run("cases", "list", "--status", "waiting", "--json")] == [2]
    assert "=ann  (007)" in run("cases", "list", "--since", "2020-01-01", "--id", "007")
    run("cases", "export", "--out", "log.csv")
    first, second = csv.DictReader((tmp_path / "log.csv").read_text("utf-8-sig").splitlines())
    assert [first[name] for name in ("id", "signer", "outcome", "reviewer")] == ["007", "'=ann", "accept", "bob"]
    assert (second["decision"], second["score"], second["outcome"]) == ("unusable", "", "")
    assert run("cases", "purge", "--older-than", 0, "--json") == {"purged": 1}


def test_many_signers_come_from_a_csv_file(run, signature, tmp_path):
    shutil.copy(signature(1, 1), tmp_path / "a.png")
    (tmp_path / "refs.csv").write_text(f"Signer;Image;Page\n007;a.png;1\n7;{signature(2, 1)}\n007;{signature(1, 2)}\n")
    assert run("enroll", "--from", "refs.csv", "--json") == {"signers": 2, "added": 3, "refused": {}}
    assert run("enroll", "--from", "refs.csv", "--json")["added"] == 0


def test_a_bad_signer_in_a_folder_does_not_stop_the_rest(cli, signature, tmp_path):
    for name in ("ann", "bob", "cy"):
        (tmp_path / "refs" / name).mkdir(parents=True)
        shutil.copy(signature(1, 1), tmp_path / "refs" / name / "1.PNG")
    for litter in ("ann/Thumbs.db", "ann/._1.png", "bob/2.png"):
        (tmp_path / "refs" / litter).write_text("junk")
    done = cli("enroll", "--from", "refs", "--registry", "store.db")
    assert done.returncode == 2
    assert "Refused 'bob': 2.png cannot be a reference" in done.stderr
    with Registry(tmp_path / "store.db") as registry:
        assert [each.id for each in registry.signers.list().items] == ["ann", "cy"]


def test_a_mistyped_path_makes_no_store(cli, tmp_path):
    done = cli("signers", "list", "--registry", "typo.db")
    assert (done.returncode, done.stdout) == (2, "")
    assert "no registry at" in done.stderr
    assert not list(tmp_path.iterdir())
