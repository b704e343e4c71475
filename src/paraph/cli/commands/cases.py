import json
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime, timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from paraph.cli import options
from paraph.cli.store import by_option, confirm, print_records, with_store, yes_option
from paraph.decision.result import Decision
from paraph.errors import ParaphError

if TYPE_CHECKING:
    from paraph.registry import Case, Registry

FILTERS = (
    click.Option(["--find", "text"], metavar="TEXT", help="Any part of an item's ID, account or signer."),
    click.Option(["--account"], metavar="ID", help="Only this account's cases."),
    click.Option(["--outcome"], type=click.Choice(["accept", "reject"]), help="As it stands after review."),
    click.Option(["--signer"], metavar="ID", help="Only this signer's cases."),
    click.Option(["--status"], type=click.Choice(["waiting", "escalated", "closed"]), help="Only cases in this state."),
    click.Option(["--decision"], type=click.Choice([each.value for each in Decision]), help="As the machine decided."),
    click.Option(["--id", "label"], metavar="ID", help="Only the item with this ID of yours."),
    click.Option(["--batch"], type=options.PATH, metavar="CASES.csv", help="Only the latest batch of this list."),
    click.Option(["--since"], type=click.DateTime(), metavar="YYYY-MM-DD", help="Only cases from this local time on."),
)
_case = click.argument("case", type=int, help="The case's number.")


@click.group()
def cases() -> None:
    """Read, add to, export or purge the decision log."""


@cases.command("list", params=[*FILTERS])
@with_store
def list_cases(store: "Registry", as_json: bool, **filters: Any) -> None:
    """List cases, oldest first."""
    header = f"{'case':>8}  {'submitted (UTC)':16}  decision   score  now        {'decided by':12}  signer"
    print_records(_filtered(store, **filters), as_json, header, _line)


@cases.command()
@_case
@with_store
def show(store: "Registry", case: int, as_json: bool) -> None:
    """Show a case and its history."""
    _print(store.cases.get(case), as_json)


@cases.command()
@_case
@options.out("FILE", "The .pdf or .html file to write.")
@options.method
@options.model
@options.registry
@options.as_json
def report(case: int, out: Path, method: str | None, model: Path | None, registry: str | None, as_json: bool) -> None:
    """Write a case as it was decided, with its evidence and history. The log stays as it is."""
    from paraph.registry import Registry, write_case_report
    from paraph.verifier import Verifier

    with Registry(registry, Verifier(method, model=model), create=False) as store:
        write_case_report(store, case, out)
    print(json.dumps({"out": str(out)}) if as_json else f"Wrote {out}.")


@cases.command(params=[*FILTERS])
@options.out("FILE", "The file to write: CSV, or X9 with --returns.")
@click.option("--returns", type=options.FILE, metavar="CASH_LETTER", help="Write its rejected cheques as an X9 file.")
@with_store
def export(store: "Registry", out: Path, returns: Path | None, as_json: bool, **filters: Any) -> None:
    """Save one row for each item, with the outcome that stands after review."""
    from paraph.registry import case_table
    from paraph.x9 import CASH_LETTER_SUFFIXES

    if returns:
        if any(filters.values()):
            raise ParaphError("--returns takes no filter: it writes every rejected cheque of that cash letter.")
        _write_returns(store, returns, out, as_json)
        return
    if out.suffix.lower() in CASH_LETTER_SUFFIXES:
        raise ParaphError("For an X9 return file, add --returns and the cash letter. For a table, name a .csv file.")
    if filters["batch"] and filters["batch"].resolve() == out.resolve():
        raise ParaphError(f"The export would replace the batch {out}. Name another file to write.")
    listed = _filtered(store, **filters)
    latest = (
        store.cases.list(batch=str(filters["batch"].resolve()), newest_first=True, limit=1)
        if filters["batch"]
        else None
    )
    with store.database.export_to(out) as file:
        file.writelines(case_table(listed, list(latest.items[0].columns) if latest else ()))
    print(json.dumps({"out": str(out)}) if as_json else f"Wrote {out}.")


@cases.command()
@_case
@click.argument("action", type=click.Choice(["accept", "reject", "escalate", "undo"]))
@click.option("--note", default="", help="Why.")
@click.option("--reason", metavar="CODE", help="Why it is rejected. `paraph cases rules` lists the codes.")
@click.option("--overrule", is_flag=True, help="Decide although a person already has.")
@by_option
@with_store
def decide(
    store: "Registry",
    case: int,
    action: str,
    note: str,
    reason: str | None,
    overrule: bool,
    by: str | None,
    as_json: bool,
) -> None:
    """Add a person's decision to a case, or undo one's own. Nothing is overwritten."""
    if action == "undo":
        _print(store.reviews.undo(case, by=by, note=note), as_json)
    else:
        _print(store.reviews.decide(case, action, by=by, note=note, reason=reason, overrule=overrule), as_json)


