"""All that a reviewer can call. No route here returns a `Case`."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, HTTPException, Query, Response
from pydantic import Field

from paraph.registry import MOST_CLAIMS, Action, Case, Conflict, NotFound, Registry, Role, Status, Token
from paraph.service.blind import BlindCase, blind, version_of
from paraph.service.context import DRAWING, Key, Reviewer, Store
from paraph.service.downloads import described, download_original
from paraph.service.evidence import Evidence, Sheet, case_evidence, draw_sheet, viewable_image
from paraph.service.forms import Fields

router = APIRouter(prefix="/v1", tags=["Review"])


@dataclass(frozen=True)
class Claim:
    """`backlog` counts all the cases that wait for a person, these included."""

    cases: tuple[BlindCase, ...]
    backlog: int


class Act(Fields):
    action: Action = Field(description="`undo` takes back your own decision. `promote` makes a reference.")
    note: str = Field("", description="Why.")
    signer: str | None = Field(None, description="With `promote` on a joint account: whose signature it is.")
    version: str | None = Field(None, description="The case's `version`, as you saw it.")
    overrule: bool = Field(False, description="For an admin: decide although a person already has.")


@router.post("/queue/claim")
def claim_cases(
    caller: Reviewer, store: Store, count: Annotated[int, Query(ge=1, le=MOST_CLAIMS, description="How many.")] = 1
) -> Claim:
    """Hold cases for ten minutes: those you hold already, and then the oldest free ones. Nobody else gets them."""
    return Claim(tuple(map(blind, store.queue.claim(caller.name, count))), store.queue.backlog())


@router.post("/queue/release", status_code=204)
def release_cases(caller: Reviewer, store: Store) -> None:
    """Give back every case that you hold."""
    store.queue.release(caller.name)


@router.post("/cases/{case}/decisions")
def add_decision(case: int, act: Act, caller: Reviewer, store: Store, key: Key = None) -> BlindCase:
    """Add a person's decision or note to a case. Nothing is overwritten."""
    if act.overrule and caller.role != Role.ADMIN:
        raise HTTPException(403, "Only an admin may overrule a decision. Ask one, or undo your own.")
    if act.version not in (version_of(_reviewable(store, case, caller)), None):
        raise Conflict(f"Case {case} has changed since you saw it. Look at it again.")
    reviews, by = store.reviews, caller.name
    match act.action:
        case Action.UNDO:
            return blind(reviews.undo(case, note=act.note, by=by, key=key))
        case Action.NOTE:
            return blind(reviews.note(case, act.note, by=by, key=key))
        case Action.PROMOTE:
            return blind(reviews.promote(case, signer=act.signer, note=act.note, by=by, key=key))
    return blind(reviews.decide(case, act.action, note=act.note, overrule=act.overrule, by=by, key=key))


@router.get("/cases/{case}/evidence", dependencies=DRAWING)
def get_evidence(case: int, caller: Reviewer, store: Store) -> Evidence:
    """The pictures to compare: the signature, its stroke map, its page and the references."""
    return case_evidence(store, _reviewable(store, case, caller))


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
