"""What people decide. Each act is one more entry in the case's history, and none is ever changed."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import takewhile
from typing import Any

from sqlalchemy import Connection, insert, select, update

from paraph.decision.result import Decision
from paraph.errors import ParaphError
from paraph.registry.cases import promotion
from paraph.registry.cases.elections import check_one_outcome
from paraph.registry.cases.queue import CLAIM_LASTS, UNCLAIMED
from paraph.registry.cases.review_rules import REJECT_REASONS, ReviewRules, group_of, read_rules, write_rules
from paraph.registry.errors import Conflict
from paraph.registry.records import Action, Case, Review, Status
from paraph.registry.storage.database import Database
from paraph.registry.storage.rows import load_case, review_row
from paraph.registry.storage.schema import cases, now, reviews
from paraph.registry.text import actor, checked_note, scoped_key

DECISIONS = (Action.ACCEPT, Action.REJECT, Action.ESCALATE)


class Reviews:
    """Each act returns the case as it then stands. A repeat with the same `key` changes nothing.

    With a `version`, from `version_of`, the act is refused if the item is no longer the one that was seen.
    """

    def __init__(self, database: Database) -> None:
        self._database = database

    def rules(self) -> ReviewRules:
        with self._database.reading() as connection:
            return read_rules(connection)

    def set_rules(self, rules: ReviewRules) -> None:
        """They count from the next decision on."""
        with self._database.writing() as connection:
            write_rules(connection, rules)

    def decide(
        self,
        case: int,
        action: str,
        *,
        by: str | None = None,
        note: str = "",
        reason: str | None = None,
        overrule: bool = False,
        version: str | None = None,
        key: str | None = None,
    ) -> Case:
        """Accept, reject or escalate. Only `overrule` adds a decision where people have closed the case.

        `reason` is one of `REJECT_REASONS`. A rejection that needs more people leaves the case escalated.
        """
        if action not in DECISIONS:
            raise ParaphError(f"A decision is one of {', '.join(DECISIONS)}, not {action!r}.")
        if reason is not None and (action != Action.REJECT or reason not in REJECT_REASONS):
            raise ParaphError(f"Only a rejection has a reason, and it is one of: {', '.join(REJECT_REASONS)}.")

        def check(connection: Connection, current: Case, entry: Review) -> Review:
            _check_unclaimed(connection, current, entry.reviewer)
            _check_turn(current, entry, overrule)
            _check_rules(read_rules(connection), current, entry, overrule)
            return entry

        return self._add(case, replace(_entry(Action(action), by, note), reason=reason), version, key, check)

    def undo(
        self, case: int, *, by: str | None = None, note: str = "", version: str | None = None, key: str | None = None
    ) -> Case:
        """Take back one's own latest decision. If that reopens the case, one holds it again."""

        def check(connection: Connection, current: Case, entry: Review) -> Review:
            decisions = standing(current.reviews)
            if not decisions or decisions[-1].reviewer != entry.reviewer:
                raise Conflict(f"The latest decision on case {case} is not yours, so you cannot undo it.")
            _check_unclaimed(connection, current, entry.reviewer)
            return entry

        return self._add(case, _entry(Action.UNDO, by, note), version, key, check)

    def note(
        self, case: int, note: str, *, by: str | None = None, version: str | None = None, key: str | None = None
    ) -> Case:
        if not note.strip():
            raise ParaphError("The note is empty. Write something.")
        return self._add(case, _entry(Action.NOTE, by, note), version, key, lambda connection, current, entry: entry)

    def promote(
        self,
        case: int,
        *,
        signer: str | None = None,
        signature: int | None = None,
        by: str | None = None,
        note: str = "",
        version: str | None = None,
        key: str | None = None,
    ) -> Case:
        """Make a reference of a signature that a person has accepted.

        Where there are several, name the `signer`, and the `signature` by its number from 1.
        """

        def add(connection: Connection, current: Case, entry: Review) -> Review:
            decisions = standing(current.reviews)
            if not decisions or decisions[-1].action != Action.ACCEPT:
                raise Conflict(f"No person has accepted case {case}. Only a confirmed signature can be a reference.")
            return replace(entry, signer=promotion.promote(connection, current, signer, signature, entry.reviewer))

        return self._add(case, _entry(Action.PROMOTE, by, note), version, key, add)

    def _add(
        self,
        case: int,
        entry: Review,
        version: str | None,
        key: str | None,
        prepare: Callable[[Connection, Case, Review], Review],
    ) -> Case:
        key = scoped_key(key, entry.reviewer)
        with self._database.writing() as connection:
            current = load_case(connection, case)
            if key and (earlier := connection.execute(select(reviews).where(reviews.c.key == key)).first()):
                asked = case, entry.action, entry.note, entry.reason
                if (earlier.case_id, earlier.action, earlier.note, earlier.reason) != asked:
                    raise Conflict("This idempotency key was used for another request. Use a new key.")
                return current
            if version not in (None, version_of(current)):
                raise Conflict(f"Case {case} has changed since you saw it. Look at it again.")
            entry = prepare(connection, current, replace(entry, group=group_of(connection, entry.reviewer)))
            connection.execute(insert(reviews), review_row(case, entry) | {"key": key})
            if entry.action in (*DECISIONS, Action.UNDO):
                _settle(connection, replace(current, reviews=(*current.reviews, entry)), entry)
                check_one_outcome(connection, load_case(connection, case))
            return load_case(connection, case)


