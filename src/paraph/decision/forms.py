"""A form: the named fields of a document, and who must sign each."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from itertools import islice
from numbers import Integral
from typing import Any

from paraph.errors import ParaphError
from paraph.ink.zone import ZoneLike, page_and_zone, parse_zone
from paraph.tables import TableSource, read_rows

MAX_FIELDS = 200
COLUMNS = ("field", "page", "zone")
YES = {"", "yes", "y", "true", "t", "1", "1.0", "x", "on", "required"}
NO = {"no", "n", "false", "f", "0", "0.0", "off", "optional"}
CONTROL_CHARACTER = re.compile(r"[\x00-\x1f\x7f-\x9f]")
TOTAL = re.compile(r"(grand |sub-?)?(totals?|sum):?", re.IGNORECASE)
LIKE_SIGNER = re.compile(r"sign[eo]r|signator|signee|signed.?by")


@dataclass(frozen=True)
class Field:
    """A place to sign. With no `zone` it is the whole page; with no `signer`, anyone may sign it.

    The page is 1 unless it is given, or the zone is a box from `locate`.
    """

    name: str
    page: int | None = None
    zone: ZoneLike | None = None
    signer: str | None = None
    required: bool = True

    def __post_init__(self) -> None:
        if not isinstance(self.name, str) or not self.name.strip():
            raise ParaphError("A field needs a name.")
        if CONTROL_CHARACTER.search(self.name):
            raise ParaphError(f"The field's name {self.name!r:.60} holds a control character or a line break.")
        page, zone = page_and_zone(self.page, self.zone)
        if page is not None and (not isinstance(page, Integral) or page < 1):
            raise ParaphError(f"The page {page!r} is not a whole number, counted from 1.")
        if self.signer is not None and not (isinstance(self.signer, str) and self.signer.strip()):
            raise ParaphError(f"The field {self.name!r} needs an ID as its signer, or None, not {self.signer!r}.")
        if not isinstance(self.required, bool):
            raise TypeError(f"`required` is True or False, not {self.required!r}.")
        object.__setattr__(self, "page", int(page or 1))
        object.__setattr__(self, "zone", zone)


@dataclass(frozen=True, init=False)
class Form:
    fields: tuple[Field, ...]

    def __init__(self, fields: Iterable[Field]) -> None:
        fields = tuple(islice(fields, MAX_FIELDS + 1))
        if not 0 < len(fields) <= MAX_FIELDS:
            raise ParaphError(f"A form needs from 1 to {MAX_FIELDS} fields.")
        if not all(isinstance(each, Field) for each in fields):
            raise TypeError("A form is made of `paraph.Field`s. To read one, use `Form.read` or `Form.from_rows`.")
        if repeated := [name for name, count in Counter(each.name for each in fields).items() if count > 1]:
            raise ParaphError(f"The form has two fields named {repeated[0]!r}. Give each a name of its own.")
        object.__setattr__(self, "fields", fields)

    @classmethod
    def read(cls, path: TableSource) -> "Form":
        """From a CSV file with the columns field, page and zone, and perhaps signer and required."""
        return cls(_field(row.cells, f"{path}, line {row.line}") for row in read_rows(path, COLUMNS))

    @classmethod
    def from_rows(cls, rows: Iterable[Mapping[str, Any]]) -> "Form":
        """From the same columns, as text or as JSON's numbers, lists and booleans."""
        return cls(_field(row, f"Field {number}") for number, row in enumerate(rows, 1))

    def to_rows(self) -> list[dict[str, Any]]:
        return [
            {"field": each.name, "page": each.page, "zone": each.zone, "signer": each.signer, "required": each.required}
            for each in self.fields
        ]

    @property
    def signers(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(each.signer for each in self.fields if each.signer))

    def with_signers(self, rename: Callable[[str], str]) -> "Form":
        return Form(replace(each, signer=each.signer and rename(each.signer)) for each in self.fields)


def parse_page(cell: str) -> int | None:
    whole = re.fullmatch(r"(\d{1,9})(?:[.,]0{1,2})?", cell)  # a column with gaps is often saved as 2.0
    if cell and not whole:
        raise ParaphError(f"The page {cell!r:.40} is not a whole number. Give one, or leave the cell empty.")
    return int(whole[1]) if whole else None


def _field(row: Mapping[str, Any], where: str) -> Field:
    try:
        # Passing over such a column would accept anybody's signature.
        if "signer" not in row and (misnamed := [column for column in row if LIKE_SIGNER.search(column.lower())]):
            raise ParaphError(f"The column {misnamed[0]!r} is not read. Name it signer.")
        page, zone, signer = (_text(row.get(column)) for column in ("page", "zone", "signer"))
        if not page and not zone:
            raise ParaphError("The field has neither a page nor a zone. Give one, or remove the row.")
        if not (zone or signer) and TOTAL.fullmatch(_text(row.get("field"))):
            raise ParaphError("The row looks like a spreadsheet's total. Remove it, or give the field a zone.")
        required = _text(row.get("required")).lower()
        if required not in YES | NO:
            raise ParaphError(f"The column required says {required!r:.40}. Write yes or no.")
        place = parse_page(page), parse_zone(zone) if zone else None
        return Field(_text(row.get("field")), *place, signer or None, required in YES)
    except ParaphError as error:
        raise ParaphError(f"{where}: {error}") from error


def _text(cell: object) -> str:
    return "" if cell is None else str(cell).strip()
