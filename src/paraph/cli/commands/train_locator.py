from pathlib import Path
from typing import Annotated

import typer

from paraph.cli import options


def register(app: typer.Typer) -> None:
    app.command()(train_locator)


def train_locator(
    pages: Annotated[Path, typer.Argument(help="A CSV file of path, left, top, right, bottom: a row per signature.")],
    out: Annotated[Path, typer.Option(metavar="FILE", help="Where to put the ONNX network.")],
    signatures: Annotated[
        list[Path] | None, typer.Option(metavar="CORPUS", help="Signatures to put on generated pages; repeatable.")
    ] = None,
    steps: Annotated[int, typer.Option(min=1, help="How many batches the network learns from.")] = 3200,
    hold_out: Annotated[int, typer.Option(min=0, metavar="N", help="Leave every Nth page out, to measure on.")] = 0,
    seed: options.Seed = 0,
) -> None:
    """Train the network that finds signatures on pages."""
    from paraph.training.locator import loop

    loop.train_locator(pages, signatures or [], out, steps=steps, hold_out=hold_out, seed=seed)
    print(f"Saved the locator to {out}")
