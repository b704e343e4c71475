"""Remove a signer, or old cases, so that their images cannot be recovered."""

from datetime import datetime

from sqlalchemy import ColumnElement, Connection, delete, insert, select, update

from paraph.decision.result import Decision
from paraph.registry.records import Status, Tombstone
from paraph.registry.signers.directory import find_tombstone, unknown_signer
from paraph.registry.storage.database import Database
from paraph.registry.storage.originals import drop_unused
from paraph.registry.storage.schema import case_signers, cases, now, references, signers, tombstones

PURGE_STEP = 500  # cases in one transaction, so that other writers get their turn


def erase_signer(database: Database, signer: str, by: str) -> Tombstone:
    with database.writing() as connection:
        its_cases = cases.c.id.in_(select(case_signers.c.case_id).where(case_signers.c.signer == signer))
        _leave_joint_cases(connection, signer, its_cases)
        logged = _delete_cases(connection, its_cases)
        images = connection.scalars(select(references.c.image).where(references.c.signer == signer)).all()
        enrolled = connection.execute(delete(signers).where(signers.c.id == signer)).rowcount
        drop_unused(connection, images)
        if enrolled or logged:
            connection.execute(insert(tombstones), {"signer": signer, "erased_at": now(), "erased_by": by})
        if not (tombstone := find_tombstone(connection, signer)):
            raise unknown_signer(connection, signer)
    database.scrub()
    return tombstone


def purge_cases(database: Database, before: datetime, include_waiting: bool) -> int:
    old = select(cases.c.id).where(cases.c.submitted_at < before).order_by(cases.c.submitted_at).limit(PURGE_STEP)
    if not include_waiting:
        old = old.where(cases.c.status == Status.CLOSED)
    total, deleted = 0, PURGE_STEP
    while deleted == PURGE_STEP:
        with database.writing() as connection:
            deleted = _delete_cases(connection, cases.c.id.in_(old))
        total += deleted
    database.scrub()
    return total


def _leave_joint_cases(connection: Connection, signer: str, its_cases: ColumnElement[bool]) -> None:
    """A signature that was accepted as another holder's is that holder's record, and stays."""
    theirs = (
        its_cases,
        cases.c.signer != signer,
        cases.c.decision == Decision.ACCEPT,
        cases.c.outcome == Decision.ACCEPT,
    )
    for number, named in connection.execute(select(*cases.c["id", "signers"]).where(*theirs)).all():
        rest = [each for each in named if each != signer]
        connection.execute(update(cases).where(cases.c.id == number).values(signers=rest))
        connection.execute(delete(case_signers).filter_by(signer=signer, case_id=number))


def _delete_cases(connection: Connection, which: ColumnElement[bool]) -> int:
    images = connection.scalars(delete(cases).where(which).returning(cases.c.image)).all()
    drop_unused(connection, images)
    return len(images)
