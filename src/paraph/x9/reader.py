"""Stream the cheques of a file, one in memory at a time."""

import datetime as dt
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from itertools import pairwise
from pathlib import Path

from paraph.errors import ParaphError
from paraph.x9.framing import Malformed, RecordFile
from paraph.x9.micr import CodeLine
from paraph.x9.records import Kind, Record
from paraph.x9.totals import CONTROLS, CREDITS, HEADERS, ITEMS, Totals

FRONT, BACK = "0", "1"
MAX_ITEM_RECORDS, MAX_ITEM_BYTES = 1000, 64_000_000


@dataclass(frozen=True, repr=False)
class Cheque:
    """Its `records` are the detail, the addenda and the images. The others are the headers that it lies under."""

    records: tuple[Record, ...]
    file: Record
    cash_letter: Record
    bundle: Record
    encoding: str

    @property
    def detail(self) -> Record:
        return self.records[0]

    @property
    def sequence(self) -> str:
        return self.detail["sequence"]

    @property
    def code_line(self) -> CodeLine:
        return CodeLine(self.detail["routing"], self.detail["on_us"], self.detail["auxiliary"])

    @property
    def amount(self) -> Decimal:
        return Decimal(self.detail["cents"]).scaleb(-2)

    @property
    def date(self) -> dt.date | None:
        """The business day on which it was presented. The date written on it is not in the file."""
        for header in self.bundle, self.cash_letter:
            with suppress(ValueError):
                return dt.date.fromisoformat(header["date"])
        return None

    @property
    def front(self) -> bytes | None:
        """The first picture of the whole front. A part of it could leave a signature out."""
        for view, image in pairwise(self.records):
            if image.kind == Kind.IMAGE and view["side"] == FRONT and not view.number("part") and image.parts[-1]:
                return image.parts[-1]
        return None


def read_cheques(path: Path) -> Iterator[Cheque]:
    """Raises `ParaphError` on reaching a fault, so only a pass to the end shows that the file adds up.

    Returned items and credits count towards the totals, but are not cheques.
    """
    with path.open("rb") as file:
        records = None
        try:
            records = RecordFile(file)
            yield from _cheques(records)
        except Malformed as error:
            raise ParaphError(
                f"{path}: record {records.number if records else 1:,} {error}. Ask its sender for the file again."
            ) from None


def _cheques(records: RecordFile) -> Iterator[Cheque]:
    totals, size = Totals(), 0
    headers: dict[str, Record] = {}
    item: list[Record] = []
    for record in records:
        totals.add(record)
        if item and record.kind in HEADERS + CONTROLS + ITEMS + CREDITS:
            file, cash_letter, bundle = (headers[kind] for kind in HEADERS)
            yield Cheque(tuple(item), file, cash_letter, bundle, records.encoding)
            item, size = [], 0
        if record.kind in HEADERS:
            headers[record.kind] = record
        elif item or record.kind == Kind.CHEQUE:
            item.append(record)
            size += len(record.text) + sum(map(len, record.parts))
            if len(item) > MAX_ITEM_RECORDS or size > MAX_ITEM_BYTES:
                raise Malformed(f"takes one cheque past {MAX_ITEM_RECORDS:,} records or {MAX_ITEM_BYTES // 10**6} MB")
