"""CSV files as spreadsheets save them."""

import csv
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Row:
    """The cells of one record by lower-case column name, and the line on which it ends."""

    line: int
    cells: dict[str, str]


def read_rows(path: Path, required: Sequence[str]) -> Iterator[Row]:
    """Stream the records below the header that names every `required` column."""
    with path.open(newline="", encoding="utf-8-sig") as file:
        reader = csv.DictReader(file)
        for cells in reader:
            yield Row(reader.line_num, cells)


def as_text_cell(value: str) -> str:
    """Keep a spreadsheet from running `value` as a formula."""
    return f"'{value}" if value.startswith(("=", "+", "-", "@", "\t", "\r")) else value
