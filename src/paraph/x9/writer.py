"""Write items as one cash letter, in bundles, with the control records that they add up to."""

import datetime as dt
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import IO

from paraph.x9.framing import framed
from paraph.x9.micr import CodeLine
from paraph.x9.reader import BACK, FRONT
from paraph.x9.records import EBCDIC, Kind, Record, new_record
from paraph.x9.totals import Totals

BUNDLE_ITEMS, MAX_BUNDLE_CENTS = 300, 10**12 - 1
FORWARD, RETURNS = "01", "03"  # kinds of collection
CUSTOMER_RETURNS = "R"
WITH_IMAGES, EMPTY, IMAGES_WITHOUT_PAPER = "I", "N", "G"
TIFF_GROUP_4 = "0000"


@dataclass(frozen=True)
class Envelope:
    """Who sends a file to whom, by their routing numbers. `usage` is T for a test, and P for production."""

    origin: str
    destination: str
    created: dt.datetime
    origin_name: str = ""
    destination_name: str = ""
    usage: str = "T"
    standard: str = "03"
    encoding: str = EBCDIC

    @property
    def date(self) -> str:
        return f"{self.created:%Y%m%d}"


def write_file(
    file: IO[bytes], envelope: Envelope, items: Iterable[Sequence[Record]], *, returns: bool = False
) -> None:
    """Each item is from `presented` or, with `returns`, from `returned`."""
    totals = Totals()
    for record in _records(envelope, iter(items), totals, returns):
        totals.add(record)
        file.write(framed(record, envelope.encoding))


def presented(
    envelope: Envelope, sequence: str, code_line: CodeLine, amount: Decimal, front: bytes, back: bytes
) -> list[Record]:
    """A cheque from the bank in which it was first deposited. Its images are Group 4 TIFF files."""
    records = [
        new_record(
            Kind.CHEQUE,
            auxiliary=code_line.auxiliary,
            routing=code_line.routing,
            on_us=code_line.on_us,
            cents=int(amount * 100),
            sequence=sequence,
            papers=IMAGES_WITHOUT_PAPER,
            is_first="Y",
            addenda=1,
        ),
        first_deposit(envelope.origin, envelope.date, sequence),
    ]
    view = new_record(Kind.VIEW, present=1, creator=envelope.origin, date=envelope.date, coding=TIFF_GROUP_4)
    head = new_record(Kind.IMAGE, origin=envelope.origin, date=envelope.date, sequence=sequence, clipping=0)
    for side, image in (FRONT, front), (BACK, back):
        records.append(view.with_fields(size=len(image), side=side, part=0, is_signed=0))
        records.append(replace(head, parts=(b"", b"", image)))
    return records


def first_deposit(routing: str, date: str, sequence: str) -> Record:
    return new_record(Kind.FIRST_DEPOSIT, number=1, routing=routing, date=date, sequence=sequence, truncated="Y")


def _records(envelope: Envelope, items: Iterator[Sequence[Record]], totals: Totals, returns: bool) -> Iterator[Record]:
    """`totals` must have had each record before the next is asked for."""
    created, item = f"{envelope.created:%Y%m%d%H%M}", next(items, None)
    banks = {"destination": envelope.destination, "origin": envelope.origin}
    heading = {"collection": RETURNS if returns else FORWARD, "date": envelope.date, **banks}
    yield new_record(
        Kind.FILE,
        standard=envelope.standard,
        usage=envelope.usage,
        created=created,
        resent="N",
        destination_name=envelope.destination_name,
        origin_name=envelope.origin_name,
        id="A",
        **banks,
    )
    yield new_record(
        Kind.CASH_LETTER,
        created=created,
        content=WITH_IMAGES if item else EMPTY,
        papers=IMAGES_WITHOUT_PAPER if item else "",
        id=f"{envelope.created:%d%H%M%S}",
        returns=CUSTOMER_RETURNS if returns else "",
        **heading,
    )
    number = 0
    while item:
        number, count, cents = number + 1, 0, 0
        yield new_record(Kind.BUNDLE, created=envelope.date, id=str(number), number=str(number % 10_000), **heading)
        while item and count < BUNDLE_ITEMS and (cents := cents + int(item[0]["cents"])) <= MAX_BUNDLE_CENTS:
            yield from item
            item, count = next(items, None), count + 1
        yield totals.control()
    yield totals.control()
    yield totals.control()
