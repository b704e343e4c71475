"""The signers on file, and their references."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from sqlalchemy import Connection, Row, bindparam, delete, select, update

from paraph.names import search_key
from paraph.profile import MAX_REFERENCES
from paraph.registry.errors import Conflict, NotFound
from paraph.registry.paging import USUAL_PAGE, Listing, listing, one_more, starting_with
from paraph.registry.records import Reference, Signer, Tombstone
from paraph.registry.signers.profiles import ReferenceIds
from paraph.registry.storage import originals, schema
from paraph.registry.storage.database import Database
from paraph.registry.storage.rows import numbered, reference_of
from paraph.registry.storage.schema import references, signers, tombstones
from paraph.registry.text import LONGEST_NAME, actor, printable, signer_id

_ACTIVE = (
    select(signers.c.id, references.c.id)
    .outerjoin(references, (references.c.signer == signers.c.id) & references.c.retired_at.is_(None))
    .where(signers.c.id.in_(bindparam("ids", expanding=True)))
)


class Signers:
    def __init__(self, database: Database) -> None:
        self._database = database

    def get(self, signer: str) -> Signer:
        with self._database.reading() as connection:
            return find_signer(connection, signer_id(signer))

    def list(
        self, *, prefix: str = "", contains: str = "", after: str | None = None, limit: int = USUAL_PAGE
    ) -> Listing[Signer]:
        """The signers whose IDs start with `prefix`, in order of ID.

        Each word of `contains` is any part of the ID, in any letter case and with or without accents.
        """
        query = select(signers).where(*starting_with(signers.c.id, prefix, after)).order_by(signers.c.id)
        words = search_key(printable(contains[:LONGEST_NAME])).split()
        query = query.where(*(signers.c.search_key.contains(word, autoescape=True) for word in words))
        with self._database.reading() as connection:
            rows = connection.execute(query.limit(one_more(limit))).all()
            return listing(_with_references(connection, rows), limit)

    def reference(self, number: int) -> Reference:
        with self._database.reading() as connection:
            return reference_of(numbered(connection, references, number, "reference"))

    def image(self, reference: int) -> bytes:
        """The reference's original file."""
        with self._database.reading() as connection:
            return originals.load(connection, numbered(connection, references, reference, "reference").image)

    def retire(self, signer: str, reference: int, *, by: str | None = None) -> Signer:
        """Stop using a reference. It stays on file for the cases that used it."""
        with self._database.writing() as connection:
            if not _owned(connection, signer, reference).retired_at:
                retired = {"retired_at": schema.now(), "retired_by": actor(by)}
                connection.execute(update(references).where(references.c.id == reference).values(retired))
                forget_vectors(connection, signer_id(signer))
            return find_signer(connection, signer_id(signer))

    def restore(self, signer: str, reference: int) -> Signer:
        """Use a retired reference again."""
        with self._database.writing() as connection:
            _owned(connection, signer, reference)
            return restore_reference(connection, signer_id(signer), reference)


def find_signer(connection: Connection, signer: str) -> Signer:
    if found := _with_references(connection, connection.execute(select(signers).where(signers.c.id == signer)).all()):
        return found[0]
    raise unknown_signer(connection, signer)


def unknown_signer(connection: Connection, signer: str) -> NotFound:
    if tombstone := find_tombstone(connection, signer):
        return NotFound(f"The signer {signer!r} was erased on {tombstone.erased_at:%Y-%m-%d}.")
    return NotFound(f"There is no signer {signer!r}. Check the ID, with its case and leading zeros, or enrol them.")


def find_tombstone(connection: Connection, signer: str) -> Tombstone | None:
    query = select(tombstones).where(tombstones.c.signer == signer).order_by(tombstones.c.erased_at.desc())
    row = connection.execute(query).first()
    return Tombstone(*row) if row else None


def active_references(connection: Connection, ids: Collection[str]) -> dict[str, ReferenceIds]:
    """The references in use, for each of `ids` that is on file."""
    found: dict[str, list[int]] = {}
    for signer, reference in connection.execute(_ACTIVE, {"ids": list(ids)}):
        found.setdefault(signer, []).extend([reference] if reference else [])
    return {signer: tuple(sorted(numbers)) for signer, numbers in found.items()}


def restore_reference(connection: Connection, signer: str, reference: int) -> Signer:
    connection.execute(update(references).where(references.c.id == reference).values(retired_at=None, retired_by=None))
    forget_vectors(connection, signer)
    restored = find_signer(connection, signer)
    check_room(signer, len(restored.active))
    return restored


def forget_vectors(connection: Connection, signer: str) -> None:
    """Identification makes them again from the references that are then in use."""
    connection.execute(delete(schema.signer_vectors).where(schema.signer_vectors.c.signer == signer))


def check_room(signer: str, count: int) -> None:
    if count > MAX_REFERENCES:
        raise Conflict(f"{signer!r} would have {count} references, and may have {MAX_REFERENCES}. Retire some first.")


def _owned(connection: Connection, signer: str, reference: int) -> Reference:
    for each in find_signer(connection, signer_id(signer)).references:
        if each.id == reference:
            return each
    raise NotFound(f"The signer {signer!r} has no reference {reference}. `paraph signers show` lists their numbers.")


def _with_references(connection: Connection, rows: Sequence[Row]) -> Sequence[Signer]:
    query = select(references).where(references.c.signer.in_([row.id for row in rows]))
    owned = defaultdict(list)
    for each in sorted(connection.execute(query), key=lambda each: each.id):
        owned[each.signer].append(reference_of(each))
    return [Signer(row.id, row.enrolled_at, tuple(owned[row.id])) for row in rows]
