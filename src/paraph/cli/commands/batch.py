from pathlib import Path
from typing import TYPE_CHECKING

import click

from paraph.cli import options

if TYPE_CHECKING:
    from paraph.verifier import Verifier


@click.command()
@click.argument("cases", type=options.FILE, metavar="CASES.csv", help="Columns id, signer, image; page, zone, review.")
@options.out("RESULTS.csv", "The results, one row for each case.")
@options.registry
@click.option("--workers", type=options.COUNT, metavar="N", help="Processes.  [default: one a core]")
@click.option("--scheduler", metavar="ADDRESS", help="Score on this Dask cluster.")
@options.audit
@options.with_verifier
@options.as_json
def batch(
    cases: Path,
    out: Path,
    registry: str | None,
    workers: int | None,
    scheduler: str | None,
    audit: float,
    verifier: "Verifier",
    as_json: bool,
) -> None:
    """Verify and log every case in a CSV file. After an interruption, the same command resumes."""
    from paraph.batch import run_batch
    from paraph.registry import Registry

    with Registry(registry, verifier, create=False, audit_share=audit) as store:
        summary = run_batch(store, cases, out, workers=workers, scheduler=scheduler, progress=True)
    if as_json:
        print(summary.to_json())
        return
    print(f"{summary.rows} rows = {' + '.join(f'{count} {name}' for name, count in summary.decisions.items())}")
    print(f"{summary.rows} in the log = {summary.logged} now + {summary.resumed} from an earlier run")
    print(f"{summary.waiting} wait for a person, audits included. Wrote {out}.")
