import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from paraph.cli import options
from paraph.errors import ParaphError

if TYPE_CHECKING:
    from paraph.registry import Enrolment


def register(app: typer.Typer) -> None:
    app.command()(enroll)


def enroll(
    signer: Annotated[str | None, typer.Argument(metavar="ID", help="The signer, new or on file.")] = None,
    images: Annotated[list[Path] | None, typer.Argument(metavar="IMAGE...", help="Files, or folders of them.")] = None,
    source: Annotated[
        Path | None,
        typer.Option("--from", metavar="FOLDER_OR_CSV", help="A subfolder for each signer, or columns signer, image."),
    ] = None,
    registry: options.Registry = None,
    page: options.Page = None,
    zone: options.Zone = None,
    method: options.Method = None,
    model: options.Model = None,
    as_json: options.Json = False,
) -> None:
    """Add references to the registry. Safe to repeat."""
    from paraph.images.folders import images_at
    from paraph.ink.zone import parse_zone
    from paraph.progress import track
    from paraph.registry import Registry
    from paraph.registry.importing import enrol_all, read_offers

    if bool(signer and images) == bool(source) or (source and signer):
        raise ParaphError("Give a signer's ID and images, or else --from FOLDER_OR_CSV.")
    where = parse_zone(zone) if zone else None
    if signer and images:
        files = images_at(images)
        with Registry(registry, options.make_verifier(method, model)) as store:
            done = store.enroll(signer, files, page=page, zone=where)
        _warn(done)
        print(done.to_json() if as_json else f"{done.signer}: {done.added} added, {done.references} in use.")
    elif source:
        offers, added, refused = read_offers(source, page, where), 0, {}
        with Registry(registry, options.make_verifier(method, model)) as store:
            for name, outcome in track(enrol_all(store, offers), "Enrolling", total=len(offers)):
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
