import csv
import json
import shutil
import sys
import zipfile

import pytest
from click.testing import CliRunner

from paraph import ParaphError, Registry
from paraph.cli.app import app, main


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
    assert "8 references and 0 cases" in run("signers", "erase", "00123", "--dry-run")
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


def test_the_rules_of_review_bind_the_command_line(run, signature, tmp_path):
    with Registry(tmp_path / "store.db") as registry:
        registry.enroll("ann", signature(1, 1))
        registry.verify(b"junk", "ann", label="Ballot 7")
    assert "reject a case: 2, of different groups" in run("cases", "rules", "--rejections", 2, "--distinct-groups")
    assert run("cases", "rules", "--order", "largest", "--json")["rejections"] == 2
    for name, reason, status in ("a", "unreadable_image", "escalated"), ("b", "other", "closed"):
        run("tokens", "create", name, "--role", "reviewer", "--group", f"party {name}")
        assert run("cases", "decide", 1, "reject", "--by", name, "--reason", reason, "--json")["status"] == status
    run("cases", "export", "--find", "ballot", "--outcome", "reject", "--out", "out.csv")
    assert "unreadable_image|other" in (tmp_path / "out.csv").read_text()


def test_accounts_are_imported_banded_cleared_and_ended(run, signature, tmp_path):
    (tmp_path / "m.csv").write_text("Account;Signers;Needed;Above;Until\n01;ann|bob;1\n01;ann|bob;2;1.000;01/02/2090\n")
    assert run("accounts", "import", "m.csv", "--decimal-mark", ",", "--date-order", "dmy", "--json")["accounts"] == 1
    assert "1 of ann, bob; 2 of ann, bob above 1,000.00 until 2090-02-01" in run("accounts", "list")
    assert run("accounts", "bands", "500=review", "100=40%") == "Above 100.00: false accept 0.4\nAbove 500.00: review\n"
    run("enroll", "ann", *(signature(1, each) for each in (1, 2, 3)))
    (tmp_path / "day.csv").write_text(f"id,account,amount,image,payee\n1,01,600,{signature(1, 4)},Acme\n")
    run("batch", "day.csv", "--out", "results.csv", "--workers", 0, "--false-accept", 0.5)
    run("cases", "decide", 1, "accept", "--by", "eve")
    assert "1 were decided before" in run(
        "batch", "day.csv", "--out", "results.csv", "--workers", 0, "--false-accept", 0.3
    )
    assert run("cases", "list").splitlines()[1].split()[-5:] == ["accept", "eve", "account", "01", "(1)"]
    assert "rescored. It was review (large_amount)" in run("cases", "show", 1)
    run("cases", "export", "--batch", "day.csv", "--out", "outcomes.csv")
    (row,) = csv.DictReader((tmp_path / "outcomes.csv").read_text().splitlines())
    assert [row[name] for name in ("outcome", "amount", "signed_by", "payee")] == ["accept", "600.00", "ann", "Acme"]
    assert run("accounts", "end", "01", "--by", "eve").count("withdrawn 2") == 2
    assert run("accounts", "show", "01", "--json")["rules"] == run("accounts", "bands", "--clear", "--json") == []


def test_many_signers_come_from_a_csv_file(run, signature, tmp_path):
    shutil.copy(signature(1, 1), tmp_path / "a.png")
    (tmp_path / "refs.csv").write_text(f"Signer;Image;Page\n007;a.png;1\n7;{signature(2, 1)}\n007;{signature(1, 2)}\n")
    assert run("enroll", "--from", "refs.csv", "--json") == {"signers": 2, "added": 3, "refused": {}}
    assert run("enroll", "--from", "refs.csv", "--json")["added"] == 0


def test_a_pasted_id_and_a_percentage_mean_what_they_show(run, signature):
    run("enroll", "\u200eAnn\u00a0Lee\u200b", signature(1, 1))
    answer = run("verify", signature(1, 2), "--signer", "Ann Lee", "--false-accept", "5%", "--json")
    assert (answer["signer"], answer["policy"]["false_accept"]) == ("Ann Lee", 0.05)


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


def test_an_import_that_is_shared_among_workers_names_each_refusal(cli, signature, tmp_path):
    rows = [f"{number},{signature(1 + number % 8, 1)}\n" for number in range(20)]
    (tmp_path / "refs.csv").write_text("".join(["signer,image\n", *rows, "7,gone.png\n"]))
    summary = json.loads(cli("enroll", "--from", "refs.csv", "--registry", "store.db", "--json").stdout)
    assert (summary["signers"], summary["added"], list(summary["refused"])) == (19, 19, ["7"])
    assert "gone.png" in summary["refused"]["7"]


def test_a_slip_is_named_and_changes_nothing(run, signature):
    run("enroll", "ann", signature(1, 1))
    slips = {
        "The ID comes first": ("enroll", signature(1, 1), signature(1, 2)),
        "End its name with .html": ("verify", signature(1, 2), "--signer", "ann", "--report", "store.db"),
        "before each reference": ("verify", signature(1, 2), "-r", signature(1, 3), signature(1, 4)),
        "could replace a scan": ("signers", "export", "ann", "--out", "scan.PNG"),
        "names the year 1": ("cases", "list", "--since", "0001-01-01"),
        "has no batch": ("cases", "export", "--batch", "typo.csv", "--out", "outcomes.csv"),
        "would replace the batch": ("cases", "export", "--batch", "today.csv", "--out", "today.csv"),
        "the registry itself": ("cases", "export", "--out", "store.db-wal"),
    }
    for cause, arguments in slips.items():
        with pytest.raises(ParaphError, match=cause):
            run(*arguments)
    assert (len(run("signers", "list", "--json")), run("cases", "list", "--json")) == (1, [])


def test_a_fault_in_paraph_does_not_exit_as_a_rejection_would(signature, monkeypatch, capsys):
    monkeypatch.setattr("paraph.verifier.Verifier.verify", lambda *_, **__: 1 / 0)
    monkeypatch.setattr(sys, "argv", ["paraph", "verify", str(signature(1, 2)), "-r", str(signature(1, 1))])
    with pytest.raises(SystemExit, match="2"):
        main()
    assert "ZeroDivisionError" in capsys.readouterr().err


def test_a_mistyped_path_makes_no_store(cli, tmp_path):
    done = cli("signers", "list", "--registry", "typo.db")
    assert (done.returncode, done.stdout) == (2, "")
    assert "no registry at" in done.stderr
    assert not list(tmp_path.iterdir())
