"""The cheques of a cash letter as items."""

import os
from collections.abc import Iterator
from pathlib import Path

from paraph import x9
from paraph.batch.items import Item
from paraph.reasons import Reason
from paraph.registry import original_of, printable
from paraph.x9.micr import UNREAD

NO_IMAGE = Reason("missing_image", "The cash letter has no picture of this cheque's whole front.")
NO_ACCOUNT = Reason(
    "unreadable_account",
    "No whole account number is in the On-Us field. Read it from the cheque, or check the pattern.",
)
NO_SERIAL = Reason("unreadable_serial", "Part of the code line was not read, so a duplicate could go unnoticed.")


class CashLetter:
    """`account_pattern` is a regular expression for the On-Us field, with the groups `account` and perhaps `serial`."""

    def __init__(self, path: str | os.PathLike[str], account_pattern: str | None = None) -> None:
        self._path = Path(path)
        self._pattern = None if account_pattern is None else x9.account_pattern(account_pattern)

    def items(self) -> Iterator[Item]:
        return map(self._item, x9.read_cheques(self._path))

    def _item(self, cheque: x9.Cheque) -> Item:
        routing, front = cheque.code_line.routing, cheque.front
        account, serial = cheque.code_line.account_and_serial(self._pattern)
        has_account, is_unread = bool(account) and UNREAD not in account, UNREAD in routing + serial
        own = own_cells(cheque)
        # A counter cheque has no serial, and so repeats no other. Sorters differ in the zeros that they keep.
        key = routing, account.lstrip("0"), serial.lstrip("0")
        return Item(
            {"id": own["id"], "account": account, **own, "serial": serial},
            original_of(front) if front else None,
            page=1,
            fault=NO_IMAGE if not front else None if has_account else NO_ACCOUNT,
            doubts=(NO_SERIAL,) * is_unread,
            serial=key if has_account and key[-1] and not is_unread else None,
        )


def own_cells(cheque: x9.Cheque) -> dict[str, str]:
    """Those that no pattern changes."""
    cells = {
        "id": cheque.sequence,
        "amount": cheque.amount,
        "date": cheque.date or "",
        "routing": cheque.code_line.routing,
        "on_us": cheque.code_line.on_us,
    }
    return {name: printable(str(value)) for name, value in cells.items()}
