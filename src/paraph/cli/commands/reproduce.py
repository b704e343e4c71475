from importlib import import_module
from pathlib import Path

import click

from paraph.cli import options


@click.command()
@click.argument(
    "paper",
    type=click.Choice(["bertolini", "sabourin"]),
    help="Ensembles of graphometric classifiers (2010), or voting among shadow-code classifiers (1994).",
)
@click.argument(
    "corpora", type=options.PATH, nargs=-1, required=True, help="Manifests or folders of labelled signatures."
)
@options.out("FOLDER", "Where to write the report, and its CSV and JSON files.")
@options.seed
@click.option("--quick", is_flag=True, help="A smaller protocol, to try it out.")
def reproduce(paper: str, corpora: tuple[Path, ...], out: Path, seed: int, quick: bool) -> None:
    """Run a paper's experiments on a corpus."""
    from paraph.experiments.output import check_unused

    check_unused(out)
    report = import_module(f"paraph.experiments.{paper}").reproduce(corpora, out, seed=seed, quick=quick)
    print(f"Wrote {report}")
