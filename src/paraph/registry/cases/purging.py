"""Destroy cases. A digest of each file stays, which shows nothing, so that no item can be paid again."""

from collections.abc import Sequence
from datetime import datetime

from sqlalchemy import Connection, delete, exists, select

from paraph.registry.cases.repeats import keep_file_digests
from paraph.registry.cases.replays import keep_only_simhashes
from paraph.registry.paging import STEP
from paraph.registry.records import Status
from paraph.registry.storage.database import Database
from paraph.registry.storage.originals import drop_unused
from paraph.registry.storage.rows import cases_of
from paraph.registry.storage.schema import batch_lists, batches, cases


def purge_cases(database: Database, before: datetime, include_waiting: bool) -> int:
    old = select(cases.c.id).where(cases.c.submitted_at < before).order_by(cases.c.submitted_at).limit(STEP)
    if not include_waiting:
        old = old.where(cases.c.status == Status.CLOSED)
    total, deleted = 0, STEP
    while deleted == STEP:  # so that other writers get their turn
        with database.writing() as connection:
            deleted = delete_cases(connection, connection.scalars(old).all())
        total += deleted
    with database.writing() as connection:
        in_use = exists().where(cases.c.batch_id == batches.c.id)
        recent = exists().where(batch_lists.c.batch_id == batches.c.id, batch_lists.c.run_at >= before)
        connection.execute(delete(batches).where(~in_use, ~recent))
    database.scrub()
    return total


def delete_cases(connection: Connection, numbers: Sequence[int]) -> int:
    rows = connection.execute(select(cases).where(cases.c.id.in_(numbers))).all()
    doomed = cases_of(connection, rows)
    keep_file_digests(connection, zip(doomed, (row.content for row in rows), strict=True))
    keep_only_simhashes(connection, numbers)
    connection.execute(delete(cases).where(cases.c.id.in_(numbers)))
    drop_unused(connection, [image for case in doomed for image in case.images])
    return len(doomed)
