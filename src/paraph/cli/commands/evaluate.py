from pathlib import Path
from typing import TYPE_CHECKING

import click

from paraph.cli import options

if TYPE_CHECKING:
    from paraph.evaluation.study import Evaluation
    from paraph.verifier import Verifier


@click.command()
@click.argument(
    "corpora", type=options.PATH, nargs=-1, required=True, help="Manifests or folders of labelled signatures."
)
@click.option("--out", type=options.PATH, metavar="FOLDER", help="Where to write the report, its plots and the scores.")
@click.option("--references", type=options.POSITIVE, default=5, metavar="N", help="Genuine signatures to enrol from.")
@click.option("--draws", type=options.POSITIVE, default=5, metavar="N", help="How often each signer is enrolled anew.")
@options.with_verifier
@options.seed
@options.as_json
def evaluate(
    corpora: tuple[Path, ...],
    out: Path | None,
    references: int,
    draws: int,
    verifier: "Verifier",
    seed: int,
    as_json: bool,
) -> None:
    """Measure error rates on labelled signatures."""
    from paraph.evaluation import study
    from paraph.evaluation.corpus import read_corpora
    from paraph.evaluation.protocol import Protocol

    samples, protocol = read_corpora(corpora), Protocol(references, draws, seed)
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
