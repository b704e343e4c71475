import datetime as dt
import io
from dataclasses import replace
from decimal import Decimal
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from x9.letters import ENVELOPE, FRONT, edited, item, joined, split, written

from paraph import ParaphError, x9
from paraph.images import open_document
from paraph.x9.records import Record

TWO = split(written([item(1), item(2, amount="99999999.99")]))


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("x9") / "day.x937"

    def cheques(data):
        path.write_bytes(data)
        return list(x9.read_cheques(path))

    return cheques


@pytest.fixture
def samples():
    folder = Path(__file__).parents[3] / "shared" / "x9"
    if not folder.is_dir():
        pytest.skip("needs the sample files in ../shared/x9")
    return folder


def test_the_fields_lie_where_the_standard_puts_them():
    assert [record[:2].decode() for record in TWO] == [
        "01",
        "10",
        "20",
        *2 * ["25", "26", *2 * ["50", "52"]],
        "70",
        "90",
        "99",
    ]
    assert {len(record) for record in TWO if record[:2] != b"52"} == {80}
    assert TWO[3][18:72] == b"990000026       12-345 6/100100000012501              "
    assert (TWO[5][24:32], TWO[6][101:]) == (b"%07d0" % len(FRONT), b"000000000%07d" % len(FRONT) + FRONT)
    assert TWO[-3][:35] == b"700002010000001249            00004"
    assert TWO[-1][:40] == b"9900000100000018000000020000010000001249"


