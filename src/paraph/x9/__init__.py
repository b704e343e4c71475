"""Image cash letters (ANSI X9.37 and X9.100-187), in which banks exchange cheques and return them."""

from paraph.x9.framing import CASH_LETTER_SUFFIXES, is_cash_letter
from paraph.x9.micr import CodeLine, account_pattern
from paraph.x9.reader import Cheque, read_cheques
from paraph.x9.returns import ReturnReason, returned
from paraph.x9.writer import Envelope, presented, write_file

__all__ = [
    "CASH_LETTER_SUFFIXES",
    "Cheque",
    "CodeLine",
    "Envelope",
    "ReturnReason",
    "account_pattern",
    "is_cash_letter",
    "presented",
    "read_cheques",
    "returned",
    "write_file",
]
