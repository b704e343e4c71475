"""Choose the reader for a batch's file."""

from pathlib import Path

from paraph.batch.csv_source import CsvSource
from paraph.batch.items import Source


def open_source(path: Path) -> Source:
    return CsvSource(path)
