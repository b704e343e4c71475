"""The accounts on file. A rule is never changed: it is withdrawn, and stays in the account's history."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta
from decimal import Decimal

from sqlalchemy import Connection, Row, bindparam, insert, select, update

from paraph.decision.mandates import Mandate, Rule, signers_of
from paraph.errors import ParaphError
from paraph.notation import Notation, read_date
from paraph.registry.accounts.bands import Band, load_bands, store_bands
from paraph.registry.accounts.table import check_size, checked_rule, read_mandates
from paraph.registry.errors import NotFound
from paraph.registry.paging import USUAL_PAGE, Listing, in_steps, listing, one_more, starting_with
from paraph.registry.records import Record
from paraph.registry.signers.directory import active_references
from paraph.registry.storage.database import Database
from paraph.registry.storage.schema import mandates, now
from paraph.registry.text import account_id, actor, signer_id
from paraph.tables import TableSource

_ROWS = select(mandates).where(mandates.c.account.in_(bindparam("ids", expanding=True))).order_by(mandates.c.id)


@dataclass(frozen=True)
class RuleEntry(Record):
    id: int
    rule: Rule
    added_at: datetime
    added_by: str
    withdrawn_at: datetime | None
    withdrawn_by: str | None


@dataclass(frozen=True)
class Account(Record):
    """`rules` are those that count, each on its own days. `history` has the withdrawn ones too."""

    id: str
    rules: tuple[Rule, ...]
    history: tuple[RuleEntry, ...]

    def mandate(self, amount: Decimal | None, day: date) -> Mandate:
        return Mandate.of(self.rules, amount, day, (entry.rule for entry in self.history))


@dataclass(frozen=True)
class MandateImport(Record):
    """Of the file's `accounts`, `changed` got other rules. `without_references` are signers still to be enrolled."""

    accounts: int
    changed: int
    without_references: tuple[str, ...]


class Accounts:
    def __init__(self, database: Database) -> None:
        self._database = database

    def import_table(
        self, path: TableSource, *, notation: Notation | None = None, by: str | None = None
    ) -> MandateImport:
        """Give each account in a CSV file exactly the rules that it has there. All or nothing, and safe to repeat."""
        wanted = read_mandates(path, notation or Notation())
        named = signers_of(rule for rules in wanted.values() for rule in rules)
        with self._database.writing() as connection:
            changed = sum(_replace(connection, dict(step), actor(by)) for step in in_steps(wanted.items()))
            usable = {
                name for step in in_steps(named) for name, ids in active_references(connection, step).items() if ids
            }
        return MandateImport(len(wanted), changed, tuple(each for each in named if each not in usable))

    def replace(self, account: str, rules: Iterable[Rule], *, by: str | None = None) -> Account:
        """Give an account, new or on file, exactly these rules."""
        account, rules = account_id(account), tuple(map(checked_rule, rules))
        if not rules:
            raise ParaphError("An account needs a rule. To leave it none, end it.")
        check_size(rules)
        with self._database.writing() as connection:
            _replace(connection, {account: rules}, actor(by))
            return _find(connection, account)

    def end(
        self, account: str, *, signer: str | None = None, last_day: date | str | None = None, by: str | None = None
    ) -> Account:
        """End the mandate, or one signer's authority: at once, or for items dated after `last_day`."""
        account, signer = account_id(account), None if signer is None else signer_id(signer)
        day = None if last_day is None else read_date(last_day)
        with self._database.writing() as connection:
            found = _find(connection, account)
            if signer and signer not in signers_of(entry.rule for entry in found.history):
                raise NotFound(f"{signer!r} has never signed for the account {account!r}. Check the ID.")
            _replace(connection, {account: [new for old in found.rules for new in _ended(old, signer, day)]}, actor(by))
            return _find(connection, account)

    def get(self, account: str) -> Account:
        with self._database.reading() as connection:
            return _find(connection, account_id(account))

    def list(self, *, prefix: str = "", after: str | None = None, limit: int = USUAL_PAGE) -> Listing[Account]:
        """The accounts whose IDs start with `prefix`, in order of ID."""
        query = select(mandates.c.account).distinct().where(*starting_with(mandates.c.account, prefix, after))
        with self._database.reading() as connection:
            ids = connection.scalars(query.order_by(mandates.c.account).limit(one_more(limit))).all()
            found = load_accounts(connection, ids)
        return listing([found[each] for each in ids], limit)

    def bands(self) -> tuple[Band, ...]:
        with self._database.reading() as connection:
            return load_bands(connection)

    def set_bands(self, bands: Iterable[Band]) -> tuple[Band, ...]:
        """Replace the amount bands, which bind every item with an account or an amount."""
        with self._database.writing() as connection:
            store_bands(connection, bands)
            return load_bands(connection)


