"""What becomes of a case when its item is scored again. The machine's old result yields, and a person's stands."""

from collections.abc import Iterator
from dataclasses import fields, replace

from paraph.decision.result import Decision
from paraph.reasons import Reason
from paraph.registry.cases.repeats import DUPLICATE_SERIAL, SEEN_BEFORE
from paraph.registry.cases.review import standing
from paraph.registry.cases.submission import Submission
from paraph.registry.records import Action, Case, Review, Revision, Status
from paraph.registry.signers.pinning import is_same_place
from paraph.registry.storage.schema import now

ITEM_CHANGED = "item_changed"


def changes(old: Case, asked: Submission) -> list[Reason]:
    """An amount or date that differs from the one on which the item was decided."""
    if not old.columns:  # format 1 kept neither
        return []
    return [
        Reason(ITEM_CHANGED, f"The {name} was changed from {before or 'none'} to {after or 'none'} after a decision.")
        for name, before, after in _changed_cells(old, asked)
    ]


def lasting_doubts(old: Case, same_file: bool) -> list[Reason]:
    """Those that no new score can dispel, and whose grounds may be gone by now."""
    codes = (ITEM_CHANGED, SEEN_BEFORE, DUPLICATE_SERIAL) if same_file else (ITEM_CHANGED, DUPLICATE_SERIAL)
    return [reason for reason in old.reasons if reason.code in codes]


def revision_of(case: Case, by: str) -> Revision:
    shared = {each.name: getattr(case, each.name) for each in fields(Revision) if hasattr(case, each.name)}
    return Revision(replaced_at=now(), replaced_by=by, **shared)


def revised(old: Case, new: Case, asked: Submission, same_file: bool) -> Case:
    """`new` is the case that the item would get if it came for the first time."""
    history = (*old.history, revision_of(old, asked.by))
    new = replace(new, submitted_at=old.submitted_at, submitted_by=old.submitted_by, batch=old.batch)
    new = replace(new, reviews=old.reviews, history=history)
    if not (decisions := standing(old.reviews)):
        return new
    if old.status != Status.CLOSED:  # people are still at work on it
        outcome = old.outcome if new.decision == Decision.ACCEPT else None
        return replace(new, status=old.status, outcome=outcome, closed_at=None)
    # A person accepted this image, from these people, for this amount. Whatever else is not theirs.
    is_same = same_file and _was_shown(old, new) and _asks_the_same_people(old, new)
    is_in_doubt = changes(old, asked) or not (is_same or new.decision == Decision.ACCEPT)
    if decisions[-1].action == Action.ACCEPT and is_in_doubt:
        entry = Review(Action.REOPEN, asked.by, "The item has changed since it was accepted.", now())
        return replace(new, reviews=(*old.reviews, entry))
    return replace(new, status=old.status, outcome=old.outcome, closed_at=old.closed_at, audit=old.audit)


def _was_shown(old: Case, new: Case) -> bool:
    """Whether the part of the file that counts now was part of the case before."""
    if old.page in (None, new.page) and old.zone in (None, new.zone):
        return True
    return bool(new.signatures) and all(
        any(each.page == seen.page and is_same_place(each.box, seen.box) for seen in old.signatures)
        for each in new.signatures
    )


def _asks_the_same_people(old: Case, new: Case) -> bool:
    if old.signers and not old.mandate:
        return set(old.signers) <= set(new.signers)
    return old.account == new.account and bool(old.account or not new.signers)


def _changed_cells(old: Case, asked: Submission) -> Iterator[tuple[str, object, object]]:
    for name in ("amount", "date"):
        before, after = getattr(old, name), getattr(asked, name)
        if before is None or after is None:  # what could not be read counts as it was typed
            before, after = (columns.get(name, "") for columns in (old.columns, asked.columns))
        if before != after:
            yield name, before, after
