"""Clear an X9 cash letter: its cheques as a batch's items, and the rejected ones as a return file."""

from paraph.batch.x9.returns import Returns, write_returns
from paraph.batch.x9.source import CashLetter

__all__ = ["CashLetter", "Returns", "write_returns"]