def standing(history: Sequence[Review]) -> list[Review]:
    """The decisions that have not been undone, the ruling one last."""
    decisions = []
    for entry in history:
        if entry.action in DECISIONS:
            decisions.append(entry)
        elif entry.action == Action.UNDO:
            decisions.pop()
        elif entry.action == Action.REOPEN:
            decisions.clear()
    return decisions


def rejections(case: Case) -> list[Review]:
    """The rejections that count now, the earliest first. While the case is open, they are too few."""
    return list(takewhile(lambda entry: entry.action == Action.REJECT, reversed(standing(case.reviews))))[::-1]


def version_of(case: Case) -> str:
    """It changes with what a reviewer is shown of the item, and never with the machine's opinion."""
    shown = case.id, case.image, case.page, case.zone, case.signers, case.account, case.amount, case.date
    return hashlib.sha256(repr(shown).encode()).hexdigest()[:16]


def _entry(action: Action, by: str | None, note: str) -> Review:
    return Review(action, actor(by), checked_note(note), now())


def _check_unclaimed(connection: Connection, case: Case, reviewer: str) -> None:
    holder = connection.scalar(select(cases.c.claimed_by).where(cases.c.id == case.id, cases.c.claimed_until > now()))
    if holder not in (None, reviewer):
        raise Conflict(f"{holder} is reviewing case {case.id}. Take another, or wait until they have done.")


def _check_turn(case: Case, entry: Review, overrule: bool) -> None:
    if not (decisions := standing(case.reviews)):
        return
    last = decisions[-1]
    if case.status == Status.CLOSED:
        if not overrule:
            raise Conflict(f"{last.reviewer} has already decided this case: {last.action}. Undo or overrule that.")
    elif last.action == Action.ESCALATE and last.reviewer == entry.reviewer:
        raise Conflict("You escalated this case, so another reviewer must decide it. Undo that to decide it yourself.")
    elif entry.action == Action.ESCALATE:
        raise Conflict(f"{last.reviewer} has already passed this case on. Accept or reject it.")


def _check_rules(rules: ReviewRules, case: Case, entry: Review, overrule: bool) -> None:
    """Overruling is no way around them: it never lets one person reject alone."""
    if entry.action == Action.REJECT and rules.needs_reason and not entry.reason:
        raise ParaphError(f"A rejection needs a reason: {', '.join(REJECT_REASONS)}.")
    if entry.action == Action.REJECT and rules.needs_groups and not entry.group:
        raise Conflict(f"{entry.reviewer} is in no group, so cannot reject. Make their token with --group.")
    if case.status == Status.CLOSED or (overrule and entry.action == Action.ACCEPT):
        return
    for earlier in rejections(case):
        if earlier.reviewer == entry.reviewer:
            raise Conflict("You have rejected this case already, so another reviewer must decide it.")
        if rules.needs_groups and earlier.group == entry.group:
            raise Conflict(f"{earlier.reviewer} of your group has rejected this case, so another group must decide it.")


def _settle(connection: Connection, case: Case, entry: Review) -> None:
    """Bring the status and outcome into line with the history, which ends with `entry`."""
    last = next(reversed(standing(case.reviews)), None)
    unreviewed = Decision.ACCEPT if case.decision == Decision.ACCEPT else None
    state: dict[str, Any] = {"outcome": unreviewed, "escalated_by": None, **UNCLAIMED}
    if last is None:
        state["status"] = Status.CLOSED if unreviewed and not case.audit else Status.WAITING
    elif last.action == Action.ESCALATE:
        state |= {"status": Status.ESCALATED, "escalated_by": last.reviewer}
    elif 0 < len(rejections(case)) < read_rules(connection).rejections:
        state |= {"status": Status.ESCALATED, "escalated_by": last.reviewer, "outcome": None}
    else:
        state |= {"status": Status.CLOSED, "outcome": last.action}
    if entry.action == Action.UNDO and state["status"] != Status.CLOSED:
        state |= {"claimed_by": entry.reviewer, "claimed_until": now() + CLAIM_LASTS}
    state["closed_at"] = entry.at if state["status"] == Status.CLOSED else None
    connection.execute(update(cases).where(cases.c.id == case.id).values(state))
    if not (last and last.action == Action.ACCEPT):
        promotion.withdraw(connection, case, entry)
