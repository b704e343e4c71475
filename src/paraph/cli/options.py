"""The options that several commands share."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click

from paraph.decision.policy import Policy
from paraph.ink.zone import parse_zone
from paraph.method_names import MethodName

Command = Callable[..., None]


class _ExistingPath(click.Path):
    """Click's refusal quotes the argument, which must not happen to a signature given as base64."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        try:
            return super().convert(value, param, ctx)
        except click.BadParameter:
            from paraph.images import path_of

            if path_of(value):
                raise
        self.fail(
            f"A string of {len(str(value)):,} characters names no file. Save the image, and give its path.", param, ctx
        )


PATH = click.Path(path_type=Path)
EXISTING = _ExistingPath(exists=True, path_type=Path)
FILE = _ExistingPath(exists=True, dir_okay=False, path_type=Path)
POSITIVE, COUNT = click.IntRange(min=1), click.IntRange(min=0)


def share(text: str) -> float:
    """0.01, or 1%."""
    try:
        return float(text[:-1]) / 100 if str(text).endswith("%") else float(text)
    except ValueError:
        raise click.BadParameter(f"{text!r} is not a rate. Write it as 0.01 or 1%.") from None


method = click.option(
    "--method", type=click.Choice([name.value for name in MethodName]), help="How to compare.  [default: strokes]"
)
model = click.option("--model", type=PATH, metavar="FOLDER", help="A model from `paraph train` or `calibrate`.")
page = click.option("--page", type=POSITIVE, metavar="N", help="The page to read.")
zone = click.option(
    "--zone",
    type=parse_zone,
    metavar="LEFT,TOP,RIGHT,BOTTOM",
    help="Where to look: shares of the page from 0 to 1, or a box from `locate` in pixels.",
)
false_accept = click.option(
    "--false-accept",
    type=share,
    default=Policy.false_accept,
    metavar="RATE",
    help="The share of skilled forgeries that may pass.",
)
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON alone.")
seed = click.option("--seed", type=COUNT, default=0, metavar="N", help="The same seed gives the same result.")
audit = click.option(
    "--audit", type=share, default=0.02, metavar="RATE", help="The share of accepts that a person checks."
)
registry = click.option(
    "--registry",
    metavar="PATH_OR_URL",
    help="An SQLite file or a PostgreSQL URL.  [default: $PARAPH_REGISTRY, or paraph.db]",
)


def out(metavar: str, meaning: str) -> Callable[[Command], Command]:
    return click.option("--out", type=PATH, required=True, metavar=metavar, help=meaning)


def steps(default: int | None = None) -> Callable[[Command], Command]:
    return click.option("--steps", type=POSITIVE, default=default, metavar="N", help="How many batches to learn from.")


def with_verifier(command: Command) -> Command:
    """Take the options of a model and a policy, and pass the command a `verifier`."""

    @method
    @model
    @false_accept
    @click.option(
        "--false-reject",
        type=share,
        default=Policy.false_reject,
        metavar="RATE",
        help="The share of genuine signatures that may be rejected; 0 rejects none.",
    )
    @wraps(command)
    def run(method: str | None, model: Path | None, false_accept: float, false_reject: float, **others: Any) -> None:
        policy = Policy(false_accept, false_reject)

        from paraph.verifier import Verifier

        command(verifier=Verifier(method, model=model, policy=policy), **others)

    return run
