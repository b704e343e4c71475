"""Choose the reader for a batch's file."""

from pathlib import Path

from paraph.batch.csv_source import CsvSource
from paraph.batch.items import Source
from paraph.batch.x9 import CashLetter
from paraph.errors import ParaphError
from paraph.x9 import CASH_LETTER_SUFFIXES, is_cash_letter


def open_source(path: Path, account_pattern: str | None = None) -> Source:
    if is_cash_letter(path) or path.suffix.lower() in CASH_LETTER_SUFFIXES:  # or a damaged one would pass for CSV
        return CashLetter(path, account_pattern)
    if account_pattern is not None:
        raise ParaphError(f"An account pattern is for an X9 cash letter, which {path} is not. Leave it out.")
    return CsvSource(path)
