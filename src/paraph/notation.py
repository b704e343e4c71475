"""Amounts and dates as people type them. What could mean two things gets a message, never a guess."""

import re
import unicodedata
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal

from paraph.errors import ParaphError
from paraph.names import clean_name

CENT = Decimal("0.01")
MAX_AMOUNT = Decimal(10) ** 15
MAX_TEXT = 60
DATE_ORDERS = ("dmy", "mdy")
DECIMAL_MARKS = (".", ",")
MONTHS = "january february march april may june july august september october november december".split()  # noqa: SIM905

# A currency's code or sign may stand on either side. Not a word such as "k" or "mln", which would change the value.
_CURRENCY = r"(?:(?!MIO|MLN|MIL|TSD|BLN|MRD)[A-Z]{3}|[A-Z]{0,2}¤|Rs\.?|Fr\.?|kr\.?|zł)"
_AMOUNT = re.compile(rf"(?:{_CURRENCY} ?)?([\d.,][\d.,' ]*?)(?:[.,/]-)?(?: ?{_CURRENCY})?")
_TO_ASCII = str.maketrans("\u2019\uff0c\uff0e", "',.") | {0xFF10 + digit: ord("0") + digit for digit in range(10)}
_GROUPED = re.compile(r"\d+|[1-9]\d{0,2}([.,' ])(?:\d{2,3}\1)*\d{3}")  # groups of two are Indian
_TIME = re.compile(r"(?:T|,? )\d{1,2}:\d\d(?::\d\d(?:\.\d+)?)? ?(?:[AP]M)? ?(?:Z|UTC|[+-]\d\d:?\d\d)?$", re.IGNORECASE)


@dataclass(frozen=True)
class Notation:
    """How a file writes what is otherwise ambiguous: `decimal_mark` is "." or ",", and `date_order` "dmy" or "mdy"."""

    decimal_mark: str | None = None
    date_order: str | None = None

    def __post_init__(self) -> None:
        if self.decimal_mark not in (None, *DECIMAL_MARKS) or self.date_order not in (None, *DATE_ORDERS):
            raise ParaphError(f'A decimal mark is "." or ",", and an order of dates "dmy" or "mdy", not as in {self}.')


def read_amount(given: str | int | float | Decimal, decimal_mark: str | None = None) -> Decimal:
    """Read 1234.5, $1,234.50, 1.234,50 € or 1 234,5 as an exact sum with two decimals."""
    amount = _typed_amount(given, decimal_mark) if isinstance(given, str) else Decimal(str(given))
    # A spreadsheet may save 0.3 as 0.30000000000000004.
    if not (amount.is_finite() and 0 <= amount < MAX_AMOUNT and abs(amount - amount.quantize(CENT)) < CENT / 1000):
        raise _bad_amount(given)
    return amount.quantize(CENT)


def read_date(given: str | date, order: str | None = None) -> date:
    """Read 2026-03-31, 31/03/2026, 3/31/26, 31 March 2026 or 20260331. A time of day is dropped."""
    if isinstance(given, date):
        return given.date() if isinstance(given, datetime) else given
    readings = {}
    for name, (year, month, day) in _date_readings(_TIME.sub("", clean_name(given[:MAX_TEXT]))).items():
        with suppress(ValueError):
            if name in (order, "") or not order:
                readings[name] = date(_year(year), int(month), int(day))
    if not readings:
        raise ParaphError(f"{given[:MAX_TEXT]!r} is not a date. Write it as 2026-03-31.")
    first, last = min(readings.values()), max(readings.values())
    if first != last:
        raise ParaphError(
            f"The date {given!r} is ambiguous: {first} or {last}. Write it so, or give --date-order dmy or mdy."
        )
    return first


def _typed_amount(given: str, decimal_mark: str | None) -> Decimal:
    text = clean_name(given[:MAX_TEXT]).translate(_TO_ASCII)
    found = _AMOUNT.fullmatch("".join("¤" if unicodedata.category(each) == "Sc" else each for each in text))
    if not found or len(given) > MAX_TEXT:
        raise _bad_amount(given)
    readings = {}
    for mark in [decimal_mark] if decimal_mark else DECIMAL_MARKS:
        whole, _, fraction = found[1].partition(mark)
        if (_GROUPED.fullmatch(whole) or (fraction and not whole)) and (fraction.isdecimal() or not fraction):
            readings[mark] = Decimal(f"0{''.join(filter(str.isdecimal, whole))}.{fraction}")
    if not readings:
        raise _bad_amount(given)
    # Nobody writes ten as 10,000, but programs do write it as 10.000.
    if len(set(readings.values())) > 1 and "." in found[1]:
        raise ParaphError(
            f"The amount {given!r} is ambiguous: its point may set off thousands or decimals. "
            'Write it as 1234.50, or give --decimal-mark "." or ",".'
        )
    return next(iter(readings.values()))


def _bad_amount(given: object) -> ParaphError:
    return ParaphError(f"{str(given)[:MAX_TEXT]!r} is not an amount of money. Write it as 1234.50.")


def _date_readings(text: str) -> dict[str, tuple[str, str, str]]:
    """Year, month and day for each order that the text may have. The name is empty if the text itself settles it."""
    if compact := re.fullmatch(r"((?:19|20)\d\d)(\d\d)(\d\d)", text):
        return {"": (compact[1], compact[2], compact[3])}
    parts = re.split(r"[-/., ]+", re.sub(r"(?<=\d)(st|nd|rd|th)\b", "", text.lower()).strip("."))
    if len(parts) != 3:
        return {}
    first, second, third = parts
    if len(first) == 4 and first.isdecimal():
        return {"": (first, _month(second), third)}
    if not second.isdecimal():
        return {"": (third, _month(second), first)}
    if not first.isdecimal():
        return {"": (third, _month(first), second)}
    return {"dmy": (third, second, first), "mdy": (third, first, second)}


def _month(text: str) -> str:
    return next((str(number) for number, name in enumerate(MONTHS, 1) if text[2:] and name.startswith(text)), text)


def _year(text: str) -> int:
    return datetime.strptime(text, "%y" if len(text) == 2 else "%Y").year
