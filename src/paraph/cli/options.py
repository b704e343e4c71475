"""The options that several commands share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from paraph.decision.policy import Policy
from paraph.method_names import MethodName

if TYPE_CHECKING:
    from paraph.verifier import Verifier

DEFAULT_POLICY = Policy()

Method = Annotated[MethodName | None, typer.Option(help="How to compare.  [default: strokes]")]
Model = Annotated[Path | None, typer.Option(metavar="FOLDER", help="A model from `paraph train` or `calibrate`.")]
FalseAccept = Annotated[float, typer.Option(metavar="RATE", help="The share of skilled forgeries that may pass.")]
FalseReject = Annotated[
    float | None,
    typer.Option(metavar="RATE", help="The share of genuine signatures that may be rejected; 0 rejects none."),
]
Page = Annotated[int | None, typer.Option(min=1, metavar="N", help="The page to read, from 1.")]
Zone = Annotated[
    str | None, typer.Option(metavar="LEFT,TOP,RIGHT,BOTTOM", help="Where to look, in shares of the page from 0 to 1.")
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON alone.")]
Seed = Annotated[int, typer.Option(min=0, help="The same seed gives the same result.")]
Registry = Annotated[
    str | None,
    typer.Option(envvar="PARAPH_REGISTRY", metavar="PATH_OR_URL", help="An SQLite file or a PostgreSQL URL."),
]


def make_verifier(
    method: MethodName | None, model: Path | None, false_accept: float = 0.01, false_reject: float | None = 0.01
) -> "Verifier":
    from paraph.verifier import Verifier

    return Verifier(method, model=model, policy=Policy(false_accept, false_reject))
