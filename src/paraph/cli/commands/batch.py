from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from paraph.cli import options
from paraph.cli.store import with_notation
from paraph.errors import ParaphError

if TYPE_CHECKING:
    from paraph.verifier import Verifier


@click.command()
@click.argument("cases", type=options.FILE, metavar="FILE", help="An X9 cash letter, or a CSV file of items.")
@options.out("RESULTS.csv", "The results, one row for each item.")
@click.option("--form", type=options.FILE, metavar="FORM.csv", help="Check these fields on every item.")
@click.option("--one-per-signer", is_flag=True, help="Accept at most one item of each signer.")
@click.option("--election", metavar="NAME", help="The same, across all the batches run under this name.")
@click.option("--continue", "continues", type=options.PATH, metavar="FILE", help="These are that earlier list's items.")
@click.option("--account-pattern", metavar="REGEX", help="Where X9's On-Us field has the account and the serial.")
@with_notation
@options.registry
@click.option("--workers", type=options.COUNT, metavar="N", help="Processes.  [default: one a core]")
@click.option("--scheduler", metavar="ADDRESS", help="Score on this Dask cluster.")
@options.audit
@options.with_verifier
@options.as_json
def batch(
    cases: Path,
    out: Path,
    form: Path | None,
    account_pattern: str | None,
    registry: str | None,
    audit: float,
    verifier: "Verifier",
    as_json: bool,
    **how: Any,
) -> None:
    """Verify and log every item of a file. Running it again is safe, and resumes after an interruption."""
    from paraph.batch import run_batch
    from paraph.batch.sources import open_source
    from paraph.decision.forms import Form
    from paraph.registry import Registry

    if form and form.resolve() == out.resolve():
        raise ParaphError(f"The results would replace {form}. Name another file to write.")
    source = open_source(cases.absolute(), account_pattern)
    with Registry(registry, verifier, create=False, audit_share=audit) as store:
        summary = run_batch(
            store, cases, out, source=source, form=Form.read(form) if form else None, progress=True, **how
        )
    if as_json:
        print(summary.to_json())
        return
    print(f"{summary.rows} rows = {' + '.join(f'{count} {name}' for name, count in summary.decisions.items())}")
    print(f"{summary.rows} in the log = {summary.logged} now + {summary.resumed} from an earlier run")
    if summary.decided_before:
        print(f"{summary.decided_before} were decided before, and say so: do not act on them twice.")
    print(f"{summary.waiting} wait for a person, audits included. Wrote {out}.")
