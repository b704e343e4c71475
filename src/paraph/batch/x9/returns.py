"""The rejected cheques of a cash letter as a return file.

The registry keeps only a cheque's front, so its back and its endorsements come from the cash letter itself.
"""

import datetime as dt
import os
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal
from itertools import chain
from pathlib import Path

from paraph import x9
from paraph.batch.x9.source import own_cells
from paraph.decision.result import Decision
from paraph.errors import ParaphError
from paraph.registry import Case, Record, Registry, Status, digest_of, every, rejections
from paraph.x9 import ReturnReason

# By a reviewer's reason or, failing that, by the first of the machine's that is here.
RETURN_REASONS = {
    code: reason
    for reason, codes in {
        ReturnReason.DUPLICATE: "duplicate_item duplicate_serial",
        ReturnReason.SIGNATURE_MISSING: "signature_missing second_signature_missing same_hand no_signature blank "
        "print_only",
        ReturnReason.NOT_AUTHORISED: "not_authorised authority_ended",
        ReturnReason.SIGNATURE_IRREGULAR: "signature_differs copied_signature differs inconclusive copy_of_reference "
        "seen_before other_writing",
        ReturnReason.UNUSABLE_IMAGE: "unreadable_image unreadable missing_image unknown_format low_resolution cut_off",
        ReturnReason.REFER_TO_MAKER: "other",
    }.items()
    for code in codes.split()
}
MATCHING_CELLS = "id", "amount", "date", "routing", "on_us"
PAID, WAITING, UNLOGGED = "paid", "waiting", "unlogged"


@dataclass(frozen=True)
class Returns(Record):
    """Of the cash letter's cheques, `waiting` have no person's decision yet, and `unlogged` have no case."""

    returned: int
    amount: Decimal
    waiting: int
    unlogged: int


def write_returns(registry: Registry, cash_letter: str | os.PathLike[str], out: str | os.PathLike[str]) -> Returns:
    """Write the cheques of `cash_letter` that stand rejected after review, addressed to the bank that sent it."""
    path, out = Path(cash_letter), Path(out)
    if out.exists() and out.samefile(path):
        raise ParaphError(f"The returns would replace {path}. Name another file to write.")
    cheques, fates = x9.read_cheques(path), _fates(registry, path)
    if not (first := next(cheques, None)):
        raise ParaphError(f"{path} holds no cheque to return. Name the cash letter that `paraph batch` read.")
    envelope, counts, amount = _reply_to(first), Counter[str](), Decimal("0.00")

    def items() -> Iterator[list]:
        nonlocal amount
        for cheque in chain([first], cheques):
            own = fates.get(_key(own_cells(cheque)))
            fate = own.pop(0) if own else UNLOGGED
            counts[fate] += 1
            if isinstance(fate, ReturnReason):
                amount += cheque.amount
                yield x9.returned(envelope, cheque, fate)
        if set(counts) == {UNLOGGED}:
            raise ParaphError(f"The latest batch named {path.name} is not of this file. Run `paraph batch` on it.")

    with registry.database.export_to(out) as file:
        x9.write_file(file, envelope, items(), returns=True)
    return Returns(sum(counts[each] for each in ReturnReason), amount, counts[WAITING], counts[UNLOGGED])


def _fates(registry: Registry, path: Path) -> dict[bytes, list[str]]:
    """A cheque that is in the file twice has two cases, in the same order."""
    fates = defaultdict(list)
    for case in every(registry.cases.list, batch=str(path.resolve())):
        fates[_key(case.columns)].append(_fate(case))
    return fates


def _fate(case: Case) -> str:
    if case.outcome != Decision.REJECT:
        return PAID if case.status == Status.CLOSED else WAITING
    found = [each.code for each in case.reasons]
    found.sort(key=lambda code: RETURN_REASONS.get(code) != ReturnReason.DUPLICATE)  # its signature repeats too
    codes = [*(each.reason for each in rejections(case)), *found]
    return next((RETURN_REASONS[code] for code in codes if code in RETURN_REASONS), ReturnReason.REFER_TO_MAKER)


def _key(cells: Mapping[str, str]) -> bytes:
    return digest_of([cells.get(name) for name in MATCHING_CELLS])


def _reply_to(cheque: x9.Cheque) -> x9.Envelope:
    header = cheque.file
    return x9.Envelope(
        origin=header["destination"],
        destination=header["origin"],
        created=dt.datetime.now(),
        origin_name=header["destination_name"],
        destination_name=header["origin_name"],
        usage=header["usage"],
        standard=header["standard"],
        encoding=cheque.encoding,
    )
