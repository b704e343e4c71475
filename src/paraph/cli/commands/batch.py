from pathlib import Path
from typing import Annotated

import typer

from paraph.cli import options


def register(app: typer.Typer) -> None:
    app.command()(batch)


def batch(
    cases: Annotated[Path, typer.Argument(metavar="CASES.csv", help="Columns id, signer, image; page, zone, review.")],
    out: Annotated[Path, typer.Option(metavar="RESULTS.csv", help="The results, one row for each case.")],
    registry: options.Registry = None,
    workers: Annotated[int | None, typer.Option(min=0, metavar="N", help="Processes.  [default: one a core]")] = None,
    scheduler: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Score on this Dask cluster.")] = None,
    audit: Annotated[float, typer.Option(metavar="RATE", help="The share of accepts that a person checks.")] = 0.02,
    method: options.Method = None,
    model: options.Model = None,
    false_accept: options.FalseAccept = options.DEFAULT_POLICY.false_accept,
    false_reject: options.FalseReject = options.DEFAULT_POLICY.false_reject,
    as_json: options.Json = False,
) -> None:
    """Verify and log every case in a CSV file. After an interruption, the same command resumes."""
    from paraph.batch import run_batch
    from paraph.registry import Registry

    verifier = options.make_verifier(method, model, false_accept, false_reject)
    with Registry(registry, verifier, create=False, audit_share=audit) as store:
        summary = run_batch(store, cases, out, workers=workers, scheduler=scheduler, progress=True)
    if as_json:
        print(summary.to_json())
        return
    print(f"{summary.rows} rows = {' + '.join(f'{count} {name}' for name, count in summary.decisions.items())}")
    print(f"{summary.rows} in the log = {summary.logged} now + {summary.resumed} from an earlier run")
    print(f"{summary.waiting} wait for a person, audits included. Wrote {out}.")
