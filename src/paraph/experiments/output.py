"""What a reproduction leaves behind: report.html, results.json, and a results-NAME.csv for each table."""

import csv
import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from paraph.errors import ParaphError
from paraph.evaluation.plots import to_svg
from paraph.reports.page import write_page
from paraph.tables import as_text_cell

REPORT, RESULTS = "report.html", "results"

Cell = str | int | float | None


@dataclass(frozen=True)
class Table:
    """Cells hold plain values, which only the page rounds to `digits`; None or NaN is a value that is absent.

    The first `labels` columns are text. A table that is not `shown`, such as the points of a
    plot, goes to the CSV and JSON files alone.
    """

    name: str
    caption: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    labels: int = 1
    digits: int = 2
    shown: bool = True

    @property
    def values(self) -> list[list[Cell]]:
        return [[_plain(cell) for cell in row] for row in self.rows]

    @property
    def texts(self) -> list[list[str]]:
        return [[_text(cell, self.digits) for cell in row] for row in self.values]


@dataclass(frozen=True)
class Plot:
    figure: Figure
    caption: str

    @property
    def svg(self) -> str:
        return to_svg(self.figure)


@dataclass(frozen=True)
class Section:
    """Its plots stand side by side, above its tables."""

    title: str
    text: str = ""
    plots: Sequence[Plot] = ()
    tables: Sequence[Table] = ()


@dataclass(frozen=True)
class Claim:
    """A statement of the paper, tested on this corpus. `holds` is None if the corpus cannot tell."""

    statement: str
    holds: bool | None
    evidence: str


def claims_table(claims: Sequence[Claim], caption: str = "") -> Table:
    verdicts = {True: "yes", False: "no", None: "untested"}
    rows = [(claim.statement, verdicts[claim.holds], claim.evidence) for claim in claims]
    return Table("claims", caption, ("Claim", "Holds", "Evidence"), rows, labels=3)


def check_unused(folder: Path) -> None:
    """Refuse to overwrite earlier results."""
    if folder.exists() and not folder.is_dir():
        raise ParaphError(f"{folder} is a file. Give a folder for the results.")
    for path in (folder / REPORT, folder / f"{RESULTS}.json", *folder.glob(f"{RESULTS}-*.csv")):
        if path.exists():
            raise ParaphError(f"{folder} already holds {path.name}. Choose another folder, or delete this one first.")


def make_folder(folder: Path) -> None:
    """Call it before the long work too, so that a bad folder fails first."""
    check_unused(folder)
    folder.mkdir(parents=True, exist_ok=True)


def write_report(
    folder: Path,
    title: str,
    sections: Sequence[Section],
    *,
    subtitle: str = "",
    facts: Mapping[str, Cell],
    notes: Sequence[str] = (),
) -> Path:
    """Write every file, and return the page's path. `facts` say what was run, and `notes` what to beware of."""
    make_folder(folder)
    tables = [table for section in sections for table in section.tables]
    for table in tables:
        _write_csv(folder / f"{RESULTS}-{table.name}.csv", table)
    facts = {name: _plain(value) for name, value in facts.items()}
    records = {table.name: [dict(zip(table.columns, row, strict=True)) for row in table.values] for table in tables}
    results = {"title": title, "facts": facts, "notes": list(notes), "tables": records}
    (folder / f"{RESULTS}.json").write_text(json.dumps(results, indent=1) + "\n", encoding="utf-8")
    template = Path(__file__).with_name("reproduction.html")
    write_page(folder / REPORT, template, title=title, subtitle=subtitle, run=facts, remarks=notes, sections=sections)
    return folder / REPORT


def _write_csv(path: Path, table: Table) -> None:
    with path.open("w", newline="", encoding="utf-8") as file:
        rows: list[Sequence[object]] = [table.columns, *table.values]
        csv.writer(file).writerows(
            [as_text_cell(each) if isinstance(each, str) else each for each in row] for row in rows
        )


def _plain(cell: Cell | np.generic) -> Cell:
    value = cell.item() if isinstance(cell, np.generic) else cell
    if isinstance(value, float):
        return round(value, 6) if math.isfinite(value) else None
    return value


def _text(cell: Cell, digits: int) -> str:
    if cell is None:
        return "absent"
    return f"{cell:.{digits}f}" if isinstance(cell, float) else str(cell)
