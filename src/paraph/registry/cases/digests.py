"""Digests of files and serials. They show nothing, so they may outlive their cases."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

from sqlalchemy import Connection, bindparam, insert, select

from paraph.ink.zone import Zone
from paraph.registry.cases.submission import Submission, digest_of
from paraph.registry.paging import in_steps
from paraph.registry.storage.schema import cases, item_digests

_HOLDERS = select(item_digests).where(item_digests.c.digest.in_(bindparam("digests", expanding=True)))


def holders(connection: Connection, digests: Iterable[bytes]) -> defaultdict[bytes, set[int]]:
    """The cases that have each digest."""
    found = defaultdict(set)
    for step in in_steps(digests):
        for row in connection.execute(_HOLDERS, {"digests": step}):
            found[row.digest].add(row.case_id)
    return found


def keep(connection: Connection, wanted: Collection[tuple[bytes, int]]) -> None:
    """Store each digest for its case."""
    held = holders(connection, {digest for digest, _ in wanted})
    if rows := [{"digest": digest, "case_id": number} for digest, number in wanted if number not in held[digest]]:
        connection.execute(insert(item_digests), rows)


def note_erased(connection: Connection, numbers: Iterable[int]) -> None:
    """These cases bear the signature of someone who is being erased, and an old list must not bring it back."""
    for step in in_steps(numbers):
        rows = connection.execute(select(*cases.c["id", "content", "page", "zone"]).where(cases.c.id.in_(step)))
        keep(connection, {(_erased(row.content, row.page, row.zone), row.id) for row in rows if row.content})


def were_erased(connection: Connection, submissions: Sequence[Submission]) -> list[bool]:
    """For each, whether it is a batch's row that `note_erased` has marked."""
    digests = [_erased(each.content, each.page, each.zone) if each.batch_id else None for each in submissions]
    held = holders(connection, filter(None, digests))
    return [each in held for each in digests]


def _erased(content: str | None, page: int | None, zone: Zone | None) -> bytes:
    return digest_of(("erased", content, page, [float(side) for side in zone or ()]))
