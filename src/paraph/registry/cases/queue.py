"""Hand the cases that wait for a person to one reviewer each."""

from datetime import timedelta

from sqlalchemy import ColumnElement, Select, exists, func, or_, select, text, update

from paraph.errors import ParaphError
from paraph.registry.cases.review_rules import QueueOrder, group_of, read_rules
from paraph.registry.records import Action, Case, Status
from paraph.registry.storage.database import Database
from paraph.registry.storage.rows import load_cases
from paraph.registry.storage.schema import cases, now, reviews
from paraph.registry.text import actor

CLAIM_LASTS = timedelta(minutes=10)
MAX_CLAIMS = 20
OPEN = text("status <> 'closed'")  # word for word as in the queue's index, or SQLite would not use it
UNCLAIMED = {"claimed_by": None, "claimed_until": None}


class Queue:
    def __init__(self, database: Database) -> None:
        self._database = database

    def claim(self, reviewer: str, count: int = 1, *, lasts: timedelta = CLAIM_LASTS) -> list[Case]:
        """Hold `count` cases for `reviewer`: those they hold already, renewed, and then the next free ones.

        Audits come in their turn like any other case. Nobody gets a case that they have just escalated, or
        that they or, if groups must differ, their group have rejected.
        """
        if not 0 < count <= MAX_CLAIMS:
            raise ParaphError(f"A reviewer may hold 1 to {MAX_CLAIMS} cases, not {count}.")
        reviewer = actor(reviewer)
        with self._database.writing() as connection:
            rules = read_rules(connection)
            group = group_of(connection, reviewer) if rules.needs_groups else None
            ids = list(connection.scalars(_first(count, rules.order).where(cases.c.claimed_by == reviewer)))
            free = _first(count - len(ids), rules.order).where(
                OPEN,
                or_(cases.c.claimed_by.is_(None), (cases.c.claimed_until <= now()) & (cases.c.claimed_by != reviewer)),
                cases.c.escalated_by.is_distinct_from(reviewer),
                (cases.c.status != Status.ESCALATED) | ~_rejected_by(reviewer, group),
            )
            ids += connection.scalars(free)
            if not ids:
                return []
            held = cases.c.id.in_(ids)
            connection.execute(update(cases).where(held).values(claimed_by=reviewer, claimed_until=now() + lasts))
            return sorted(load_cases(connection, select(cases).where(held)), key=lambda case: ids.index(case.id))

    def backlog(self) -> int:
        """How many cases wait for a person, held or not."""
        with self._database.reading() as connection:
            return connection.execute(select(func.count()).select_from(cases).where(OPEN)).scalar_one()

    def release(self, reviewer: str) -> None:
        """Give back every case that `reviewer` holds."""
        with self._database.writing() as connection:
            connection.execute(update(cases).where(cases.c.claimed_by == actor(reviewer)).values(UNCLAIMED))


def _first(count: int, order: QueueOrder) -> Select:
    by_amount = [cases.c.amount.desc().nulls_last()] if order == QueueOrder.LARGEST else []
    return select(cases.c.id).order_by(*by_amount, cases.c.id).limit(count)


def _rejected_by(reviewer: str, group: str | None) -> ColumnElement[bool]:
    later = reviews.alias()
    undone = (later.c.action == Action.UNDO) & (later.c.reviewer == reviews.c.reviewer)
    voided = exists().where(
        later.c.case_id == reviews.c.case_id, later.c.id > reviews.c.id, undone | (later.c.action == Action.REOPEN)
    )
    theirs = or_(reviews.c.reviewer == reviewer, *([reviews.c.reviewer_group == group] if group else []))
    return exists().where(reviews.c.case_id == cases.c.id, reviews.c.action == Action.REJECT, theirs, ~voided)