def load_accounts(connection: Connection, ids: Collection[str]) -> dict[str, Account]:
    """Those of `ids` that are on file."""
    entries: dict[str, list[RuleEntry]] = {}
    for row in connection.execute(_ROWS, {"ids": list(ids)}) if ids else ():
        entries.setdefault(row.account, []).append(_entry(row))
    return {
        account: Account(account, tuple(each.rule for each in history if not each.withdrawn_at), tuple(history))
        for account, history in entries.items()
    }


def unknown_account(account: str) -> NotFound:
    return NotFound(f"There is no account {account!r}. Check the ID, with its leading zeros, or import its mandate.")


def rules_naming(connection: Connection, signer: str) -> dict[int, list[str]]:
    """The other signers of each rule that names `signer`, by the rule's number."""
    rows = connection.execute(select(mandates).where(mandates.c.signers.contains(signer, autoescape=True)))
    named = {row.id: _entry(row).rule.signers for row in rows}
    return {number: [each for each in ids if each != signer] for number, ids in named.items() if signer in ids}


def drop_from_rules(connection: Connection, signer: str) -> None:
    """Or whoever is next enrolled under an erased ID would inherit its authority."""
    for number, others in rules_naming(connection, signer).items():
        connection.execute(update(mandates).where(mandates.c.id == number).values(signers="\n".join(others)))


def _find(connection: Connection, account: str) -> Account:
    if found := load_accounts(connection, [account]):
        return found[account]
    raise unknown_account(account)


def _entry(row: Row) -> RuleEntry:
    rule = Rule(tuple(filter(None, row.signers.split("\n"))), row.needed, row.above, row.first_day, row.last_day)
    return RuleEntry(row.id, rule, row.added_at, row.added_by, row.withdrawn_at, row.withdrawn_by)


def _replace(connection: Connection, wanted: Mapping[str, Sequence[Rule]], by: str) -> int:
    """Return how many accounts changed."""
    stored, moment = load_accounts(connection, wanted), now()
    withdrawn: list[dict[str, int]] = []
    added: list[dict[str, object]] = []
    changed = 0
    for account, rules in wanted.items():
        missing, before = Counter(rules), len(withdrawn) + len(added)
        for entry in stored[account].history if account in stored else ():
            if not entry.withdrawn_at and missing[entry.rule]:
                missing[entry.rule] -= 1
            elif not entry.withdrawn_at:
                withdrawn.append({"number": entry.id})
        added += [vars(rule) | {"account": account, "signers": "\n".join(rule.signers)} for rule in missing.elements()]
        changed += len(withdrawn) + len(added) > before
    if withdrawn:
        statement = update(mandates).where(mandates.c.id == bindparam("number"))
        connection.execute(statement.values(withdrawn_at=moment, withdrawn_by=by), withdrawn)
    if added:
        connection.execute(insert(mandates).values(added_at=moment, added_by=by), added)
    return changed


def _ended(rule: Rule, signer: str | None, last_day: date | None) -> Iterator[Rule]:
    """What remains of a rule. One that is left with too few signers stays, so that no laxer one takes its place."""
    if (signer and signer not in rule.signers) or (last_day and (rule.last_day or date.max) <= last_day):
        yield rule
        return
    if last_day and (rule.first_day or date.min) <= last_day:
        yield replace(rule, last_day=last_day)
        rule = replace(rule, first_day=last_day + timedelta(days=1))
    if signer:
        yield replace(rule, signers=tuple(each for each in rule.signers if each != signer))
