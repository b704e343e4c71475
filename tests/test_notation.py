from datetime import date
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from paraph import ParaphError
from paraph.names import clean_name, search_key
from paraph.notation import read_amount, read_date


@pytest.mark.parametrize(
    "text",
    [
        "12345.5",
        "$12,345.50",
        "12.345,50 €",
        "12\u202f345,5",
        "CHF 12\u2019345.50",
        "12345.500000000001",
        "US$ 12345.50",
        "\uff11\uff12\uff0c345\uff0e5",
    ],
)
def test_an_amount_is_read_as_people_type_it(text):
    assert str(read_amount(text)) == "12345.50"


@pytest.mark.parametrize(
    ("text", "mark", "amount"),
    [
        ("10,000", None, 10_000),
        ("1,00,000", None, 100_000),
        ("1.000.000", None, 10**6),
        ("1.500", ",", 1500),
        ("0,500", None, 0.5),
        ("1.500", ".", 1.5),
        ("50,-", None, 50),
    ],
)
def test_thousands_are_told_from_decimals(text, mark, amount):
    assert read_amount(text, mark) == Decimal(str(amount))


@pytest.mark.parametrize(
    "text", ["1.234", "-5", "(5)", "10k", "5 MIO", "1,2,3", "1.2E+07", "", ".", "12.3456", "9" * 99, float("nan")]
)
def test_what_is_no_clear_amount_gets_a_message(text):
    with pytest.raises(ParaphError, match=r"1234\.50"):
        read_amount(text)


@given(st.decimals(0, 10**12, places=2), st.sampled_from([",.", ".,", " ,", "'."]))
def test_any_amount_survives_any_locale(amount, marks):
    assert read_amount(f"{amount:,}".translate(str.maketrans(",.", marks))) == amount


@pytest.mark.parametrize(
    "text",
    [
        "2026-03-31",
        "31/03/2026",
        "3/31/26",
        "31.3.2026",
        "31-Mar-26",
        "March 31st, 2026",
        "20260331",
        "2026-03-31T23:10:00Z",
        "3/31/2026 12:00 AM",
    ],
)
def test_a_date_is_read_as_people_type_it(text):
    assert read_date(text) == date(2026, 3, 31)


def test_an_ambiguous_date_needs_its_order():
    assert [read_date("01/02/2026", order).month for order in ("dmy", "mdy")] == [2, 1]
    with pytest.raises(ParaphError, match="ambiguous: 2026-01-02 or 2026-02-01"):
        read_date("01/02/2026")
    for text, order in [("31/03/2026", "mdy"), ("46112", None), ("2026-02-30", None), ("1/1/1", None), ("a b c", None)]:
        with pytest.raises(ParaphError, match="not a date"):
            read_date(text, order)


def test_invisible_marks_make_no_other_name_but_spelling_joiners_do():
    for typed in ["Ann\u00a0Lee", "A\u00adnn Lee\u2060", "\u2066Ann Lee\u2069", "An\u200dn Lee\ufe0f", "\u3164Ann Lee"]:
        assert clean_name(typed) == "Ann Lee"
    assert clean_name("\u0645\u06cc\u200c\u0631") != "\u0645\u06cc\u0631"
    assert search_key("Zoë ŁØSS") == search_key("zoe loß")
