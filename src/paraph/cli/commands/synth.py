"""`paraph synth`."""

from pathlib import Path
from typing import Annotated

import typer

from paraph.cli import options


def register(app: typer.Typer) -> None:
    app.command()(synth)


def synth(
    folder: Annotated[Path, typer.Argument(help="Where to write the images and their manifest.csv.")],
    signers: Annotated[int, typer.Option(min=1, help="How many signers to invent.")] = 10,
    genuine: Annotated[int, typer.Option(min=1, max=1000, help="Genuine signatures for each signer.")] = 12,
    skilled: Annotated[int, typer.Option(min=0, max=1000, help="Practised copies for each signer.")] = 6,
    simple: Annotated[int, typer.Option(min=0, max=1000, help="The name in other hands, for each signer.")] = 2,
    seed: options.Seed = 0,
) -> None:
    """Generate signatures and forgeries of invented people, to try Paraph on."""
    from paraph.synthesis import write_corpus

    manifest = write_corpus(folder, signers=signers, genuine=genuine, skilled=skilled, simple=simple, seed=seed)
    print(f"Wrote {signers * (genuine + skilled + simple)} images of {signers} signers, listed in {manifest}.")
