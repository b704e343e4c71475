"""The order of a file's records, and the counts and sums that its control records must show."""

from collections import Counter

from paraph.x9.framing import Malformed
from paraph.x9.records import LAYOUTS, Kind, Record, new_record

HEADERS = Kind.FILE, Kind.CASH_LETTER, Kind.BUNDLE  # each opens a level within the one before
CONTROLS = Kind.FILE_CONTROL, Kind.CASH_LETTER_CONTROL, Kind.BUNDLE_CONTROL
ITEMS, CREDITS = (Kind.CHEQUE, Kind.RETURN), (Kind.CREDIT_61, Kind.CREDIT)
ADDENDA = {
    **dict.fromkeys((Kind.FIRST_DEPOSIT, Kind.ARCHIVE, Kind.ENDORSEMENT), Kind.CHEQUE),
    **dict.fromkeys(
        (Kind.RETURN_FIRST_DEPOSIT, Kind.RETURN_PAYOR, Kind.RETURN_ARCHIVE, Kind.RETURN_ENDORSEMENT), Kind.RETURN
    ),
}
WORDS = {
    "items": "an item count",
    "cents": "a total in cents",
    "images": "an image count",
    "bundles": "a bundle count",
    "cash_letters": "a cash letter count",
    "records": "a record count",
}


class Totals:
    """Give `add` every record in turn. It raises `Malformed` for one that is out of place or does not add up."""

    def __init__(self) -> None:
        self._levels: list[Counter[str]] = []
        self._item = self._previous = ""  # kinds of record

    def add(self, record: Record) -> None:
        kind = record.kind
        self._check_place(kind)
        if kind in HEADERS:
            self._count({Kind.CASH_LETTER: "cash_letters", Kind.BUNDLE: "bundles"}.get(Kind(kind), "files"))
            self._levels.append(Counter())
        self._count("records")
        if kind in ITEMS + CREDITS:
            self._item, cents = kind, record.number("cents")
            if cents is None and kind in ITEMS:  # banks lay record 61 out in several ways
                raise Malformed("has an amount that is no number")
            self._count(self._named("items"))
            self._count(self._named("cents"), cents or 0)
        elif kind in (Kind.VIEW, Kind.IMAGE):
            self._count(self._named("images" if kind == Kind.IMAGE else "views"))
        elif kind in HEADERS + CONTROLS:
            self._item = ""
        if kind in CONTROLS:
            _check_control(record, self._levels.pop())
        self._previous = kind

    def control(self) -> Record:
        """The record that closes the innermost level."""
        kind, counts = CONTROLS[len(self._levels) - 1], self._levels[-1] + Counter(records=1)
        return new_record(kind, **{field: counts[field] for field in LAYOUTS[kind] if field in WORDS})

    def _check_place(self, kind: str) -> None:
        depth = len(self._levels)
        if not (kind.isascii() and kind.isdigit()):
            raise Malformed("has no type")
        if kind in HEADERS:
            fits = depth == HEADERS.index(kind)
        elif kind in CONTROLS:
            fits = depth == CONTROLS.index(kind) + 1
        elif kind in ITEMS:
            fits = depth == len(HEADERS)
        elif kind in ADDENDA:
            fits = self._item in (ADDENDA[Kind(kind)], *CREDITS)
        elif kind == Kind.IMAGE:
            fits = self._previous == Kind.VIEW
        else:
            fits = kind != Kind.VIEW or bool(self._item)
        if not fits:
            raise Malformed(f"is of type {kind}, which cannot follow type {self._previous} there")

    def _named(self, name: str) -> str:
        return f"credit {name}" if self._item in CREDITS else name

    def _count(self, name: str, amount: int = 1) -> None:
        for level in self._levels:
            level[name] += amount


def _check_control(record: Record, counts: Counter[str]) -> None:
    """Banks differ in whether credits count, and in whether a view without an image does."""
    for field in LAYOUTS[record.kind]:
        if field not in WORDS or (field == "images" and not record[field]):
            continue
        names = ("images", "views") if field == "images" else (field,)
        allowed = {counts[name] + extra for name in names for extra in (0, counts[f"credit {name}"])}
        if (given := record.number(field)) not in allowed:
            shown = "that is no number" if given is None else f"of {given:,}"
            raise Malformed(f"gives {WORDS[field]} {shown}, but the records come to {counts[field]:,}")
