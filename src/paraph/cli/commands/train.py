from pathlib import Path

import click

from paraph.cli import options
from paraph.errors import ParaphError
from paraph.method_names import MethodName


@click.command()
@click.argument(
    "corpora", type=options.PATH, nargs=-1, required=True, help="Manifests or folders of labelled signatures."
)
@options.out("FOLDER", "Where to put the model.")
@options.method
@click.option("--from", "start", type=options.PATH, metavar="FOLDER", help="A model to start from.")
@click.option("--fine-tune", is_flag=True, help="Start from the shipped model.")
@options.steps()
@click.option("--set", "settings", multiple=True, metavar="NAME=VALUE", help="An option of the method; repeatable.")
@options.seed
def train(
    corpora: tuple[Path, ...],
    out: Path,
    method: str | None,
    start: Path | None,
    fine_tune: bool,
    steps: int | None,
    settings: tuple[str, ...],
    seed: int,
) -> None:
    """Train and calibrate a model. After an interruption, the same command resumes."""
    from paraph.model import load_model
    from paraph.training.build import train_model

    if malformed := [each for each in settings if "=" not in each]:
        raise ParaphError(f"--set takes NAME=VALUE, not {malformed[0]!r}.")
    base = load_model(method, start) if start or fine_tune else None
    name = base.name if base else method or MethodName.STROKES
    chosen = dict(each.split("=", 1) for each in settings)
    train_model(name, corpora, out, seed=seed, steps=steps, start=base.folder if base else None, options=chosen)
    print(f"Saved the model. Use it with --model {out}")
