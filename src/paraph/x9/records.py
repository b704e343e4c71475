"""The kinds of record, and where their fields lie."""

from dataclasses import dataclass, replace
from enum import StrEnum

ASCII, EBCDIC = "latin-1", "cp037"  # either gives every byte a character
RECORD_LENGTH = 80
IMAGE_HEAD = 101  # characters of an image record, before its parts of any length
IMAGE_PARTS = 4, 5, 7  # the digits that give the lengths of its key, its digital signature and the image


class Kind(StrEnum):
    FILE = "01"
    CASH_LETTER = "10"
    BUNDLE = "20"
    CHEQUE = "25"
    FIRST_DEPOSIT = "26"
    ARCHIVE = "27"
    ENDORSEMENT = "28"
    RETURN = "31"
    RETURN_FIRST_DEPOSIT = "32"
    RETURN_PAYOR = "33"
    RETURN_ARCHIVE = "34"
    RETURN_ENDORSEMENT = "35"
    VIEW = "50"
    IMAGE = "52"
    IMAGE_ANALYSIS = "54"
    CREDIT_61 = "61"
    CREDIT = "62"
    BUNDLE_CONTROL = "70"
    CASH_LETTER_CONTROL = "90"
    FILE_CONTROL = "99"


def _layout(**widths: int) -> dict[str, slice]:
    """Fields in their order, after the record's type. Those that Paraph has no use for start with an underscore."""
    fields, start = {}, 2
    for name, width in widths.items():
        fields[name], start = slice(start, start + width), start + width
    return fields


_FIRST_DEPOSIT = _layout(number=1, routing=9, date=8, sequence=15, _depositor=38, truncated=1)
_ENDORSEMENT = _layout(number=2, routing=9, date=8, sequence=15, truncated=1, _changes=2, reason=1, _user=19, role=1)
LAYOUTS: dict[str, dict[str, slice]] = {
    Kind.FILE: _layout(
        standard=2, usage=1, destination=9, origin=9, created=12, resent=1, destination_name=18, origin_name=18, id=1
    ),
    Kind.CASH_LETTER: _layout(
        collection=2, destination=9, origin=9, date=8, created=12, content=1, papers=1, id=8, _contact=25, returns=1
    ),
    Kind.BUNDLE: _layout(collection=2, destination=9, origin=9, date=8, created=8, id=10, number=4),
    Kind.CHEQUE: _layout(
        auxiliary=15, code=1, routing=9, on_us=20, cents=10, sequence=15, papers=1, _checks=2, is_first=1, addenda=2
    ),
    Kind.FIRST_DEPOSIT: _FIRST_DEPOSIT,
    Kind.ENDORSEMENT: _ENDORSEMENT,
    Kind.RETURN: _layout(
        routing=9, on_us=20, cents=10, reason=1, addenda=2, papers=1, forward_date=8, sequence=15, code=1, notice=1
    ),
    Kind.RETURN_FIRST_DEPOSIT: _FIRST_DEPOSIT,
    Kind.RETURN_PAYOR: _layout(bank=18, auxiliary=15, sequence=15, date=8),
    Kind.RETURN_ENDORSEMENT: _ENDORSEMENT,
    Kind.VIEW: _layout(present=1, creator=9, date=8, coding=4, size=7, side=1, part=2, is_signed=1),
    Kind.IMAGE: _layout(origin=9, date=8, cycle=2, sequence=15, _security=48, clipping=1),
    Kind.CREDIT_61: _layout(_code_line=45, cents=10),
    Kind.CREDIT: _layout(_code_line=45, cents=14),
    Kind.BUNDLE_CONTROL: _layout(items=4, cents=12, _valid_cents=12, images=5),
    Kind.CASH_LETTER_CONTROL: _layout(bundles=6, items=8, cents=14, images=9),
    Kind.FILE_CONTROL: _layout(cash_letters=6, records=8, items=8, cents=16),
}
RIGHT_ALIGNED = "auxiliary", "on_us"


@dataclass(frozen=True, repr=False)
class Record:
    """The `parts` of an image record are its key, digital signature and image. No other record has any."""

    text: str
    parts: tuple[bytes, ...] = ()

    @property
    def kind(self) -> str:
        return self.text[:2]

    def __getitem__(self, field: str) -> str:
        return self.text[LAYOUTS[self.kind][field]].strip(" \0")

    def number(self, field: str) -> int | None:
        return whole_number(self[field])

    def as_kind(self, kind: Kind) -> "Record":
        return replace(self, text=kind + self.text[2:])

    def with_fields(self, **values: str | int) -> "Record":
        """Numbers are filled with zeros, and text with blanks."""
        text = self.text
        for field, value in values.items():
            place = LAYOUTS[self.kind][field]
            width = place.stop - place.start
            filled = f"{value:{'0' if isinstance(value, int) else '>' if field in RIGHT_ALIGNED else '<'}{width}}"
            if len(filled) > width:
                raise OverflowError(f"The field {field} of record {self.kind} has room for {width} characters.")
            text = text[: place.start].ljust(place.start) + filled + text[place.stop :]
        return replace(self, text=text)


def new_record(kind: Kind, **values: str | int) -> Record:
    return Record(kind.ljust(IMAGE_HEAD if kind == Kind.IMAGE else RECORD_LENGTH)).with_fields(**values)


def whole_number(text: str) -> int | None:
    digits = text.strip(" \0")
    return int(digits) if digits.isascii() and digits.isdigit() else None