@cases.command()
@_case
@click.option("--signer", metavar="ID", help="Whose it is, on a joint account.")
@click.option("--signature", type=int, metavar="N", help="Which it is, from 1, if the item has several.")
@by_option
@with_store
def promote(
    store: "Registry", case: int, signer: str | None, signature: int | None, by: str | None, as_json: bool
) -> None:
    """Make a reference of a signature that a person has accepted."""
    _print(store.reviews.promote(case, signer=signer, signature=signature, by=by), as_json)


@cases.command()
@click.option("--rejections", type=int, metavar="N", help="How many people must agree to reject a case.")
@click.option("--distinct-groups/--any-groups", default=None, help="Whether each must be of another group.")
@click.option("--require-reason/--optional-reason", default=None, help="For one person. Several always give one.")
@click.option("--order", type=click.Choice(["oldest", "largest"]), help="What comes first: age or amount.")
@with_store
def rules(store: "Registry", as_json: bool, **changes: Any) -> None:
    """Show or change the rules of review."""
    from paraph.registry import REJECT_REASONS

    if given := {name: value for name, value in changes.items() if value is not None}:
        store.reviews.set_rules(replace(store.reviews.rules(), **given))
    now = store.reviews.rules()
    if as_json:
        print(now.to_json())
        return
    print(f"People needed to reject a case: {now.rejections}{', of different groups' if now.needs_groups else ''}.")
    print(f"The queue starts with the {'largest amount' if now.order == 'largest' else 'oldest case'}.")
    print(f"A rejection {'must' if now.needs_reason else 'may'} give one of these reasons:")
    for code, words in REJECT_REASONS.items():
        print(f"  {code:25} {words}")


@cases.command()
@click.option("--older-than", type=click.IntRange(0, 36_500), required=True, metavar="DAYS", help="The least age.")
@click.option("--include-waiting", is_flag=True, help="Also those that nobody has decided.")
@yes_option
@with_store
def purge(store: "Registry", older_than: int, include_waiting: bool, yes: bool, as_json: bool) -> None:
    """Destroy old cases and their images."""
    confirm(f"Destroy the cases older than {older_than} days?", yes)
    count = store.purge(timedelta(days=older_than), include_waiting=include_waiting)
    print(json.dumps({"purged": count}) if as_json else f"Cases purged: {count}.")


def _write_returns(store: "Registry", cash_letter: Path, out: Path, as_json: bool) -> None:
    from paraph.batch.x9 import write_returns

    done = write_returns(store, cash_letter, out)
    if as_json:
        print(done.to_json())
        return
    print(f"Wrote {out}. Cheques returned: {done.returned}, for {done.amount:,} in all.")
    if done.waiting or done.unlogged:
        print(f"Not in it: {done.waiting} that still wait for a person, and {done.unlogged} that are not in the log.")


def _filtered(store: "Registry", batch: Path | None, since: datetime | None, **filters: Any) -> "Iterator[Case]":
    from paraph.registry import every

    if since and not 1970 <= since.year < 3000:
        raise ParaphError(f"--since names the year {since.year}. Write the date as YYYY-MM-DD.")
    name = str(batch.resolve()) if batch else None
    if name and not store.cases.list(batch=name, limit=1).items:
        raise ParaphError(f"The log has no batch {name}. Name the file that `paraph batch` read.")
    return every(store.cases.list, batch=name, since=since, **filters)


def _line(case: "Case") -> str:
    from paraph.registry import standing

    score = "" if case.score is None else f"{case.score:+.2f}"
    state = "superseded" if case.superseded_by else case.outcome if case.status == "closed" else case.status
    deciders = ", ".join(each.reviewer for each in standing(case.reviews) if each.action == state)
    who = f"account {case.account}" if case.mandate else " or ".join(case.signers) or case.account or ""
    return (
        f"{case.id:8}  {case.submitted_at:%Y-%m-%d %H:%M}  {case.decision:8} {score:>7}  {state:10} "
        f"{deciders or ('machine' if state == 'accept' else ''):12}  {who}{f'  ({case.label})' if case.label else ''}"
    )


def _print(case: "Case", as_json: bool) -> None:
    if as_json:
        print(case.to_json())
        return
    policy = case.result.policy
    print(f"Case {_line(case).lstrip()}")
    print(f"Submitted by {case.submitted_by}. References: {', '.join(map(str, case.reference_ids)) or 'none'}.")
    print(
        f"Model {case.result.model}, false accept {policy.false_accept:g}, false reject {policy.false_reject or 0:g}."
    )
    facts = {"Amount": case.amount, "Date": case.date, "Mandate": ", and ".join(map(str, case.mandate))}
    for name, fact in (facts | {"Signed by": ", ".join(case.signed_by), "Superseded by": case.superseded_by}).items():
        if fact not in (None, ""):
            print(f"{name}: {fact}")
    for reason in case.reasons:
        print(f"  {reason.code}: {reason}")
    for old in case.history:
        codes = ", ".join(each.code for each in old.result.reasons)
        print(f"{old.replaced_at:%Y-%m-%d %H:%M}  {old.replaced_by}: rescored. It was {old.result.decision} ({codes}).")
    for entry in case.reviews:
        print(f"{entry.at:%Y-%m-%d %H:%M}  {entry.reviewer}: {entry.action}  {entry.note}".rstrip())
