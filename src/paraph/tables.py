"""CSV files as spreadsheets save them."""

import csv
import io
import os
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import TextIO

from paraph.errors import ParaphError

SEPARATORS = ",;\t"
HEADER_WITHIN = 100  # lines
LONGEST_LINE = 100_000
SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[,;\t]*\r?\n?', re.IGNORECASE)
KEPT_AS_TEXT = re.compile(r'="([^"]*)"')  # how exports keep a spreadsheet from making 123 of 00123
# A spreadsheet that expects another separator also starts a cell after a semicolon, tab or line break.
FORMULA_START = re.compile(r"^(?=[\t\r]|\s*[-=+@\uff1d\uff0b\uff0d\uff20])|(?<=[;\t\r\n])(?=[-=+@])")


@dataclass(frozen=True)
class Row:
    """The trimmed cells of one record by lower-case column name, and the line on which it ends.

    `fault` says why the cells cannot be trusted.
    """

    line: int
    cells: dict[str, str]
    fault: str | None = None


@dataclass(frozen=True)
class TableInMemory:
    """An uploaded file, which is read as one on disk is."""

    name: str
    data: bytes

    def open(self, *, newline: str, encoding: str) -> TextIO:
        return io.TextIOWrapper(io.BytesIO(self.data), encoding, newline=newline)

    def __str__(self) -> str:
        return self.name


TableSource = str | os.PathLike[str] | TableInMemory


def read_rows(path: TableSource, required: Sequence[str], *, keep_faulty: bool = False) -> Iterator[Row]:
    """Stream the records below the header that names every `required` column.

    A record with more cells than the header is an error, unless `keep_faulty` is set.
    """
    source = path if isinstance(path, TableInMemory) else Path(path)
    with source.open(newline="", encoding="utf-8-sig") as file:
        lines = _lines(path, file)
        head = list(islice(lines, HEADER_WITHIN))
        separator, header_line, names = _find_header(path, head, required)
        reader = csv.reader(chain(head[header_line:], lines), delimiter=separator, skipinitialspace=True, strict=True)
        line = header_line
        try:
            for record in reader:
                line = header_line + reader.line_num
                cells = [_value(cell) for cell in record]
                if not any(cells) or _names(cells) == names:  # the header repeats where files were joined
                    continue
                row = _row(line, names, cells, separator)
                if row.fault and not keep_faulty:
                    raise ParaphError(f"{path}: {row.fault}")
                yield row
        except csv.Error as error:
            raise ParaphError(f"{path}: line {line + 1} is not valid CSV ({error}). Check its quotes.") from error


def named_file(table: Path, cell: str) -> Path:
    """The file that a cell names: relative to the table, with either kind of slash and of accent."""
    name = cell.replace("\\", "/")
    if (
        not name.isascii()
    ):  # macOS may store an accent apart from its letter, and other systems keep the two forms apart
        forms = (name, unicodedata.normalize("NFC", name), unicodedata.normalize("NFD", name))
        name = next((form for form in forms if os.path.lexists(table.parent / form)), name)
    return table.parent / name


def as_text_cell(value: str) -> str:
    """Keep a spreadsheet from running `value` as a formula."""
    return FORMULA_START.sub("'", value)


def csv_line(cells: Iterable[object]) -> bytes:
    """One record in UTF-8. Numbers stay numbers, and text cannot become a formula."""
    line = io.StringIO()
    csv.writer(line).writerow([as_text_cell(cell) if isinstance(cell, str) else cell for cell in cells])
    return line.getvalue().encode(errors="replace")


def _lines(path: TableSource, file: TextIO) -> Iterator[str]:
    try:
        while line := file.readline(LONGEST_LINE):
            if len(line) == LONGEST_LINE:
                raise ParaphError(f"{path} has a line of {LONGEST_LINE:,} characters or more. Is it a CSV file?")
            yield line
    except UnicodeDecodeError as error:
        raise ParaphError(f'{path} is not UTF-8 text. Save it from the spreadsheet as "CSV UTF-8".') from error


def _find_header(path: TableSource, head: list[str], required: Sequence[str]) -> tuple[str, int, list[str]]:
    """The separator, last line and column names of the first record with the most required names."""
    declared = SEPARATOR_LINE.fullmatch(head[0]) if head else None
    candidates = [each for separator in (declared[1] if declared else SEPARATORS) for each in _headers(head, separator)]
    if not candidates:
        raise ParaphError(f"{path} is empty. It needs a header with the columns {', '.join(required)}.")
    separator, line, names = max(candidates, key=lambda each: (len({*required} & {*each[2]}), -each[1], len(each[2])))
    if missing := [name for name in required if name not in names]:
        raise ParaphError(
            f"{path} has no column {', '.join(missing)}. Line {line} reads {separator.join(names)[:200]!r}. "
            f"It needs a header with the columns {', '.join(required)}, and to be saved as CSV UTF-8."
        )
    if repeated := [name for name, count in Counter(names).items() if name and count > 1]:
        raise ParaphError(f"{path}: line {line} names the column {', '.join(repeated)} twice. Rename or remove one.")
    return separator, line, names


def _headers(head: list[str], separator: str) -> Iterator[tuple[str, int, list[str]]]:
    reader = csv.reader(head, delimiter=separator, skipinitialspace=True)
    try:
        for record in reader:
            if any(names := _names(record)):
                yield separator, reader.line_num, names
    except (csv.Error, ValueError):
        return  # the wrong separator can make one endless cell of the file


def _names(cells: list[str]) -> list[str]:
    return [cell.strip().lower() for cell in cells]


def _value(cell: str) -> str:
    cell = cell.strip()
    return kept[1] if (kept := KEPT_AS_TEXT.fullmatch(cell)) else cell


def _row(line: int, names: list[str], cells: list[str], separator: str) -> Row:
    named = {name: cell for name, cell in zip(names, cells + [""] * len(names), strict=False) if name}
    if any(cells[len(names) :]):
        fault = f"Line {line} has more cells than the header. Put quotes around a value that holds {separator!r}."
        return Row(line, named, fault)
    return Row(line, named)
