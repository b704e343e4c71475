import base64
import json
import os
import subprocess
import sys

import pytest
from verifier.papers import LEFT, RIGHT, signed_contract

import paraph
from paraph.synthesis import Hand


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


def test_references_take_a_page_and_zone(cli, folder, hand):
    signed_contract(hand.genuine(0), Hand(0).genuine(0)).save(folder / "first.png", compress_level=1)
    signed_contract(Hand(0).genuine(1), hand.genuine(1)).save(folder / "second.png", compress_level=1)
    question = "verify", "genuine.png", "-r", "first.png", "-r", "second.png", "--false-accept", 0.1
    refused = cli(*question)
    assert refused.returncode == 2
    assert "different people" in refused.stderr and "--reference-zone" in refused.stderr
    zones = [part for zone in (LEFT, RIGHT) for part in ("--reference-zone", ",".join(map(str, zone)))]
    answer = json.loads(cli(*question, *zones, "--reference-page", 1, "--json").stdout)
    assert (answer["decision"], answer["references"], answer["warnings"]) == ("accept", 2, [])


def test_a_form_is_checked_without_a_registry(cli, folder, hand):
    signed_contract(hand.genuine(5)).save(folder / "lease.png", compress_level=1)
    rows = f'field,page,zone,signer,required\ntenant,1,"{LEFT}",{{}},\nwitness,1,"{RIGHT}",,no\n'
    for signer, references in ("", []), ("ann", ["-r", "references"]):
        (folder / "form.csv").write_text(rows.format(signer))
        done = cli("verify", "lease.png", "--form", "form.csv", *references, "--false-accept", 0.1, "--json")
        tenant, witness = json.loads(done.stdout)["fields"]
        assert (done.returncode, tenant["name"], tenant["state"], witness["state"]) == (
            0,
            "tenant",
            "signed",
            "unsigned",
        )
        assert (tenant["score"] is not None) == bool(signer)
    assert not (folder / "paraph.db").exists()


def test_a_name_that_the_output_cannot_encode_is_escaped(cli, folder):
    assert cli("enroll", "Łukasz", "references").returncode == 0
    done = cli("verify", "genuine.png", "--signer", "Łukasz", "--false-accept", 0.3, PYTHONIOENCODING="cp1252")
    assert (done.returncode, done.stderr) == (0, "")
    assert "\\u0141ukasz" in done.stdout


@pytest.mark.parametrize("arguments", [["--help"], ["verify", "genuine.png", "-r", "references"]])
def test_a_closed_pipe_is_not_taken_for_an_answer(folder, arguments):
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer) as output:
        command = [sys.executable, "-m", "paraph", *arguments]
        done = subprocess.run(command, stdout=output, stderr=subprocess.PIPE, cwd=folder)
    assert (done.returncode, done.stderr) == (141, b"")


def test_an_account_and_a_form_take_their_signers_from_the_registry(cli, folder, hand):
    with paraph.Registry(folder / "paraph.db") as registry:
        for name, writer in ("ann", hand), ("bob", Hand(0)):
            registry.enroll(name, [writer.genuine(index) for index in range(5)])
        (folder / "mandates.csv").write_text("account,signers,needed,above\n7,ann|bob,1,\n7,ann|bob,2,100\n")
        registry.accounts.import_table(folder / "mandates.csv")
    lax = "--false-accept", 0.2, "--json"
    alone = json.loads(cli("verify", "genuine.png", "--account", 7, "--amount", "100.01", *lax).stdout)
    assert alone["decision"] != "accept" and alone["signed_by"] == ["ann"]
    signed_contract(hand.genuine(6), Hand(0).genuine(6)).save(folder / "lease.png", compress_level=1)
    (folder / "form.csv").write_text(f'field,page,zone,signer\ntenant,1,"{LEFT}",ann\nlandlord,1,"{RIGHT}",bob\n')
    both = json.loads(cli("verify", "lease.png", "--form", "form.csv", "--report", "why.html", *lax).stdout)
    assert (both["decision"], both["case"], len(both["fields"])) == ("accept", 2, 2)
    assert "Field landlord, against bob" in (folder / "why.html").read_text()


def test_a_signature_given_as_text_is_not_echoed(cli, folder):
    text = base64.b64encode((folder / "genuine.png").read_bytes()[:3000]).decode()
    for arguments in [text, "-r", "references"], ["genuine.png", "-r", text], ["genuine.png", text, "-r", "references"]:
        done = cli("verify", *arguments)
        assert done.returncode == 2
        assert text[:40] not in done.stderr
