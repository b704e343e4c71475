import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from paraph.cli import options
from paraph.cli.store import print_records
from paraph.decision.policy import Policy
from paraph.ink.zone import Zone

if TYPE_CHECKING:
    from paraph.registry import Candidate


@click.command()
@click.argument("image", type=options.FILE, help="A signature, or a document that bears one.")
@click.option("--limit", type=options.POSITIVE, default=5, metavar="N", help="How many signers to list.")
@options.registry
@options.page
@options.zone
@options.method
@options.model
@options.false_accept
@options.as_json
def identify(
    image: Path,
    limit: int,
    registry: str | None,
    page: int | None,
    zone: Zone | None,
    method: str | None,
    model: Path | None,
    false_accept: float,
    as_json: bool,
) -> None:
    """List the likeliest signers of a signature. Exits 0 if one matches, 1 if none does, and 2 on an error."""
    from paraph.registry import Registry
    from paraph.verifier import Verifier

    with Registry(registry, Verifier(method, model=model, policy=Policy(false_accept)), create=False) as store:
        candidates = store.identify(image, page=page, zone=zone, limit=limit, progress=True)
    print_records(candidates, as_json, "  score  match  signer", _line)
    is_found = any(candidate.matches for candidate in candidates)
    if not (is_found or as_json):
        print("Nobody matches well enough. These are only the nearest." if candidates else "Nobody is enrolled.")
    sys.exit(0 if is_found else 1)


def _line(candidate: "Candidate") -> str:
    return f"{candidate.score:+7.2f}  {'yes' if candidate.matches else 'no':5}  {candidate.signer}"
