"""Bring cases of format 1 into replay detection, from their stored images.

It is done for each signer when they next have a case, since a migration that read every image could take days.
"""

from collections.abc import Iterable
from contextlib import suppress

from sqlalchemy import bindparam, exists, insert, select, update

from paraph.errors import UnusableImage
from paraph.registry.cases.replays import Trace, line_row
from paraph.registry.paging import in_steps
from paraph.registry.signers.pinning import template_at
from paraph.registry.storage import originals
from paraph.registry.storage.database import Database
from paraph.registry.storage.rows import cases_of
from paraph.registry.storage.schema import cases, centre_lines, presentations
from paraph.verifier import Verifier

_UNTRACED = presentations.c.perceptual_hash.is_(None), exists().where(cases.c.id == presentations.c.case_id)
_DUE = select(presentations.c.case_id).where(
    presentations.c.signer.in_(bindparam("signers", expanding=True)), *_UNTRACED
)
_FILL = update(presentations).where(presentations.c.case_id == bindparam("case"), *_UNTRACED)


def backfill(database: Database, verifier: Verifier, signers: Iterable[str]) -> None:
    """Call it outside any transaction. Each case is saved by itself, so no writer waits and no work is lost."""
    with database.reading() as connection:
        due = {case for step in in_steps(set(signers)) for case in connection.scalars(_DUE, {"signers": step})}
    for number in sorted(due):
        trace = _trace(database, verifier, number)
        with database.writing() as connection:
            # An empty hash marks an image that can no longer be read, so that it is tried only once.
            filled = connection.execute(_FILL, {"case": number, "perceptual_hash": trace.hashes if trace else b""})
            if trace and filled.rowcount:
                connection.execute(insert(centre_lines), line_row((number, 0), trace.centre_line))


def _trace(database: Database, verifier: Verifier, number: int) -> Trace | None:
    with database.reading() as connection:
        found = cases_of(connection, connection.execute(select(cases).where(cases.c.id == number)).all())
        if not found or not (case := found[0]).image:
            return None
        image = originals.load(connection, case.image)
    with suppress(UnusableImage):
        return Trace.of(template_at(verifier, image, case.result.page, case.zone, case.result.box))
    return None
