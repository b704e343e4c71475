"""The log shows the machine's results and which cases are audits, so it is closed to reviewers."""

from codecs import BOM_UTF8
from dataclasses import replace
from datetime import date
from itertools import chain, islice
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query, Response
from pydantic import Field

from paraph.decision.result import Decision
from paraph.registry import (
    LARGEST_PAGE,
    USUAL_PAGE,
    Case,
    Listing,
    NotFound,
    Role,
    Status,
    Token,
    case_report,
    case_table,
    every,
)
from paraph.service.context import DRAWING, Admin, Store, Submitter
from paraph.service.downloads import described, download
from paraph.service.forms import PageSize, Period
from paraph.service.stateless import Standing, standing

REPORT_TYPES = {"pdf": "application/pdf", "html": "text/html"}

router = APIRouter(prefix="/v1", tags=["Cases"])


class Filters(Period):
    text: str | None = Field(None, description="Any part of the label, account or a signer; or the case's number.")
    account: str | None = Field(None, description="Only this account's cases.")
    min_amount: str | None = Field(None, description="Only amounts from this one up.")
    max_amount: str | None = Field(None, description="Only amounts up to this one.")
    first_day: date | None = Field(None, description="By the item's date or, if it has none, the day it came.")
    last_day: date | None = Field(None, description="Likewise, and included.")
    source: str | None = Field(None, description="Only items from this source.")
    outcome: Decision | None = Field(None, description="Only cases that stand so after review.")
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


@router.get("/cases/{case}/report", dependencies=DRAWING, **described("application/pdf"))
def get_report(case: int, _: Admin, store: Store, kind: Literal["pdf", "html"] = "pdf") -> Response:
    """The case as it was decided, to be filed. Nothing is logged."""
    return download([case_report(store, case, kind)], f"case-{case}.{kind}", REPORT_TYPES[kind])


@router.get("/cases/{case}/standing")
def get_standing(case: int, _: Admin, store: Store) -> Standing | None:
    """A case's score in words and on its scale. Null if it has none, or if another model made it."""
    result, model = store.cases.get(case).result, store.verifier.model
    return standing(result, model.calibration.level(result.references)) if result.model == model.id else None


@router.get("/export/cases", **described("text/csv"))
def export_cases(filters: Annotated[Filters, Query()], caller: Submitter, store: Store) -> Response:
    """The same cases as CSV, all of them at once."""
    wanted = _within_reach(filters, caller)
    store.cases.list(**wanted, limit=1)  # a bad filter must fail before the status is sent
    lines = case_table(_shown(case, caller) for case in every(store.cases.list, **wanted))
    chunks = iter(lambda: b"".join(islice(lines, LARGEST_PAGE)), b"")
    return download(chain([BOM_UTF8], chunks), "cases.csv", "text/csv")  # without the mark, Excel garbles accents


def _within_reach(filters: Filters, caller: Token) -> dict[str, Any]:
    return dict(filters, submitted_by=None if caller.role == Role.ADMIN else caller.name)


def _shown(case: Case, caller: Token) -> Case:
    """Reviewers' names and notes stay within the office."""
    return case if caller.role == Role.ADMIN else replace(case, reviews=())
