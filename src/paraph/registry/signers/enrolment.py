"""Add references to a signer: all of them or none, and none twice."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import Connection, insert, select

from paraph.errors import ParaphError, UnusableImage
from paraph.images import ImageSource
from paraph.ink.zone import Zone
from paraph.names import search_key
from paraph.reasons import Reason
from paraph.registry.records import Enrolment, Reference
from paraph.registry.signers.directory import active_references, check_room
from paraph.registry.signers.profiles import load_templates
from paraph.registry.signers.templates import StoredTemplates, store_templates
from paraph.registry.storage import originals, schema
from paraph.registry.storage.database import Database
from paraph.registry.storage.originals import Original, checked_place, read_original
from paraph.registry.storage.rows import reference_of
from paraph.registry.text import LONGEST_NAME, printable
from paraph.verifier import Verifier

Place = tuple[str, int | None, Zone | None]  # a file's digest, and where in it to look


@dataclass(frozen=True)
class Offer:
    """An image offered as a reference, and where in it to look."""

    image: ImageSource
    name: str | None = None
    page: int | None = None
    zone: Zone | None = None


@dataclass(frozen=True)
class Candidate:
    name: str
    original: Original
    page: int | None
    zone: Zone | None

    @property
    def place(self) -> Place:
        return self.original.digest, self.page, self.zone


def enrol(database: Database, verifier: Verifier, signer: str, offers: Sequence[Offer], by: str) -> Enrolment:
    if not offers:
        raise ParaphError(f"No image was given for {signer!r}. A signer needs at least one reference.")
    check_room(signer, len(offers))
    with database.reading() as connection:
        stored = references_by_place(connection, signer)
    active = tuple(each.id for each in stored.values() if not each.retired_at)
    warnings, fresh = [], {}
    for number, offer in enumerate(offers, len(stored) + 1):
        candidate = _read(offer, number)
        if candidate.place in fresh:
            warnings.append(Reason("duplicate_reference", f"{candidate.name} was given twice, and counts once."))
        elif candidate.place not in stored:
            fresh[candidate.place] = candidate
        elif stored[candidate.place].retired_at:
            advice = "was retired, and stays so. `paraph signers restore` brings it back."
            warnings.append(Reason("retired_reference", f"{candidate.name} {advice}"))
    if not fresh:
        return Enrolment(signer, 0, len(active), tuple(warnings))

    check_room(signer, len(active) + len(fresh))
    named = load_templates(verifier, active, StoredTemplates(database, verifier.model)) if active else []
    made = {}
    for place, candidate in fresh.items():
        try:
            template = verifier.extract(candidate.original.data, page=candidate.page, zone=candidate.zone)
        except UnusableImage as error:
            raise _refusal(candidate.name, error) from error
        named.append((candidate.name, template))
        made[place] = template.to_bytes()
    warnings += verifier.enroll([template for _, template in named], names=[name for name, _ in named]).warnings
    with database.writing() as connection:
        stored = references_by_place(connection, signer)  # someone else may have been quicker
        new = [candidate for place, candidate in fresh.items() if place not in stored]
        ids = add_references(connection, signer, new, by)
        store_templates(connection, verifier.model, {n: made[each.place] for n, each in zip(ids, new, strict=True)})
        count = len(active_references(connection, [signer])[signer])
    return Enrolment(signer, len(new), count, tuple(warnings))


def references_by_place(connection: Connection, signer: str) -> dict[Place, Reference]:
    rows = connection.execute(select(schema.references).where(schema.references.c.signer == signer))
    return {(row.image, row.offered_page, row.zone and tuple(row.zone)): reference_of(row) for row in rows}


def add_references(
    connection: Connection, signer: str, candidates: Sequence[Candidate], by: str, from_case: int | None = None
) -> list[int]:
    active = active_references(connection, [signer]).get(signer)
    if active is None:
        connection.execute(
            insert(schema.signers), {"id": signer, "enrolled_at": schema.now(), "search_key": search_key(signer)}
        )
    check_room(signer, len(active or ()) + len(candidates))
    originals.store(connection, [each.original for each in candidates])
    shared = {"signer": signer, "added_at": schema.now(), "added_by": by, "from_case": from_case}
    statement = insert(schema.references).returning(schema.references.c.id)
    rows = (
        {
            "name": each.name,
            "image": each.original.digest,
            "page": each.page,
            "offered_page": each.page,
            "zone": each.zone,
        }
        for each in candidates
    )
    return [connection.execute(statement, shared | row).scalar_one() for row in rows]


def _read(offer: Offer, number: int) -> Candidate:
    file_name = Path(offer.image).name if isinstance(offer.image, str | os.PathLike) else None
    name = printable(offer.name or file_name or f"reference {number}")[:LONGEST_NAME]
    try:
        return Candidate(name, read_original(offer.image), *checked_place(offer.page, offer.zone))
    except UnusableImage as error:
        raise _refusal(name, error) from error


def _refusal(name: str, error: UnusableImage) -> UnusableImage:
    return UnusableImage(error.reason.code, f"{name} cannot be a reference, so nothing was enrolled. {error}")
