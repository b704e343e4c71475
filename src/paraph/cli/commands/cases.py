import json
from datetime import datetime, timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from paraph.cli import options
from paraph.cli.store import Yes, confirm, open_registry, print_records
from paraph.decision.result import Decision

if TYPE_CHECKING:
    from paraph.registry import Case

Number = Annotated[int, typer.Argument(metavar="CASE", help="The case's number.")]
Signer = Annotated[str | None, typer.Option(metavar="ID", help="Only this signer's cases.")]
Status = Annotated[Literal["waiting", "escalated", "closed"] | None, typer.Option(help="Only cases in this state.")]
Machine = Annotated[Decision | None, typer.Option(help="Only cases that the machine decided so.")]
Label = Annotated[str | None, typer.Option("--id", metavar="ID", help="Only the item with this ID of yours.")]
Batch = Annotated[Path | None, typer.Option(metavar="CASES.csv", help="Only the cases of this batch.")]
Since = Annotated[datetime | None, typer.Option(metavar="YYYY-MM-DD", help="Only cases from this local time on.")]
By = Annotated[str | None, typer.Option(metavar="NAME", help="Who acts, if not the logged-in user.")]


def register(app: typer.Typer) -> None:
    group = typer.Typer(help="Read the decision log, add people's decisions, and purge it.", no_args_is_help=True)
    group.command("list")(list_cases)
    for command in (show, export, decide, promote, purge):
        group.command()(command)
    app.add_typer(group, name="cases")


def list_cases(
    signer: Signer = None,
    status: Status = None,
    decision: Machine = None,
    label: Label = None,
    batch: Batch = None,
    since: Since = None,
    registry: options.Registry = None,
    as_json: options.Json = False,
) -> None:
    """List cases, oldest first."""
    from paraph.registry import every

    filters = {"signer": signer, "status": status, "decision": decision, "label": label, "since": since}
    with open_registry(registry) as store:
        found = every(store.cases.list, batch=batch and str(batch.resolve()), **filters)
        print_records(
            found, as_json, f"{'case':>8}  {'submitted (UTC)':16}  decision   score  now        signer", _line
        )


def show(case: Number, registry: options.Registry = None, as_json: options.Json = False) -> None:
    """Show a case and its history."""
    with open_registry(registry) as store:
        _print(store.cases.get(case), as_json)


def export(
    out: Annotated[Path, typer.Option(metavar="FILE.csv", help="The file to write.")],
    signer: Signer = None,
    status: Status = None,
    decision: Machine = None,
    batch: Batch = None,
    since: Since = None,
    registry: options.Registry = None,
    as_json: options.Json = False,
) -> None:
    """Save cases as CSV, with the outcome that stands after review."""
    from paraph.registry import every
    from paraph.registry.spreadsheet import case_table

    filters = {"signer": signer, "status": status, "decision": decision, "since": since}
    with open_registry(registry) as store, store.database.export_to(out) as file:
        file.writelines(case_table(every(store.cases.list, batch=batch and str(batch.resolve()), **filters)))
    print(json.dumps({"out": str(out)}) if as_json else f"Wrote {out}.")


def decide(
    case: Number,
    action: Annotated[Literal["accept", "reject", "escalate", "undo"], typer.Argument()],
    note: Annotated[str, typer.Option(help="Why.")] = "",
    overrule: Annotated[bool, typer.Option("--overrule", help="Decide although a person already has.")] = False,
    by: By = None,
    registry: options.Registry = None,
    as_json: options.Json = False,
) -> None:
    """Add a person's decision to a case, or undo one's own. Nothing is overwritten."""
    with open_registry(registry) as store:
        if action == "undo":
            _print(store.reviews.undo(case, by=by, note=note), as_json)
        else:
            _print(store.reviews.decide(case, action, by=by, note=note, overrule=overrule), as_json)


def promote(
    case: Number,
    signer: Annotated[str | None, typer.Option(metavar="ID", help="Whose it is, on a joint account.")] = None,
    by: By = None,
    registry: options.Registry = None,
    as_json: options.Json = False,
) -> None:
    """Make a reference of a signature that a person has accepted."""
    with open_registry(registry) as store:
        _print(store.reviews.promote(case, signer=signer, by=by), as_json)


def purge(
    older_than: Annotated[int, typer.Option(min=0, max=36_500, metavar="DAYS", help="The age from which cases go.")],
    include_waiting: Annotated[bool, typer.Option("--include-waiting", help="Also those nobody has decided.")] = False,
    yes: Yes = False,
    registry: options.Registry = None,
    as_json: options.Json = False,
) -> None:
    """Destroy old cases and their images."""
    with open_registry(registry) as store:
        confirm(f"Destroy the cases older than {older_than} days?", yes)
        count = store.purge(timedelta(days=older_than), include_waiting=include_waiting)
    print(json.dumps({"purged": count}) if as_json else f"Cases purged: {count}.")


def _line(case: "Case") -> str:
    score = "" if case.score is None else f"{case.score:+.2f}"
    state = case.outcome if case.status == "closed" else case.status
    who = " or ".join(case.signers) + (f"  ({case.label})" if case.label else "")
    return f"{case.id:8}  {case.submitted_at:%Y-%m-%d %H:%M}  {case.decision:8} {score:>7}  {state:9}  {who}"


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
    for reason in case.reasons:
        print(f"  {reason.code}: {reason}")
    for entry in case.reviews:
        print(f"{entry.at:%Y-%m-%d %H:%M}  {entry.reviewer}: {entry.action}  {entry.note}".rstrip())
