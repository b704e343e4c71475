"""Format 1 logged an item anew whenever its row, the policy or the model changed. Leave each item one case."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from sqlalchemy import Connection, Row, delete, exists, insert, select, update

from paraph.decision.result import Decision
from paraph.registry.cases.queue import UNCLAIMED
from paraph.registry.cases.revising import revision_of
from paraph.registry.records import Action, Status
from paraph.registry.storage.rows import load_cases, revision_row
from paraph.registry.storage.schema import cases, now, presentations, reviews, revisions

_BY_A_PERSON = exists().where(reviews.c.case_id == cases.c.id, reviews.c.action.in_([Action.ACCEPT, Action.REJECT]))


def merge(connection: Connection, batch: int) -> None:
    """A case that a person rejected prevails, then one that a person accepted, and then the latest."""
    columns = cases.c["id", "label", "signers", "content", "basis", "status", "outcome"]
    query = select(*columns, _BY_A_PERSON.label("reviewed")).order_by(cases.c.label, cases.c.id)
    query = query.where(cases.c.batch_id == batch, cases.c.columns.is_(None), cases.c.superseded_by.is_(None))
    for _, namesakes in groupby(connection.execute(query).all(), key=lambda row: row.label):
        for twins in _items(list(namesakes)):
            kept = max(twins, key=_precedence)
            if others := [row.id for row in twins if row is not kept]:
                _supersede(connection, others, kept.id)


def _supersede(connection: Connection, twins: Sequence[int], kept: int) -> None:
    """Their results join the history of the case that is kept, and their signatures no longer count as seen."""
    history = [
        revision_of(case, case.submitted_by)
        for case in load_cases(connection, select(cases).where(cases.c.id.in_(twins)).order_by(cases.c.id))
    ]
    connection.execute(insert(revisions), [revision_row(kept, each) for each in history])
    closed = {"status": Status.CLOSED, "outcome": None, "closed_at": now(), "superseded_by": kept, "escalated_by": None}
    connection.execute(update(cases).where(cases.c.id.in_(twins)).values(closed | UNCLAIMED))
    connection.execute(delete(presentations).where(presentations.c.case_id.in_(twins)))


def _items(namesakes: Sequence[Row]) -> Iterator[list[Row]]:
    """`basis` holds format 1's digest of the row and its image. Only a supplied file changed it for one item."""
    groups: dict[object, list[Row]] = {}
    for row in namesakes:
        groups.setdefault(row.basis or row.id, []).append(row)
    imageless = [rows for rows in groups.values() if rows[0].label and not any(row.content for row in rows)]
    for rows in imageless:
        later = (each for each in groups.values() if each and each[-1].content and each[0].id > rows[-1].id)
        if supplied := next((each for each in later if each[0].signers == rows[0].signers), None):
            supplied[:0] = rows
            rows.clear()
    return filter(None, groups.values())


def _precedence(row: Row) -> tuple[bool, bool, int]:
    return row.outcome == Decision.REJECT, bool(row.reviewed and row.status == Status.CLOSED), row.id
