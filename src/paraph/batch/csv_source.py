"""The rows of a CSV file as items."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from paraph.batch.items import Item
from paraph.errors import ParaphError, UnusableImage
from paraph.images import path_of
from paraph.reasons import Reason
from paraph.registry import REVIEW_REQUESTED, Original, check_filled, place_of, read_original
from paraph.tables import Row, named_file, read_rows

COLUMNS = ("id", "image")
REVIEW_COLUMNS = ("review", "force_review", "force review", "force-review")
NO_REVIEW = {"", "0", "0.0", "f", "false", "n", "no", "off"}  # any other mark errs on the safe side


@dataclass(frozen=True)
class CsvSource:
    path: Path

    def items(self) -> Iterator[Item]:
        read = lru_cache(maxsize=1)(_read_file)  # the pages of one document follow each other
        for row in read_rows(self.path, COLUMNS, keep_faulty=True):
            yield self._item(row, read)

    def _item(self, row: Row, read: Callable[[Path], Original]) -> Item:
        forced = any(row.cells.get(column, "").lower() not in NO_REVIEW for column in REVIEW_COLUMNS)
        doubts, original = (REVIEW_REQUESTED,) * forced, None
        try:
            if row.fault:
                raise ParaphError(row.fault)
            check_filled(row, "image")
            page, zone = place_of(row)
            if not path_of(row.cells["image"]):  # it must not be echoed
                raise ParaphError("The image cell holds no file's name. Save the image, and give its path.")
            original = read(named_file(self.path, row.cells["image"]))
        except UnusableImage as error:
            return Item(row.cells, fault=error.reason, doubts=doubts)
        except ParaphError as error:
            return Item(row.cells, fault=Reason("bad_row", str(error)), doubts=doubts)
        return Item(row.cells, original, page, zone, doubts=doubts)


def _read_file(path: Path) -> Original:
    try:
        if not path.is_file():
            raise UnusableImage("missing_file", f"There is no file {str(path)!r}. Paths start at the CSV's folder.")
        return read_original(path)
    except OSError as error:
        raise UnusableImage("unreadable_file", f"{str(path)!r} cannot be read: {error.strerror}.") from error
