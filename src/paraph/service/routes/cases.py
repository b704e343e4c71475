"""The log shows the machine's results and which cases are audits, so it is closed to reviewers."""

from dataclasses import replace
from itertools import islice
from typing import Annotated, Any

from fastapi import APIRouter, Query, Response
from pydantic import Field

from paraph.decision.result import Decision
from paraph.registry import (
    LARGEST_PAGE,
    USUAL_PAGE,
    Case,
    Dashboard,
    Listing,
    NotFound,
    Role,
    Status,
    Token,
    case_table,
    every,
)
from paraph.service.context import Admin, Store, Submitter
from paraph.service.downloads import described, download
from paraph.service.forms import Fields, PageSize, Since

router = APIRouter(prefix="/v1", tags=["Cases"])


class Period(Fields):
    since: Since = None


class Filters(Period):
    signer: str | None = Field(None, description="Only cases that name this signer.")
    status: Status | None = Field(None, description="Only cases in this state.")
    decision: Decision | None = Field(None, description="Only cases that the machine decided so.")
    label: str | None = Field(None, description="Only items with this name.")


class Search(Filters):
    newest_first: bool = Field(False, description="By default the oldest comes first.")
    after: int | None = Field(None, description="The `next` of the page before.")
    limit: PageSize = USUAL_PAGE


@router.get("/cases")
def list_cases(search: Annotated[Search, Query()], caller: Submitter, store: Store) -> Listing[Case]:
    """The log, in order of number. A submitter gets their own cases, with the outcomes but not the `reviews`."""
    found = store.cases.list(**_within_reach(search, caller))
    return replace(found, items=tuple(_shown(case, caller) for case in found.items))


@router.get("/cases/{case}")
def get_case(case: int, caller: Submitter, store: Store) -> Case:
    """One case. Its `outcome` is what stands after review."""
    found = store.cases.get(case)
    if caller.role != Role.ADMIN and found.submitted_by != caller.name:
        raise NotFound(f"You submitted no case {case}. Check the number.")
    return _shown(found, caller)


@router.get("/export/cases", **described("text/csv"))
def export_cases(filters: Annotated[Filters, Query()], caller: Submitter, store: Store) -> Response:
    """The same cases as CSV, all of them at once."""
    wanted = _within_reach(filters, caller)
    store.cases.list(**wanted, limit=1)  # a bad filter must fail before the status is sent
    lines = case_table(_shown(case, caller) for case in every(store.cases.list, **wanted))
    return download(iter(lambda: b"".join(islice(lines, LARGEST_PAGE)), b""), "cases.csv", "text/csv")


@router.get("/dashboard")
def get_dashboard(period: Annotated[Period, Query()], _: Admin, store: Store) -> Dashboard:
    """Counts, the backlog, and how often reviewers reject an audited accept."""
    return store.dashboard(since=period.since)


def _within_reach(filters: Filters, caller: Token) -> dict[str, Any]:
    return dict(filters, submitted_by=None if caller.role == Role.ADMIN else caller.name)


def _shown(case: Case, caller: Token) -> Case:
    """Reviewers' names and notes stay within the office."""
    return case if caller.role == Role.ADMIN else replace(case, reviews=())
