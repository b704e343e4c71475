"""`paraph reproduce`."""

from importlib import import_module
from pathlib import Path
from typing import Annotated

import typer

from paraph.cli import options

Corpora = Annotated[list[Path], typer.Argument(help="A folder of labelled signatures, or one or more manifests.")]
Out = Annotated[Path, typer.Option(metavar="FOLDER", help="Where to write the report, and its CSV and JSON files.")]
Quick = Annotated[bool, typer.Option("--quick", help="A smaller protocol, to try it out.")]


def register(app: typer.Typer) -> None:
    papers = typer.Typer(help="Run a paper's experiments on a corpus.", no_args_is_help=True, rich_markup_mode=None)
    papers.command()(bertolini)
    papers.command()(sabourin)
    app.add_typer(papers, name="reproduce")


def bertolini(corpora: Corpora, out: Out, seed: options.Seed = 0, quick: Quick = False) -> None:
    """Ensembles of graphometric classifiers (2010)."""
    _reproduce("bertolini", corpora, out, seed, quick)


def sabourin(corpora: Corpora, out: Out, seed: options.Seed = 0, quick: Quick = False) -> None:
    """Voting among shadow-code classifiers (1994)."""
    _reproduce("sabourin", corpora, out, seed, quick)


def _reproduce(paper: str, corpora: list[Path], out: Path, seed: int, quick: bool) -> None:
    from paraph.experiments.output import check_unused

    check_unused(out)
    report = import_module(f"paraph.experiments.{paper}").reproduce(corpora, out, seed=seed, quick=quick)
    print(f"Wrote {report}")
