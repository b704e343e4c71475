"""Mandates as the rows of a CSV file."""

import re
from collections.abc import Iterable
from dataclasses import replace

from paraph.decision.mandates import Rule, signers_of
from paraph.errors import ParaphError
from paraph.notation import Notation, read_amount, read_date
from paraph.registry.text import MAX_SIGNERS, account_id, permitted_signers, split_signers
from paraph.tables import TableSource, read_rows

COLUMNS, LIMITS = ("account", "signers", "needed"), ("above", "from", "until")
LIKE_A_LIMIT = re.compile(
    r"\b(above|over|amount|limit|threshold|from|start|begin|since|until|till|to|ends?|expir\w*)\b"
)


def read_mandates(path: TableSource, notation: Notation) -> dict[str, tuple[Rule, ...]]:
    """Each account's rules. One faulty row refuses the file, since the other rows alone might ask for too little."""
    mandates: dict[str, list[Rule]] = {}
    for row in read_rows(path, COLUMNS):
        try:
            if not mandates:
                _check_columns(row.cells)
            rules = mandates.setdefault(account_id(row.cells["account"]), [])
            rule = checked_rule(_rule(row.cells, notation))
            if (rules.count(rule) + 1) * rule.needed > len(rule.signers):
                raise ParaphError("The row repeats an earlier one, and its signers are too few for both. Remove it.")
            rules.append(rule)
            check_size(rules)
        except ParaphError as error:
            raise ParaphError(f"{path}, line {row.line}: {error} Nothing was imported.") from error
    if not mandates:
        raise ParaphError(f"{path} has no rows below its header.")
    return {account: tuple(rules) for account, rules in mandates.items()}


def checked_rule(rule: Rule) -> Rule:
    if isinstance(rule.signers, str):
        raise ParaphError(f"A rule's signers are a tuple of IDs, such as ({rule.signers!r},).")
    signers = permitted_signers(rule.signers)
    if not 0 < rule.needed <= len(signers):
        raise ParaphError(f"Of {len(signers)} different signers, {rule.needed} cannot be needed. Set them apart by |.")
    first_day, last_day = (day and read_date(day) for day in (rule.first_day, rule.last_day))
    if first_day and last_day and first_day > last_day:
        raise ParaphError(f"The rule ends on {last_day}, before it begins on {first_day}.")
    above = None if rule.above is None else read_amount(rule.above)
    return replace(rule, signers=signers, above=above, first_day=first_day, last_day=last_day)


def check_size(rules: Iterable[Rule]) -> None:
    if len(signers_of(rules)) > MAX_SIGNERS:
        raise ParaphError(f"An account may have {MAX_SIGNERS} signers.")


def _check_columns(cells: dict[str, str]) -> None:
    """A limit under another name would be passed over, and the mandate be laxer than was meant."""
    for name in cells.keys() - {*COLUMNS, *LIMITS}:
        if LIKE_A_LIMIT.search(name.replace("_", " ")) and not cells.keys() >= set(LIMITS):
            raise ParaphError(f"The column {name!r} is not read. Name it above, from or until, or remove it.")


def _rule(cells: dict[str, str], notation: Notation) -> Rule:
    needed = re.fullmatch(r"(\d{1,3})(?:[.,]0{1,2})?", cells["needed"])
    if not needed:
        raise ParaphError(f"The column needed says {cells['needed']!r:.40}. Write how many must sign, such as 2.")
    above, first_day, last_day = (cells.get(column) for column in LIMITS)
    return Rule(
        tuple(split_signers(cells["signers"])),
        int(needed[1]),
        read_amount(above, notation.decimal_mark) if above else None,
        read_date(first_day, notation.date_order) if first_day else None,
        read_date(last_day, notation.date_order) if last_day else None,
    )
