"""Read the decision log."""

from collections.abc import Iterator
from datetime import date, datetime, time, timedelta, tzinfo
from decimal import Decimal

from sqlalchemy import ColumnElement, and_, select

from paraph.decision.result import Decision
from paraph.names import clean_name, search_key
from paraph.notation import read_amount
from paraph.registry.cases.batches import batch_of
from paraph.registry.cases.trends import Trend, find_trends
from paraph.registry.paging import USUAL_PAGE, Listing, listing, one_more
from paraph.registry.records import Case, Status
from paraph.registry.storage import originals
from paraph.registry.storage.database import Database
from paraph.registry.storage.rows import LARGEST_NUMBER, load_case, load_cases, numbered
from paraph.registry.storage.schema import case_signers, cases
from paraph.registry.text import LONGEST_NAME, printable, signer_id

FIRST_DAY, LAST_DAY = date(1971, 1, 1), date(2999, 1, 1)  # every platform knows the local time between them


class Cases:
    def __init__(self, database: Database) -> None:
        self._database = database

    def get(self, case: int) -> Case:
        with self._database.reading() as connection:
            return load_case(connection, case)

    def image(self, case: int) -> bytes:
        """The file that was submitted."""
        with self._database.reading() as connection:
            return originals.load(connection, numbered(connection, cases, case, "case").image)

    def latest_closed(self, *, since: datetime | None = None, limit: int = USUAL_PAGE) -> tuple[Case, ...]:
        """The cases that the machine or a person closed last, whenever they came."""
        closed = cases.c.closed_at >= since if since else cases.c.closed_at.is_not(None)
        query = select(cases).where(closed, cases.c.superseded_by.is_(None))
        query = query.order_by(cases.c.closed_at.desc(), cases.c.id.desc()).limit(one_more(limit))
        with self._database.reading() as connection:
            return tuple(load_cases(connection, query)[:limit])

    def trends(self, days: int = 30, *, time_zone: tzinfo | None = None) -> tuple[Trend, ...]:
        """Each source's last `days`, with those on which its results shifted. By default, days are this machine's."""
        with self._database.reading() as connection:
            return find_trends(connection, days, time_zone)

    def list(
        self,
        *,
        text: str | None = None,
        signer: str | None = None,
        account: str | None = None,
        min_amount: Decimal | str | None = None,
        max_amount: Decimal | str | None = None,
        first_day: date | None = None,
        last_day: date | None = None,
        source: str | None = None,
        outcome: Decision | None = None,
        status: Status | None = None,
        decision: Decision | None = None,
        label: str | None = None,
        batch: str | None = None,
        submitted_by: str | None = None,
        since: datetime | None = None,
        newest_first: bool = False,
        after: int | None = None,
        limit: int = USUAL_PAGE,
    ) -> Listing[Case]:
        """The cases that pass every filter, in order of number.

        Each word of `text` is any part of the label, account or a signer, in any letter case and with or without
        accents; or it is the case's number. The days bound the item's date or, if it has none, the day it came.
        """
        query, number = select(cases), cases.c.id
        query = query.where(*_mentioning(text or ""), *_amount_within(min_amount, max_amount))
        if first_day or last_day:
            query = query.where(_dated_within(first_day, last_day))
        if signer is not None:
            query = query.join(case_signers).where(case_signers.c.signer == signer_id(signer))
            number = case_signers.c.case_id
        wanted = {"status": status, "decision": decision, "label": label, "submitted_by": submitted_by}
        wanted |= {"account": account and clean_name(account), "source": source, "outcome": outcome}
        query = query.where(*(cases.c[name] == printable(value) for name, value in wanted.items() if value is not None))
        if batch is not None:
            query = query.where(cases.c.batch_id == batch_of(batch))
        if since:
            query = query.where(cases.c.submitted_at >= since)
        if after is not None:
            after = min(max(after, 0), LARGEST_NUMBER)
            query = query.where(number < after if newest_first else number > after)
        query = query.order_by(number.desc() if newest_first else number).limit(one_more(limit))
        with self._database.reading() as connection:
            return listing(load_cases(connection, query), limit)


def _mentioning(text: str) -> Iterator[ColumnElement[bool]]:
    for word in search_key(printable(text[:LONGEST_NAME])).split():
        found = cases.c.search_key.contains(word, autoescape=True)
        yield found | (cases.c.id == int(word)) if word.isdecimal() and int(word) <= LARGEST_NUMBER else found


def _amount_within(least: Decimal | str | None, most: Decimal | str | None) -> Iterator[ColumnElement[bool]]:
    if least is not None:
        yield cases.c.amount >= read_amount(least)
    if most is not None:
        yield cases.c.amount <= read_amount(most)


def _dated_within(first: date | None, last: date | None) -> ColumnElement[bool]:
    start = datetime.combine(min(max(first or FIRST_DAY, FIRST_DAY), LAST_DAY), time())
    end = datetime.combine(min(max(last or LAST_DAY, FIRST_DAY), LAST_DAY) + timedelta(1), time())
    came = and_(cases.c.date.is_(None), cases.c.submitted_at >= start, cases.c.submitted_at < end)
    return cases.c.date.between(first or date.min, last or date.max) | came
