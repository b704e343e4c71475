from pathlib import Path

import click

from paraph.cli import options


@click.command()
@click.argument("corpora", type=options.PATH, nargs=-1, help="Manifests or folders of signatures on plain paper.")
@options.out("FOLDER", "Where to put the networks: the folder `ink` within a model's folder.")
@click.option(
    "--pages", type=options.PATH, multiple=True, metavar="FILE.csv", help="Real pages with their boxes; repeatable."
)
@click.option("--fonts", type=options.PATH, metavar="FOLDER", help="Fonts for the generated documents.")
@options.steps(13_000)
@click.option("--hold-out", type=options.COUNT, default=0, metavar="N", help="Leave every Nth signer and page out.")
@options.seed
def train_ink(
    corpora: tuple[Path, ...],
    out: Path,
    pages: tuple[Path, ...],
    fonts: Path | None,
    steps: int,
    hold_out: int,
    seed: int,
) -> None:
    """Train the networks that lift signatures off pages. After an interruption, the same command resumes."""
    from paraph.training.ink.loop import Training
    from paraph.training.ink.material import Material

    Training(Material(corpora, pages, fonts, seed=seed, hold_out=hold_out), steps=steps, seed=seed).run(out)
    print(f"Saved the networks in {out}")