EBCDIC = split(written([item(1), item(2, amount="99999999.99")], encoding="cp037"))
SHAPES = {
    "ascii": joined(TWO),
    "ebcdic": joined(EBCDIC),
    "little-endian": joined(TWO, "little"),
    "lines": b"\n".join(TWO),
    "windows-lines": b"\r\n".join([*TWO, b"\x1a"]),
    "trimmed-lines": b"\n".join(record.rstrip(b" ") for record in TWO) + b"\n",
    "ebcdic-lines": b"\x25".join([*EBCDIC, b""]),
    "padded": joined(TWO) + bytes(700),
    "no-image-count": joined(edited(TWO, b"70", 31, b"     ")),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_every_framing_gives_the_same_cheques(read, shape):
    first, second = read(SHAPES[shape])
    assert (first.sequence, first.amount, first.date, first.front) == (
        "1",
        Decimal("12.50"),
        dt.date(2026, 1, 5),
        FRONT,
    )
    assert (second.code_line.account_and_serial(), str(second.amount)) == (("123456", "1002"), "99999999.99")


@pytest.mark.parametrize(
    ("kind", "position", "cause"),
    [
        (b"25", 57, "a total in cents of 10,000,001,249, but the records come to 10,000,001,256"),
        (b"70", 6, "record 16 gives an item count of 7"),
        (b"70", 35, "an image count"),
        (b"90", 8, "a bundle count"),
        (b"90", 16, "an item count"),
        (b"90", 30, "a total"),
        (b"90", 39, "an image count"),
        (b"99", 8, "a cash letter count"),
        (b"99", 16, "a record count"),
        (b"99", 24, "an item count"),
        (b"99", 40, "a total"),
    ],
)
def test_a_count_or_total_that_does_not_add_up_is_named(read, kind, position, cause):
    with pytest.raises(ParaphError, match=cause):
        read(joined(edited(TWO, kind, position, b"7")))


def test_any_lost_or_repeated_record_and_any_cut_is_refused(read):
    data = joined(TWO)
    faulty = [joined(TWO[:index] + TWO[index + 1 :]) for index in range(len(TWO))]
    faulty += [joined(TWO[: index + 1] + TWO[index:]) for index in range(len(TWO))]
    faulty += [data[:end] for end in range(0, len(data), 7)] + [data + data, b"\n".join(TWO[:-1])]
    for each in faulty:
        with pytest.raises(ParaphError, match="record"):
            read(each)


@pytest.mark.parametrize("is_counted", [False, True])
def test_a_credit_is_no_cheque_and_may_count_or_not(read, is_counted):
    credit = [b"62".ljust(47) + b"%014d" % 5 + b" " * 39, *TWO[5:7]]
    records = edited([*TWO[:9], *credit, *TWO[9:]], b"99", 15, b"21")
    if is_counted:
        records = edited(records, b"70", 3, b"0003010000001254            00005")
    assert [len(cheque.records) for cheque in read(joined(records))] == [6, 6]


def test_only_a_whole_front_is_the_front(read):
    detail, deposit, view, image, *back = item(1)
    snippet = [view.with_fields(part=1), replace(image, parts=(b"key", b"signed", b"a corner"))]
    items = [detail, deposit, *back, *snippet, view, image], [detail, deposit, *back, *snippet], [detail]
    assert [cheque.front for cheque in read(written(items))] == [FRONT, None, None]


def test_one_cheque_cannot_fill_the_memory(read):
    with pytest.raises(ParaphError, match="past 1,000 records"):
        read(written([item(1) + [Record("68")] * 1000]))


@pytest.mark.parametrize(
    ("on_us", "auxiliary", "pattern", "expected"),
    [
        ("0012-34 56/0789", "", None, ("00123456", "0789")),
        ("123456/", "/004711/", None, ("123456", "004711")),
        ("123456", "", None, ("123456", "")),
        ("1211-1234-56789/", "", r"(?P<serial>\d+)-(?P<account>.*)/", ("123456789", "1211")),
        ("99 123456/77", "", r" (?P<account>\d+)", ("123456", "77")),
        ("123456/77", "", r"x(?P<account>\d+)", ("", "77")),
    ],
)
def test_account_and_serial(on_us, auxiliary, pattern, expected):
    assert x9.CodeLine("", on_us, auxiliary).account_and_serial(pattern and x9.account_pattern(pattern)) == expected


@pytest.mark.parametrize("pattern", ["(", r"(\d+)/"])
def test_a_faulty_pattern_is_explained(pattern):
    with pytest.raises(ParaphError, match="The account pattern"):
        x9.account_pattern(pattern)


@given(st.lists(st.tuples(st.integers(0, 10**10 - 1), st.binary(min_size=1)), max_size=9), st.sampled_from([1, 120]))
def test_what_is_written_is_read(read, cheques, repeats):
    wanted = [(Decimal(cents).scaleb(-2), front) for cents, front in cheques] * repeats
    items = [item(number, amount=amount, front=front) for number, (amount, front) in enumerate(wanted)]
    assert [(each.amount, each.front) for each in read(written(items, encoding="cp037"))] == wanted


@pytest.mark.parametrize("shape", ["ascii", "ebcdic", "windows-lines"])
def test_damage_gives_a_message_or_cheques_that_add_up(read, shape):
    rng, outcomes = np.random.default_rng(0), set()
    for _ in range(600):
        data = bytearray(SHAPES[shape])
        for place in rng.integers(len(data), size=rng.integers(1, 4)):
            data[place : place + rng.choice([1, 1, 1, 0, 9])] = [rng.choice([0, 32, 0xB2, 0xF9, rng.integers(256)])]
        try:
            cheques = read(data)
        except ParaphError:
            outcomes.add("refused")
            continue
        outcomes.add("read")
        assert sum(each.amount for each in cheques) == Decimal("100000012.49")
        for each in cheques:
            assert len((each.date, each.front, *each.code_line.account_and_serial())) == 4
        items = [x9.returned(ENVELOPE, each, x9.ReturnReason.DUPLICATE) for each in cheques]
        x9.write_file(io.BytesIO(), replace(ENVELOPE, encoding=cheques[0].encoding), items, returns=True)
    assert outcomes == {"refused", "read"}


@given(st.integers(0, len(TWO) - 1), st.binary())
def test_any_bytes_after_a_sound_start_are_refused(read, count, rest):
    with pytest.raises(ParaphError):
        read(joined(TWO[:count]) + rest)


@pytest.mark.parametrize("name", ["valid-ascii.x937", "valid-ebcdic.x937", "without-micrValidIndicator.icl"])
def test_another_programs_files_are_read(samples, name):
    (cheque,) = x9.read_cheques(samples / name)
    assert (cheque.sequence, cheque.amount) == ("000000029001104", 100)
    assert cheque.code_line.account_and_serial()[0] == "1211123456789"
    with open_document(cheque.front) as document:
        assert document.page(1).grey.shape == (550, 1200)


def test_another_programs_files_that_do_not_add_up_are_refused(samples):
    for path in [*samples.glob("BNK*.icl"), samples / "creditRecord61.icl"]:
        assert x9.is_cash_letter(path)
        with pytest.raises(ParaphError, match=r"count of \d+, but the records come to"):
            list(x9.read_cheques(path))


def test_a_table_is_no_cash_letter(tmp_path):
    for text in "id,signer,image\n", "0103,ann,a.png\n", "":
        (tmp_path / "a.x937").write_text(text)
        assert not x9.is_cash_letter(tmp_path / "a.x937")
