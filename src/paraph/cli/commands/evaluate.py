from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from paraph.cli import options

if TYPE_CHECKING:
    from paraph.evaluation.study import Evaluation


def register(app: typer.Typer) -> None:
    app.command()(evaluate)


def evaluate(
    corpora: Annotated[
        list[Path], typer.Argument(metavar="CORPUS...", help="A manifest, or a folder of labelled signatures.")
    ],
    out: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="Where to write the report, its plots and the scores.")
    ] = None,
    references: Annotated[int, typer.Option(min=1, metavar="N", help="Genuine signatures to enrol from.")] = 5,
    draws: Annotated[int, typer.Option(min=1, metavar="N", help="How often each signer is enrolled anew.")] = 5,
    method: options.Method = None,
    model: options.Model = None,
    false_accept: options.FalseAccept = options.DEFAULT_POLICY.false_accept,
    false_reject: options.FalseReject = options.DEFAULT_POLICY.false_reject,
    seed: options.Seed = 0,
    as_json: options.Json = False,
) -> None:
    """Measure error rates on labelled signatures."""
    from paraph.evaluation import study
    from paraph.evaluation.corpus import read_corpora
    from paraph.evaluation.protocol import Protocol

    samples, protocol = read_corpora(corpora), Protocol(references, draws, seed)
    verifier = options.make_verifier(method, model, false_accept, false_reject)
    if out:
        out.mkdir(parents=True, exist_ok=True)  # a bad folder should fail before the long run
    evaluation = study.evaluate(samples, verifier, protocol)
    closing = "Add --out FOLDER for a report with plots, and a CSV of the scores."
    if out:
        from paraph.reports.evaluation import write_evaluation

        closing = f"Report: {write_evaluation(evaluation, out, corpus=', '.join(map(str, corpora)))}"
    if as_json:
        print(evaluation.to_json())
    else:
        _print(evaluation)
        print(f"\n{closing}")


def _print(evaluation: "Evaluation") -> None:
    from textwrap import fill

    from paraph.reports.evaluation_tables import overview, tables
    from paraph.reports.terminal import print_table

    for name, value in overview(evaluation).items():
        print(f"{name + ':':16}{value}")
    for table in tables(evaluation):
        print(f"\n{table.title}")
        rows = ([label, *(f"{c.figure} {c.interval}".strip() for c in cells)] for label, cells in table.rows.items())
        print_table(["", *table.columns], rows)
        print(fill(table.note, 80))
    for warning in evaluation.warnings:
        print(f"\n{fill(f'Warning: {warning}', 80)}")
