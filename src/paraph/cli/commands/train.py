from pathlib import Path
from typing import Annotated

import typer

from paraph.cli import options
from paraph.errors import ParaphError
from paraph.method_names import MethodName


def register(app: typer.Typer) -> None:
    app.command()(train)


def train(
    corpora: Annotated[list[Path], typer.Argument(help="Manifests or folders of labelled signatures.")],
    out: Annotated[Path, typer.Option(metavar="FOLDER", help="Where to put the model.")],
    method: options.Method = None,
    start: Annotated[Path | None, typer.Option("--from", metavar="FOLDER", help="A model to start from.")] = None,
    fine_tune: Annotated[bool, typer.Option("--fine-tune", help="Start from the shipped model.")] = False,
    steps: Annotated[int | None, typer.Option(min=1, help="How many batches the network learns from.")] = None,
    settings: Annotated[
        list[str] | None, typer.Option("--set", metavar="NAME=VALUE", help="An option of the method; repeatable.")
    ] = None,
    seed: options.Seed = 0,
) -> None:
    """Train and calibrate a model. After an interruption, the same command resumes."""
    from paraph.model import load_model
    from paraph.training.build import train_model

    if malformed := [each for each in settings or [] if "=" not in each]:
        raise ParaphError(f"--set takes NAME=VALUE, not {malformed[0]!r}.")
    base = load_model(method, start) if start or fine_tune else None
    name = base.name if base else method or MethodName.STROKES
    chosen = dict(each.split("=", 1) for each in settings or [])
    train_model(name, corpora, out, seed=seed, steps=steps, start=base.folder if base else None, options=chosen)
    print(f"Saved the model. Use it with --model {out}")
