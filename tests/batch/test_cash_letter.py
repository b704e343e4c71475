import csv
import json
from decimal import Decimal

import pytest
from x9.letters import ENVELOPE, edited, item, joined, split, written

from paraph import ParaphError, x9
from paraph.batch import run_batch
from paraph.batch.x9 import CashLetter, write_returns
from paraph.x9.records import Kind, new_record

only_sqlite = pytest.mark.parametrize("store", ["sqlite"], indirect=True)


@pytest.fixture
def clear(registry, results, tmp_path):
    """Run a cash letter against Ann's account 100 and Bob's 200, and return the rows of its results."""
    (tmp_path / "mandates.csv").write_text("account,signers,needed\n100,ann,1\n200,bob,1\n")
    registry.accounts.import_table(tmp_path / "mandates.csv")

    def run(data, name="day.x937", **options):
        (tmp_path / name).write_bytes(data)
        run_batch(registry, tmp_path / name, tmp_path / "results.csv", workers=0, **options)
        return results()

    return run


@pytest.fixture
def cheque(signature):
    """With one of Ann's signatures, unless `signer` says otherwise."""
    return lambda number, on_us, signer=1: item(number, on_us=on_us, front=signature(signer, 3 + number).read_bytes())


def test_each_front_is_scored_against_its_account(clear, cheque, registry):
    items = [cheque(1, "1-00/7"), cheque(2, "200/7"), cheque(3, "100/007"), cheque(4, "100/8*"), cheque(5, "1*0/9")]
    data = written([*items, item(6, on_us="100/10")[:2], item(7, on_us="999/1")], encoding="cp037")
    rows = clear(data, "no-suffix")
    assert list(rows[0].items())[:4] == [("id", "1"), ("account", "100"), ("amount", "12.50"), ("date", "2026-01-05")]
    assert [row["outcome"] for row in rows] == ["accept"] + [""] * 6
    assert (rows[0]["signed_by"], rows[1]["signed_by"]) == ("ann", "")
    for row, code in zip(
        rows[2:], ["duplicate_serial", "unreadable_serial", "unreadable_account", "missing_image"], strict=False
    ):
        assert code in row["reasons"]
    assert [row["case"] for row in clear(data, "no-suffix")] == [str(number) for number in range(1, 8)]


def test_a_serial_is_known_in_later_files_but_cheques_without_one_are_no_duplicates(clear, cheque):
    clear(written([cheque(1, "100/7"), cheque(2, "100/")]))
    repeated, unnumbered = clear(written([cheque(3, "100/7"), cheque(4, "100/")]), "next.x937")
    assert (repeated["decision"], "duplicate_serial" in repeated["reasons"]) == ("review", True)
    assert unnumbered["decision"] == "accept"


@only_sqlite
def test_a_file_that_does_not_add_up_logs_nothing(clear, cheque, registry, tmp_path):
    records = split(written([cheque(1, "100/7")]))
    for data in joined(edited(records, b"99", 40, b"1")), joined(records[:-1]), b"\0" * 99:
        with pytest.raises(ParaphError, match="Ask its sender"):
            clear(data)
    assert not registry.cases.list().items and not list(tmp_path.glob("results*"))


@only_sqlite
def test_a_pattern_finds_the_account_and_can_be_corrected(clear, cheque, tmp_path):
    data = written([cheque(1, "77-100/")])
    assert clear(data)[0]["decision"] != "accept"
    (row,) = clear(data, source=CashLetter(tmp_path / "day.x937", r"(?P<serial>\d+)-(?P<account>\d+)"))
    assert (row["account"], row["serial"], row["decision"]) == ("100", "77", "accept")


def test_the_return_file_holds_what_people_rejected(clear, cheque, registry, tmp_path):
    endorsement = new_record(Kind.ENDORSEMENT, number=1, routing="990000039")
    paid, forged, copied, waiting = cheque(1, "100/7"), cheque(2, "100/8", 3), cheque(3, "100/9"), cheque(4, "200/1")
    forged[0] = forged[0].with_fields(auxiliary="4711")
    forged.insert(2, endorsement)
    clear(written([paid, forged, paid, copied, waiting], usage="P"))
    for case in 2, 3:
        registry.reviews.decide(case, "reject", by="rita")
    registry.reviews.decide(4, "reject", by="rita", reason="not_authorised", overrule=True)

    done = write_returns(registry, tmp_path / "day.x937", tmp_path / "returns.x937")
    assert (done.returned, done.amount, done.waiting, done.unlogged) == (3, Decimal("37.50"), 1, 0)
    assert list(x9.read_cheques(tmp_path / "returns.x937")) == []  # it adds up, and presents nothing
    records = split((tmp_path / "returns.x937").read_bytes())
    assert (records[0][4:23].decode(), records[1][2:4]) == (f"P{ENVELOPE.origin}{ENVELOPE.destination}", b"03")
    returns = [(each[11:31].strip(), each[31:44], each[53:68].strip()) for each in records if each[:2] == b"31"]
    assert returns == [
        (b"100/8", b"0000001250L04", b"2"),
        (b"100/7", b"0000001250Y03", b"1"),
        (b"100/9", b"0000001250Q03", b"3"),
    ]
    assert [each[:2] for each in records[3:12]] == [b"31", b"32", b"33", b"35", b"35", b"50", b"52", b"50", b"52"]
    assert (records[5][20:35].strip(), records[6][4:13], records[7][2:13]) == (b"4711", b"990000039", b"02990000026")
    assert records[9].endswith(forged[4].parts[-1]) and records[11].endswith(b"a back")


@only_sqlite
def test_returns_need_the_file_that_was_cleared_and_never_replace_it(clear, cheque, registry, tmp_path):
    clear(written([cheque(1, "100/7")]))
    day, out = tmp_path / "day.x937", tmp_path / "returns.x937"
    assert write_returns(registry, day, out).returned == 0 and not list(x9.read_cheques(out))
    with pytest.raises(ParaphError, match="would replace"):
        write_returns(registry, day, day)
    day.write_bytes(written([cheque(1, "100/7")], created=ENVELOPE.created.replace(day=6)))
    with pytest.raises(ParaphError, match="not of this file"):
        write_returns(registry, day, tmp_path / "other.x937")
    assert not (tmp_path / "other.x937").exists()


def test_a_generated_day_is_cleared_by_the_commands(cli, results, tmp_path):
    def run(*arguments):
        done = cli(*arguments)
        assert done.returncode == 0, done.stderr
        return done.stdout

    run("synth", "day", "--cheques", 20, "--signers", 3, "--genuine", 4)
    run("enroll", "--from", "day/references")
    run("accounts", "import", "day/mandates.csv")
    run("batch", "day/day.x937", "--out", "results.csv", "--workers", 1, "--account-pattern", r"(?P<account>\d+)/")
    with (tmp_path / "day" / "cheques.csv").open() as file:
        pairs = list(zip(csv.DictReader(file), results(), strict=True))
    assert all([row[name] == truth[name] for name in ("id", "account", "amount")] == [True] * 3 for truth, row in pairs)
    assert {truth["kind"] for truth, row in pairs if row["outcome"] == "accept"} == {"genuine"}
    run("cases", "decide", 19, "reject")
    done = json.loads(run("cases", "export", "--returns", "day/day.x937", "--out", "returns.x937", "--json"))
    assert (done["returned"], done["amount"]) == (1, pairs[18][0]["amount"])
    assert "--returns" in cli("cases", "export", "--out", "returns.x937").stderr
    assert "already exists" in cli("synth", "day", "--cheques", 1).stderr
