from pathlib import Path

import click

from paraph.cli import options


@click.command()
@click.argument("corpora", type=options.PATH, help="The folder of the train manifests.")
@click.argument("fonts", type=options.PATH, help="A folder with TrueType or OpenType fonts at any depth.")
@options.out("FILE", "Where to put the ONNX network.")
@options.steps(2400)
@options.seed
def train_cleaner(corpora: Path, fonts: Path, out: Path, steps: int, seed: int) -> None:
    """Train the network that tells print from handwriting."""
    from paraph.training import cleaner

    cleaner.train_cleaner(corpora, fonts, out, steps=steps, seed=seed)
    print(f"Saved the network to {out}")
