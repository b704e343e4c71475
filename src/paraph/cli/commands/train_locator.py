from pathlib import Path

import click

from paraph.cli import options


@click.command()
@click.argument("pages", type=options.PATH, help="A CSV file of path, left, top, right, bottom: a row per signature.")
@options.out("FILE", "Where to put the ONNX network.")
@click.option(
    "--signatures", type=options.PATH, multiple=True, metavar="CORPUS", help="To put on generated pages; repeatable."
)
@options.steps(8400)
@click.option("--hold-out", type=options.COUNT, default=0, metavar="N", help="Leave every Nth page out, to measure on.")
@options.seed
def train_locator(pages: Path, out: Path, signatures: tuple[Path, ...], steps: int, hold_out: int, seed: int) -> None:
    """Train the network that finds signatures on pages."""
    from paraph.training.locator import loop

    loop.train_locator(pages, signatures, out, steps=steps, hold_out=hold_out, seed=seed)
    print(f"Saved the locator to {out}")
