import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from paraph.cli import options
from paraph.errors import ParaphError
from paraph.ink.zone import Zone

if TYPE_CHECKING:
    from paraph.references import ReferenceImage
    from paraph.registry import Enrolment, Registry


@click.command()
@click.argument("signer", required=False, metavar="[ID]", help="The signer, new or on file.")
@click.argument("images", type=options.EXISTING, nargs=-1, metavar="[IMAGE...]", help="Files, or folders of them.")
@click.option(
    "--from",
    "source",
    type=options.EXISTING,
    metavar="FOLDER_OR_CSV",
    help="A subfolder for each signer, or the columns signer and image.",
)
@options.registry
@options.page
@options.zone
@options.method
@options.model
@options.as_json
def enroll(
    signer: str | None,
    images: tuple[Path, ...],
    source: Path | None,
    registry: str | None,
    page: int | None,
    zone: Zone | None,
    method: str | None,
    model: Path | None,
    as_json: bool,
) -> None:
    """Add references to the registry. Safe to repeat."""
    from paraph.images import SUFFIXES
    from paraph.images.folders import images_at
    from paraph.registry import Registry, read_offers
    from paraph.verifier import Verifier

    verifier = Verifier(method, model=model)
    if source and signer is None:
        offers = read_offers(source, page, zone)
        with Registry(registry, verifier) as store:
            _import(store, offers, as_json)
    elif signer is not None and images and not source:
        if Path(signer).is_file() and Path(signer).suffix.lower() in SUFFIXES:
            raise ParaphError(f"{signer} is an image, not a signer's ID. The ID comes first: paraph enroll ID IMAGE...")
        files = images_at(images)
        with Registry(registry, verifier) as store:
            done = store.enroll(signer, files, page=page, zone=zone)
        _warn(done)
        print(done.to_json() if as_json else f"{done.signer}: {done.added} added, {done.references} in use.")
    else:
        raise ParaphError("Give a signer's ID and images, or else --from FOLDER_OR_CSV.")


def _import(store: "Registry", offers: "dict[str, list[ReferenceImage]]", as_json: bool) -> None:
    from paraph.registry import enrol_all

    added, refused = 0, {}
    for name, outcome in enrol_all(store, offers, progress=True):
        if isinstance(outcome, ParaphError):
            refused[name] = str(outcome)
            print(f"Refused {name!r}: {outcome}", file=sys.stderr)
        else:
            added += outcome.added
            _warn(outcome)
    summary = {"signers": len(offers) - len(refused), "added": added, "refused": refused}
    print(json.dumps(summary) if as_json else f"Signers enrolled: {summary['signers']}. References added: {added}.")
    if refused:
        raise ParaphError(f"{len(refused)} of {len(offers)} signers were refused. Mend their images and run again.")


def _warn(enrolment: "Enrolment") -> None:
    for warning in enrolment.warnings:
        print(f"Warning for {enrolment.signer}: {warning}", file=sys.stderr)
