"""All that a reviewer can call. No route here returns a `Case`."""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Annotated, Any

from fastapi import APIRouter, HTTPException, Query, Response
from pydantic import Field

from paraph.registry import (
    MAX_CLAIMS,
    REJECT_REASONS,
    Action,
    Case,
    Conflict,
    NotFound,
    QueueOrder,
    Registry,
    ReviewRules,
    Role,
    Status,
    Token,
)
from paraph.service.blind import BlindCase, blind
from paraph.service.case_evidence import case_evidence, viewable_image
from paraph.service.context import DRAWING, Admin, Key, Reviewer, Store
from paraph.service.downloads import described, download_original
from paraph.service.evidence import Evidence, Sheet, draw_sheet
from paraph.service.forms import Fields, Place

router = APIRouter(prefix="/v1", tags=["Review"])


@dataclass(frozen=True)
class Claim:
    """`backlog` counts all the cases that wait for a person, these included. `reasons` are a rejection's, by code."""

    cases: tuple[BlindCase, ...]
    backlog: int
    rules: ReviewRules
    reasons: dict[str, str]


class Act(Fields):
    action: Action = Field(description="`undo` takes back your own decision. `promote` makes a reference.")
    note: str = Field("", description="Why.")
    reason: str | None = Field(None, description=f"With `reject`: one of {', '.join(REJECT_REASONS)}.")
    signature: int | None = Field(None, description="With `promote`: which signature of several, from 1.")
    signer: str | None = Field(None, description="With `promote` on a joint account: whose signature it is.")
    version: str | None = Field(None, description="The case's `version`, as you saw it.")
    overrule: bool = Field(False, description="For an admin: decide although a person already has.")


class Rules(Fields):
    rejections: int | None = Field(None, description="How many people must agree to reject a case.")
    distinct_groups: bool | None = Field(None, description="Whether each must be of another group.")
    require_reason: bool | None = Field(None, description="For one person. Several always give one.")
    order: QueueOrder | None = Field(None, description="What comes first: age or amount.")


@router.post("/queue/claim")
def claim_cases(
    caller: Reviewer, store: Store, count: Annotated[int, Query(ge=1, le=MAX_CLAIMS, description="How many.")] = 1
) -> Claim:
    """Hold cases for ten minutes: those you hold already, and then the next free ones. Nobody else gets them."""
    held = tuple(map(blind, store.queue.claim(caller.name, count)))
    return Claim(held, store.queue.backlog(), store.reviews.rules(), REJECT_REASONS)


@router.get("/queue/rules")
def get_rules(_: Reviewer, store: Store) -> ReviewRules:
    """How many people a rejection takes, and the queue's order."""
    return store.reviews.rules()


@router.get("/queue/reasons")
async def get_reasons(_: Reviewer) -> dict[str, str]:
    """The reasons for a rejection, by code."""
    return REJECT_REASONS


@router.put("/queue/rules")
def set_rules(rules: Rules, _: Admin, store: Store) -> ReviewRules:
    """Change the rules of review, from the next decision on. What is left out stays as it is."""
    store.reviews.set_rules(replace(store.reviews.rules(), **rules.model_dump(exclude_none=True)))
    return store.reviews.rules()


@router.post("/queue/release", status_code=204)
def release_cases(caller: Reviewer, store: Store) -> None:
    """Give back every case that you hold."""
    store.queue.release(caller.name)


@router.post("/cases/{case}/decisions")
def add_decision(case: int, act: Act, caller: Reviewer, store: Store, key: Key = None) -> BlindCase:
    """Add a person's decision or note to a case. Nothing is overwritten."""
    if act.overrule and caller.role != Role.ADMIN:
        raise HTTPException(403, "Only an admin may overrule a decision. Ask one, or undo your own.")
    _reviewable(store, case, caller)
    reviews = store.reviews
    shared: dict[str, Any] = {"note": act.note, "by": caller.name, "version": act.version, "key": key}
    match act.action:
        case Action.UNDO:
            return blind(reviews.undo(case, **shared))
        case Action.NOTE:
            return blind(reviews.note(case, **shared))
        case Action.PROMOTE:
            return blind(reviews.promote(case, signer=act.signer, signature=act.signature, **shared))
    return blind(reviews.decide(case, act.action, reason=act.reason, overrule=act.overrule, **shared))


@router.get("/cases/{case}/evidence", dependencies=DRAWING)
def get_evidence(case: int, place: Annotated[Place, Query()], caller: Reviewer, store: Store) -> Evidence:
    """The pictures to compare: each signature with its stroke map and page, and the references.

    With a `page` or a `zone`, they show what lies there instead. The case stays as it is.
    """
    found = _reviewable(store, case, caller)
    if place.page or place.zone:
        found = replace(found, page=place.page, zone=place.sides, signatures=())
    return case_evidence(store, found)


@router.get("/cases/{case}/pages/{page}", dependencies=DRAWING)
def get_page(case: int, page: int, caller: Reviewer, store: Store) -> Sheet:
    """Any page of the submitted document, as a picture."""
    return draw_sheet(viewable_image(store, _reviewable(store, case, caller)), page)


@router.get("/cases/{case}/image", **described())
def get_case_image(case: int, caller: Reviewer, store: Store) -> Response:
    """The file that was submitted."""
    return download_original(store.cases.image(_reviewable(store, case, caller).id), f"case-{case}")


def _reviewable(store: Registry, number: int, caller: Token) -> Case:
    """A reviewer reaches the cases in the queue, and those they have acted on. All others look alike."""
    if caller.role == Role.ADMIN:
        return store.cases.get(number)
    with suppress(NotFound):
        case = store.cases.get(number)
        if case.status != Status.CLOSED or any(entry.reviewer == caller.name for entry in case.reviews):
            return case
    raise Conflict(f"Case {number} is not waiting for review: someone may have decided it. Take the next one.")
