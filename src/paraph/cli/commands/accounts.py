import json
import sys
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING

import click

from paraph.cli import options
from paraph.cli.store import by_option, print_records, with_notation, with_store
from paraph.errors import ParaphError
from paraph.notation import Notation

if TYPE_CHECKING:
    from paraph.registry import Account, Band, Registry

MAX_NAMED = 10

_account = click.argument("account", metavar="ID", help="The account.")


@click.group()
def accounts() -> None:
    """Import, list, show or end accounts' mandates, and set amount bands."""


@accounts.command("import")
@click.argument(
    "table", type=options.FILE, metavar="MANDATES.csv", help="Columns account, signers, needed; above, from, until."
)
@with_notation
@by_option
@options.registry
@options.as_json
def import_mandates(table: Path, notation: Notation, by: str | None, registry: str | None, as_json: bool) -> None:
    """Give each account in the file exactly the rules that it has there. Safe to repeat."""
    from paraph.registry import Registry

    with Registry(registry) as store:
        done = store.accounts.import_table(table, notation=notation, by=by)
    if lacking := done.without_references:
        more = f" and {len(lacking) - MAX_NAMED} more" if lacking[MAX_NAMED:] else ""
        print(
            f"Warning: There are no references of {', '.join(lacking[:MAX_NAMED])}{more}. Enrol some.", file=sys.stderr
        )
    print(done.to_json() if as_json else f"Accounts: {done.accounts}. New or changed: {done.changed}.")


@accounts.command("list")
@click.option("--prefix", default="", help="Only the IDs that start so.")
@with_store
def list_accounts(store: "Registry", prefix: str, as_json: bool) -> None:
    """List the accounts with their rules."""
    from paraph.registry import every

    print_records(
        every(store.accounts.list, prefix=prefix),
        as_json,
        f"{'account':24} rules",
        lambda each: f"{each.id:24} {'; '.join(map(str, each.rules)) or 'ended'}",
    )


@accounts.command()
@_account
@with_store
def show(store: "Registry", account: str, as_json: bool) -> None:
    """Show an account's rules, the withdrawn ones too."""
    _print(store.accounts.get(account), as_json)


@accounts.command()
@_account
@click.option("--signer", metavar="ID", help="End only this signer's authority.")
@click.option("--last-day", metavar="YYYY-MM-DD", help="Still honour the items dated up to this day.")
@by_option
@with_store
def end(
    store: "Registry", account: str, signer: str | None, last_day: str | None, by: str | None, as_json: bool
) -> None:
    """End an account's mandate. Its history stays."""
    _print(store.accounts.end(account, signer=signer, last_day=last_day, by=by), as_json)


@accounts.command()
@click.argument("given", nargs=-1, metavar="[AMOUNT=RATE|review...]", help="Such as 10000=0.1% 50000=review.")
@click.option("--clear", is_flag=True, help="Remove all the bands.")
@with_store
def bands(store: "Registry", given: tuple[str, ...], clear: bool, as_json: bool) -> None:
    """Show or replace the amounts above which a stricter false-accept rate holds, or a person decides."""
    current = store.accounts.set_bands([_band(each) for each in given]) if given or clear else store.accounts.bands()
    if as_json:
        print(json.dumps([each.to_dict() for each in current]))
        return
    for each in current:
        print(f"Above {each.above:,}: {f'false accept {each.false_accept:g}' if each.false_accept else 'review'}")
    if not current:
        print("There are no bands.")


def _band(text: str) -> "Band":
    from paraph.notation import read_amount
    from paraph.registry import Band

    amount, _, rate = text.partition("=")
    if not rate:
        raise ParaphError(f"{text!r} is not a band. Write it as 10000=0.1% or 50000=review.")
    return Band(read_amount(amount), None if rate.lower() == "review" else options.share(rate))


def _print(account: "Account", as_json: bool) -> None:
    if as_json:
        print(account.to_json())
        return
    print(f"{account.id}\nadded       state      rule")
    for each in account.history:
        state = "in force" if each.rule.in_force(date.today()) else "not today"
        withdrawal = f"; withdrawn {each.withdrawn_at:%Y-%m-%d} by {each.withdrawn_by}" if each.withdrawn_at else ""
        state = "withdrawn" if withdrawal else state
        print(f"{each.added_at:%Y-%m-%d}  {state:9}  {each.rule}  (added by {each.added_by}{withdrawal})")
