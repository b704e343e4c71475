from datetime import timedelta, timezone
from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import Field

from paraph.registry import Case, Dashboard, Trend
from paraph.service.context import Admin, Store
from paraph.service.forms import Fields, PageSize, Period

router = APIRouter(prefix="/v1/dashboard", tags=["Dashboard"])


class Latest(Period):
    limit: PageSize = 10


class Days(Fields):
    days: int = Field(30, description="How many, up to today.")
    utc_offset: int | None = Field(None, gt=-1440, lt=1440, description="Minutes, if not the server's.")


@router.get("")
def get_dashboard(period: Annotated[Period, Query()], _: Admin, store: Store) -> Dashboard:
    """Counts, the backlog, and how often reviewers reject an audited accept."""
    return store.dashboard(since=period.since)


@router.get("/closed")
def get_latest_closed(latest: Annotated[Latest, Query()], _: Admin, store: Store) -> tuple[Case, ...]:
    """The cases that were closed last, whenever they came."""
    return store.cases.latest_closed(**dict(latest))


@router.get("/trends")
def get_trends(asked: Annotated[Days, Query()], _: Admin, store: Store) -> tuple[Trend, ...]:
    """Each source's decisions and scores day by day, and the days on which they shifted."""
    zone = None if asked.utc_offset is None else timezone(timedelta(minutes=asked.utc_offset))
    return store.cases.trends(asked.days, time_zone=zone)
