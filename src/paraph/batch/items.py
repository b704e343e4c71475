"""From the rows of a CSV file to items that can be scored. A row that cannot be has a fault instead."""

import sqlite3
from collections.abc import Generator
from contextlib import closing
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from paraph.errors import ParaphError, UnusableImage
from paraph.ink.zone import Zone
from paraph.reasons import Reason
from paraph.registry.cases.log import REVIEW_REQUESTED
from paraph.registry.signers.importing import check_filled, place_of
from paraph.registry.storage.originals import Original, read_original
from paraph.tables import Row, named_file, read_rows

COLUMNS = ("id", "signer", "image")
REVIEW_COLUMNS = ("review", "force_review", "force review", "force-review")
NO_REVIEW = {"", "0", "0.0", "f", "false", "n", "no", "off"}  # any other mark errs on the safe side
DUPLICATE_ID = Reason("duplicate_id", "An earlier row has the same id and signer.")


@dataclass(frozen=True)
class Item:
    """`repeat` counts the earlier rows with the same id and signer."""

    cells: dict[str, str]
    repeat: int
    doubts: tuple[Reason, ...]
    original: Original | None = None
    page: int | None = None
    zone: Zone | None = None
    fault: Reason | None = None


def survey(table: Path) -> tuple[int, list[str]]:
    """The number of rows and the columns. A file that is not CSV fails here, before anything is logged."""
    count, columns = 0, list(COLUMNS)
    for row in read_rows(table, COLUMNS, keep_faulty=True):
        count, columns = count + 1, list(row.cells)
    return count, columns


def read_items(table: Path) -> Generator[Item, None, None]:
    read = lru_cache(maxsize=1)(_read_file)  # the pages of one document follow each other
    # A nameless database lives in a temporary file, so counting takes no more memory as the batch grows.
    with closing(sqlite3.connect("")) as counts:
        counts.execute("CREATE TABLE seen (id, signer, repeat DEFAULT 0, PRIMARY KEY (id, signer)) WITHOUT ROWID")
        count = "INSERT INTO seen (id, signer) VALUES (:id, :signer) ON CONFLICT DO UPDATE SET repeat = repeat + 1"
        for row in read_rows(table, COLUMNS, keep_faulty=True):
            (repeat,) = counts.execute(f"{count} RETURNING repeat", row.cells).fetchone()
            doubts = _doubts(row, repeat)
            try:
                if row.fault:
                    raise ParaphError(row.fault)
                check_filled(row, "signer", "image")
                page, zone = place_of(row)
                item = Item(row.cells, repeat, doubts, read(named_file(table, row.cells["image"])), page, zone)
            except UnusableImage as error:
                item = Item(row.cells, repeat, doubts, fault=error.reason)
            except ParaphError as error:
                item = Item(row.cells, repeat, doubts, fault=Reason("bad_row", str(error)))
            yield item


def _doubts(row: Row, repeat: int) -> tuple[Reason, ...]:
    forced = any(row.cells.get(column, "").lower() not in NO_REVIEW for column in REVIEW_COLUMNS)
    return (REVIEW_REQUESTED,) * forced + (DUPLICATE_ID,) * bool(repeat and row.cells["id"])


def _read_file(path: Path) -> Original:
    try:
        if not path.is_file():
            raise UnusableImage("missing_file", f"There is no file {str(path)!r}. Paths start at the CSV's folder.")
        return read_original(path)
    except OSError as error:
        raise UnusableImage("unreadable_file", f"{str(path)!r} cannot be read: {error.strerror}.") from error
