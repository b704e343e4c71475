"""Add references to a signer: all of them or none, and none twice."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from sqlalchemy import Connection, insert, select

from paraph.errors import ParaphError, UnusableImage
from paraph.images import path_of
from paraph.ink.sides import Sides
from paraph.ink.zone import Zone
from paraph.names import search_key
from paraph.reasons import Reason
from paraph.references import ReferenceImage
from paraph.registry.records import Enrolment, Reference
from paraph.registry.signers.directory import active_references, check_room, forget_vectors
from paraph.registry.signers.identification import Identifier
from paraph.registry.signers.index import packed_vector, store_vectors
from paraph.registry.signers.pinning import is_same_place
from paraph.registry.signers.profiles import load_templates
from paraph.registry.signers.templates import StoredTemplates, store_templates
from paraph.registry.storage import originals, schema
from paraph.registry.storage.database import Database
from paraph.registry.storage.originals import Original, checked_place, read_original
from paraph.registry.storage.rows import reference_of
from paraph.registry.text import LONGEST_NAME, printable
from paraph.template import Template
from paraph.verifier import Verifier

Place = tuple[str, int | None, Zone | None]  # a file's digest, and where in it to look


@dataclass(frozen=True)
class Specimen:
    """A file and where to look in it. Once a signature is found there, `page` and `box` say which."""

    name: str
    original: Original
    offered_page: int | None
    zone: Zone | None
    page: int | None = None
    box: Sides | None = None

    @property
    def place(self) -> Place:
        return self.original.digest, self.offered_page, self.zone

    def is_same(self, other: "Specimen | Reference") -> bool:
        image = other.image if isinstance(other, Reference) else other.original.digest
        if not (self.box and other.box):
            return (image, other.zone) == (self.original.digest, self.zone) and other.page in (None, self.page)
        return (image, other.page) == (self.original.digest, self.page) and is_same_place(self.box, other.box)


def enrol(
    database: Database,
    verifier: Verifier,
    identifier: Identifier,
    signer: str,
    images: Sequence[ReferenceImage],
    by: str,
) -> Enrolment:
    if not images:
        raise ParaphError(f"No image was given for {signer!r}. A signer needs at least one reference.")
    check_room(signer, len(images))
    with database.reading() as connection:
        stored = _references_by_place(connection, signer)
    references = [each for group in stored.values() for each in group]
    active = tuple(each.id for each in references if not each.retired_at)
    warnings: list[Reason] = []
    fresh: list[tuple[Specimen, Template]] = []
    for number, image in enumerate(images, len(references) + 1):
        offered = _read(image, number)
        if offered.place in stored:  # which spares a repeated import all the work
            warnings += _if_retired(offered.name, stored[offered.place])
            continue
        for specimen, template in _specimens(verifier, offered, warnings):
            if known := [each for each in references if specimen.is_same(each)]:
                warnings += _if_retired(specimen.name, known)
            elif any(specimen.is_same(each) for each, _ in fresh):
                warnings.append(Reason("duplicate_reference", f"{specimen.name} was given twice, and counts once."))
            else:
                fresh.append((specimen, template))
        check_room(signer, len(active) + len(fresh))
    if not fresh:
        return Enrolment(signer, 0, len(active), tuple(warnings))

    named = load_templates(verifier, active, StoredTemplates(database, verifier.model)) if active else []
    named += [(specimen.name, template) for specimen, template in fresh]
    warnings += verifier.enroll([template for _, template in named], names=[name for name, _ in named]).warnings
    warnings += identifier.enrolled_elsewhere(signer, [template for _, template in fresh])
    vector = packed_vector(verifier.model, [template for _, template in named])
    made = [(specimen, template.to_bytes()) for specimen, template in fresh]
    with database.writing() as connection:
        new = [pair for pair in made if not find_reference(connection, signer, pair[0])]  # someone may be quicker
        ids = add_references(connection, signer, [specimen for specimen, _ in new], by)
        store_templates(connection, verifier.model, {n: data for n, (_, data) in zip(ids, new, strict=True)})
        store_vectors(connection, verifier.model, {signer: (tuple(sorted([*active, *ids])), vector)})
        count = len(active_references(connection, [signer])[signer])
    return Enrolment(signer, len(new), count, tuple(warnings))


def find_reference(connection: Connection, signer: str, specimen: Specimen) -> Reference | None:
    """The signer's reference, in use or retired, that is this very signature."""
    rows = connection.execute(select(schema.references).filter_by(signer=signer, image=specimen.original.digest))
    return next(filter(specimen.is_same, map(reference_of, rows.all())), None)


def add_references(
    connection: Connection, signer: str, specimens: Sequence[Specimen], by: str, from_case: int | None = None
) -> list[int]:
    active = active_references(connection, [signer]).get(signer)
    if active is None:
        row = {"id": signer, "enrolled_at": schema.now(), "search_key": search_key(signer)}
        connection.execute(insert(schema.signers), row)
    check_room(signer, len(active or ()) + len(specimens))
    forget_vectors(connection, signer)
    originals.store(connection, [each.original for each in specimens])
    shared = {"signer": signer, "added_at": schema.now(), "added_by": by, "from_case": from_case}
    statement = insert(schema.references).returning(schema.references.c.id)
    rows = (
        {"image": each.original.digest} | {name: value for name, value in vars(each).items() if name != "original"}
        for each in specimens
    )
    return [connection.execute(statement, shared | row).scalar_one() for row in rows]


def _references_by_place(connection: Connection, signer: str) -> dict[Place, list[Reference]]:
    found: dict[Place, list[Reference]] = {}
    for row in connection.execute(select(schema.references).where(schema.references.c.signer == signer)):
        reference = reference_of(row)
        found.setdefault((reference.image, row.offered_page, reference.zone), []).append(reference)
    return found


def _read(image: ReferenceImage, number: int) -> Specimen:
    file_name = path.name if (path := path_of(image.image)) else None
    name = printable(image.name or file_name or f"reference {number}")[:LONGEST_NAME]
    try:
        return Specimen(name, read_original(image.image), *checked_place(image.page, image.zone))
    except UnusableImage as error:
        raise UnusableImage(error.reason.code, f"{name} cannot be a reference. {error}") from error


def _specimens(verifier: Verifier, offered: Specimen, warnings: list[Reason]) -> Iterator[tuple[Specimen, Template]]:
    found = verifier.specimens(offered.original.data, name=offered.name, page=offered.offered_page, zone=offered.zone)
    warnings += found.warnings
    for name, template in zip(found.names, found.templates, strict=True):
        yield replace(offered, name=name, page=template.ink.page, box=template.ink.box), template


def _if_retired(name: str, references: Sequence[Reference]) -> list[Reason]:
    advice = "was retired, and stays so. `paraph signers restore` brings it back."
    return [Reason("retired_reference", f"{name} {advice}")] if all(each.retired_at for each in references) else []
