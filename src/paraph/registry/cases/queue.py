"""Hand the cases that wait for a person to one reviewer each."""

from datetime import timedelta

from sqlalchemy import Select, func, or_, select, text, update

from paraph.errors import ParaphError
from paraph.registry.records import Case
from paraph.registry.storage.database import Database
from paraph.registry.storage.rows import load_cases
from paraph.registry.storage.schema import cases, now
from paraph.registry.text import actor

CLAIM_LASTS = timedelta(minutes=10)
MOST_CLAIMS = 20
OPEN = text("status <> 'closed'")  # word for word as in the queue's index, or SQLite would not use it
UNCLAIMED = {"claimed_by": None, "claimed_until": None}


class Queue:
    def __init__(self, database: Database) -> None:
        self._database = database

    def claim(self, reviewer: str, count: int = 1, *, lasts: timedelta = CLAIM_LASTS) -> list[Case]:
        """Hold `count` cases for `reviewer`: those they hold already, renewed, and then the oldest free ones.

        Audits come in their turn like any other case. Nobody gets a case that they escalated.
        """
        if not 0 < count <= MOST_CLAIMS:
            raise ParaphError(f"A reviewer may hold 1 to {MOST_CLAIMS} cases, not {count}.")
        reviewer = actor(reviewer)
        with self._database.writing() as connection:
            ids = list(connection.scalars(_oldest(count).where(cases.c.claimed_by == reviewer)))
            free = _oldest(count - len(ids)).where(
                OPEN,
                or_(cases.c.claimed_by.is_(None), (cases.c.claimed_until <= now()) & (cases.c.claimed_by != reviewer)),
                cases.c.escalated_by.is_distinct_from(reviewer),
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


def _oldest(count: int) -> Select:
    return select(cases.c.id).order_by(cases.c.id).limit(count)
