"""What people decide. Each act is one more entry in the case's history, and none is ever changed."""

from collections.abc import Callable, Sequence
from typing import Any

from sqlalchemy import Connection, insert, select, update

from paraph.decision.result import Decision
from paraph.errors import ParaphError
from paraph.registry.cases.queue import CLAIM_LASTS, UNCLAIMED
from paraph.registry.cases.repeats import check_one_outcome
from paraph.registry.errors import Conflict
from paraph.registry.records import Action, Case, Review, Status
from paraph.registry.signers.directory import restore_reference
from paraph.registry.signers.enrolment import Specimen, add_references, find_reference
from paraph.registry.storage import originals
from paraph.registry.storage.database import Database
from paraph.registry.storage.originals import Original
from paraph.registry.storage.rows import load_case, review_row
from paraph.registry.storage.schema import cases, now, references, reviews
from paraph.registry.text import actor, checked_note, scoped_key, signer_id

DECISIONS = (Action.ACCEPT, Action.REJECT, Action.ESCALATE)


class Reviews:
    """Each method returns the case as it then stands. A repeat with the same `key` changes nothing."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def decide(
        self,
        case: int,
        action: str,
        *,
        by: str | None = None,
        note: str = "",
        overrule: bool = False,
        key: str | None = None,
    ) -> Case:
        """Accept, reject or escalate. Only `overrule` adds a decision where a person has made one."""
        if action not in DECISIONS:
            raise ParaphError(f"A decision is one of {', '.join(DECISIONS)}, not {action!r}.")

        def check(connection: Connection, current: Case, entry: Review) -> None:
            _check_unclaimed(connection, current, entry.reviewer)
            _check_turn(standing(current.reviews), entry, overrule)

        return self._add(case, _entry(Action(action), by, note), key, check)

    def undo(self, case: int, *, by: str | None = None, note: str = "", key: str | None = None) -> Case:
        """Take back one's own latest decision. If that reopens the case, one holds it again."""

        def check(connection: Connection, current: Case, entry: Review) -> None:
            decisions = standing(current.reviews)
            if not decisions or decisions[-1].reviewer != entry.reviewer:
                raise Conflict(f"The latest decision on case {case} is not yours, so you cannot undo it.")
            _check_unclaimed(connection, current, entry.reviewer)

        return self._add(case, _entry(Action.UNDO, by, note), key, check)

    def note(self, case: int, note: str, *, by: str | None = None, key: str | None = None) -> Case:
        if not note.strip():
            raise ParaphError("The note is empty. Write something.")
        return self._add(case, _entry(Action.NOTE, by, note), key, lambda *_: None)

    def promote(
        self, case: int, *, signer: str | None = None, by: str | None = None, note: str = "", key: str | None = None
    ) -> Case:
        """Make a reference of a signature that a person has accepted. On a joint account, name the `signer`."""

        def add(connection: Connection, current: Case, entry: Review) -> None:
            _promote(connection, current, signer and signer_id(signer), entry.reviewer)

        return self._add(case, _entry(Action.PROMOTE, by, note), key, add)

    def _add(
        self, case: int, entry: Review, key: str | None, prepare: Callable[[Connection, Case, Review], None]
    ) -> Case:
        key = scoped_key(key, entry.reviewer)
        with self._database.writing() as connection:
            current = load_case(connection, case)
            if key and (earlier := connection.execute(select(reviews).where(reviews.c.key == key)).first()):
                if (earlier.case_id, earlier.action, earlier.note) != (case, entry.action, entry.note):
                    raise Conflict("This idempotency key was used for another request. Use a new key.")
                return current
            prepare(connection, current, entry)
            connection.execute(insert(reviews), review_row(case, entry) | {"key": key})
            if entry.action in (*DECISIONS, Action.UNDO):
                _settle(connection, current, entry)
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


def _entry(action: Action, by: str | None, note: str) -> Review:
    return Review(action, actor(by), checked_note(note), now())


def _check_unclaimed(connection: Connection, case: Case, reviewer: str) -> None:
    holder = connection.scalar(select(cases.c.claimed_by).where(cases.c.id == case.id, cases.c.claimed_until > now()))
    if holder not in (None, reviewer):
        raise Conflict(f"{holder} is reviewing case {case.id}. Take another, or wait until they have done.")


def _check_turn(decisions: list[Review], entry: Review, overrule: bool) -> None:
    if not decisions:
        return
    last = decisions[-1]
    if last.action != Action.ESCALATE:
        if not overrule:
            raise Conflict(f"{last.reviewer} has already decided this case: {last.action}. Undo or overrule that.")
    elif last.reviewer == entry.reviewer:
        raise Conflict("You escalated this case, so another reviewer must decide it. Undo that to decide it yourself.")
    elif entry.action == Action.ESCALATE:
        raise Conflict(f"{last.reviewer} has already escalated this case. Accept or reject it.")


def _settle(connection: Connection, case: Case, entry: Review) -> None:
    """Bring the case's status and outcome into line with its history."""
    last = next(reversed(standing([*case.reviews, entry])), None)
    unreviewed = Decision.ACCEPT if case.decision == Decision.ACCEPT else None
    state: dict[str, Any] = {"outcome": unreviewed, "escalated_by": None, **UNCLAIMED}
    if last is None:
        state["status"] = Status.CLOSED if unreviewed and not case.audit else Status.WAITING
    elif last.action == Action.ESCALATE:
        state |= {"status": Status.ESCALATED, "escalated_by": last.reviewer}
    else:
        state |= {"status": Status.CLOSED, "outcome": last.action}
    state["closed_at"] = entry.at if state["status"] == Status.CLOSED else None
    if entry.action == Action.UNDO and state["status"] != Status.CLOSED:
        state |= {"claimed_by": entry.reviewer, "claimed_until": now() + CLAIM_LASTS}
    connection.execute(update(cases).where(cases.c.id == case.id).values(state))
    if not (last and last.action == Action.ACCEPT):  # a reference must not outlive the confirmation it rests on
        promoted = references.c.signer.in_(case.signers), references.c.from_case == case.id
        retirement = update(references).where(*promoted, references.c.retired_at.is_(None))
        connection.execute(retirement.values(retired_at=now(), retired_by=entry.reviewer))


def _promote(connection: Connection, case: Case, signer: str | None, by: str) -> None:
    decisions = standing(case.reviews)
    if not decisions or decisions[-1].action != Action.ACCEPT:
        raise Conflict(f"No person has accepted case {case.id}. Only a confirmed signature can become a reference.")
    if case.score is None or case.image is None:
        raise Conflict(f"Case {case.id} holds no usable signature. Enrol a better image instead.")
    if signer is None and len(case.signers) == 1:
        signer = case.signers[0]
    if signer is None or signer not in case.signers:
        raise ParaphError(f"Say whose signature case {case.id} is: {' or '.join(case.signers)}.")
    theirs = [each for each in case.signatures if each.signer == signer or len(case.signatures) == 1]
    matched = [each for each in theirs if each.decision == Decision.ACCEPT] or theirs
    if len(matched) != 1:
        raise Conflict(f"It is not clear which signature in case {case.id} is {signer}'s. Enrol it with a zone.")
    original = Original(originals.load(connection, case.image), case.image)
    specimen = Specimen(f"case {case.id}", original, case.page, case.zone, matched[0].page, matched[0].box)
    if known := find_reference(connection, signer, specimen):
        restore_reference(connection, signer, known.id)
    else:
        add_references(connection, signer, [specimen], by, from_case=case.id)
