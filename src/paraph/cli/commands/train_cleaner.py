from pathlib import Path
from typing import Annotated

import typer

from paraph.cli import options


def register(app: typer.Typer) -> None:
    app.command()(train_cleaner)


def train_cleaner(
    corpora: Annotated[Path, typer.Argument(help="The folder of the train manifests.")],
    fonts: Annotated[Path, typer.Argument(help="A folder with TrueType or OpenType fonts at any depth.")],
    out: Annotated[Path, typer.Option(metavar="FILE", help="Where to put the ONNX network.")],
    steps: Annotated[int, typer.Option(min=1, help="How many batches the network learns from.")] = 2400,
    seed: options.Seed = 0,
) -> None:
    """Train the network that tells print from handwriting."""
    from paraph.training import cleaner

    cleaner.train_cleaner(corpora, fonts, out, steps=steps, seed=seed)
    print(f"Saved the network to {out}")
