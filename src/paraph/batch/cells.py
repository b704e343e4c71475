"""What an item's cells ask for."""

import re
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import PureWindowsPath
from typing import Any

from paraph.batch.items import Item
from paraph.decision.forms import Form
from paraph.errors import ParaphError
from paraph.names import clean_name
from paraph.notation import Notation, read_amount, read_date
from paraph.reasons import Reason
from paraph.registry import (
    BAD_AMOUNT,
    BAD_DATE,
    LONGEST_NAME,
    RowMarks,
    Submission,
    account_id,
    cleaned_form,
    digest_of,
    permitted_signers,
    place_mark,
    printable,
    split_signers,
    who_mark,
)

FROM_A_COLUMN = re.compile(r"\{(.+)\}")


@dataclass(frozen=True)
class Reading:
    """How to read every row. A field of the `form` whose signer is `{column}` is signed by whom that column names."""

    notation: Notation
    form: Form | None
    by: str

    def check_columns(self, name: object, columns: Collection[str]) -> None:
        if not self.form:
            if "signer" not in columns and "account" not in columns:
                raise ParaphError(f"{name} has no column signer or account. Add one, to say who must sign each item.")
            return
        wanted = [column for signer in self.form.signers if (column := _column_of(signer))]
        if missing := [column for column in wanted if column not in columns]:
            raise ParaphError(f"The form takes a signer from the column {missing[0]}, but {name} has none.")
        if "signer" in columns and "signer" not in wanted:
            raise ParaphError(
                f"The form does not say where the signer of {name} signs. Give a field the signer {{signer}}."
            )

    def submission(self, item: Item) -> Submission:
        cells = {name: "\n".join(map(printable, cell.split("\n"))) for name, cell in item.cells.items()}
        amount, bad_amount = _read(read_amount, cells.get("amount"), self.notation.decimal_mark, BAD_AMOUNT)
        date, bad_date = _read(read_date, cells.get("date"), self.notation.date_order, BAD_DATE)
        asked = Submission(
            (),
            item.original,
            self.by,
            item.page,
            item.zone,
            item.doubts,
            _short(cells.get("id")),
            amount=amount,
            date=date,
            source=_short(cells.get("source")),
            serial=item.serial,
            columns=cells,
            fault=item.fault,
            unread=bad_amount + bad_date,
        )
        try:
            return self._with_form(asked, item) if self.form else _with_signers(asked, item.cells)
        except ParaphError as error:
            return replace(asked, fault=Reason("bad_row", str(error)))

    def _with_form(self, asked: Submission, item: Item) -> Submission:
        assert self.form
        if item.page or item.zone:
            raise ParaphError("The form says where to look. Leave the row's page and zone empty.")
        form = cleaned_form(self.form, lambda signer: item.cells[column] if (column := _column_of(signer)) else signer)
        return replace(asked, signers=form.signers, form=form, account=_account(item.cells))


def marks_of(item: Item) -> RowMarks:
    """Where the image lies is no part of a row, and neither is how a spreadsheet spells its amount or date."""
    cells = {name: cell for name, cell in item.cells.items() if cell and name != "image"}
    for name, read in (("amount", read_amount), ("date", read_date)):
        if name in cells:
            with suppress(ParaphError):
                cells[name] = str(read(cells[name]))
    content = item.original.digest if item.original else None
    bare = digest_of((sorted(cells.items()), PureWindowsPath(item.cells.get("image", "")).name))
    who = clean_name(cells.get("account", "")) or who_mark(map(clean_name, split_signers(cells.get("signer", ""))))
    digest = digest_of((sorted(cells.items()), content)) if content else bare
    return RowMarks(digest, bare, content, _short(cells.get("id")), place_mark(item.page, item.zone), printable(who))


def _with_signers(asked: Submission, cells: dict[str, str]) -> Submission:
    signers, account = split_signers(cells.get("signer", "")), _account(cells)
    if not (signers or account):
        raise ParaphError("The row has no signer and no account. Fill one in, or remove the row.")
    others = split_signers(cells.get("household", ""))
    return replace(
        asked,
        signers=permitted_signers(signers) if signers else (),
        account=account,
        others=permitted_signers(others) if others else (),
    )


def _account(cells: dict[str, str]) -> str | None:
    return account_id(cells["account"]) if cells.get("account") else None


def _read(read: Callable[..., Any], cell: str | None, hint: str | None, code: str) -> tuple[Any, tuple[Reason, ...]]:
    try:
        return read(cell, hint) if cell else None, ()
    except ParaphError as error:
        return None, (Reason(code, str(error)),)


def _column_of(signer: str) -> str | None:
    return found[1].strip().lower() if (found := FROM_A_COLUMN.fullmatch(signer)) else None


def _short(cell: str | None) -> str | None:
    return printable(cell or "")[:LONGEST_NAME] or None
