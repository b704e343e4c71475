"""Add cases to the log: once each, flagged if seen before, and queued unless accepted."""

import hashlib
import json
import secrets
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from sqlalchemy import Connection, bindparam, insert, select, update

from paraph.decision.result import Decision, Result
from paraph.decision.rules import MATCHES
from paraph.ink.zone import Zone
from paraph.names import search_key
from paraph.reasons import Reason
from paraph.registry.cases.scoring import Verdict
from paraph.registry.cases.sightings import Lookout, Sighting, mark_of
from paraph.registry.errors import Conflict
from paraph.registry.records import Case, Status
from paraph.registry.storage import originals, schema
from paraph.registry.storage.originals import Original
from paraph.registry.storage.rows import load_cases

REVIEW_REQUESTED = Reason("review_requested", "The submitter asked that a person decide this case.")
ERASED = Reason("unknown_signer", "The signer was erased while the case was being scored.")

_KEYED = select(*schema.cases.c["key", "id", "request"]).where(
    schema.cases.c.key.in_(bindparam("keys", expanding=True))
)
_ENROLLED = select(schema.signers.c.id).where(schema.signers.c.id.in_(bindparam("ids", expanding=True)))
_COUNT = (
    update(schema.case_counter)
    .values(last=schema.case_counter.c.last + bindparam("count"))
    .returning(schema.case_counter.c.last)
)


@dataclass(frozen=True)
class Submission:
    """What was asked. A second submission with the same `key` gets the first one's case.

    Any of `doubts` leaves the decision to a person. `item` identifies a row of a batch across runs.
    """

    signers: tuple[str, ...]
    original: Original | None
    by: str
    page: int | None = None
    zone: Zone | None = None
    doubts: tuple[Reason, ...] = ()
    label: str | None = None
    key: str | None = None
    batch: str | None = None
    item: bytes | None = None

    @cached_property
    def request(self) -> str:
        image, doubts = self.original and self.original.digest, [doubt.code for doubt in self.doubts]
        asked = [self.signers, image, self.page, self.zone, doubts, self.label]
        return hashlib.sha256(ascii(asked).encode()).hexdigest()[:32]


def already_logged(connection: Connection, submissions: Collection[Submission]) -> dict[str | None, Case]:
    """The cases that earlier submissions with these keys made."""
    requests = {each.key: each.request for each in submissions if each.key}
    rows = connection.execute(_KEYED, {"keys": list(requests)}).all() if requests else []
    for row in rows:
        if row.request != requests[row.key]:
            raise Conflict(f"This idempotency key was used for another request, case {row.id}. Use a new key.")
    keys = {row.id: row.key for row in rows}
    found = load_cases(connection, select(schema.cases).where(schema.cases.c.id.in_(keys))) if keys else []
    return {keys[case.id]: case for case in found}


def log_cases(connection: Connection, scored: Sequence[tuple[Submission, Verdict]], audit_share: float) -> list[Case]:
    """Return each submission's case, in order."""
    earlier = already_logged(connection, [submission for submission, _ in scored])
    fresh = [pair for pair in scored if pair[0].key not in earlier]
    added = iter(_add(connection, _without_erased(connection, fresh), audit_share) if fresh else ())
    return [earlier.get(submission.key) or next(added) for submission, _ in scored]


def _without_erased(
    connection: Connection, scored: list[tuple[Submission, Verdict]]
) -> list[tuple[Submission, Original | None, Verdict]]:
    """No image is kept for a signer who is not on file, lest it bring back one who was erased."""
    named = {signer for submission, _ in scored for signer in submission.signers}
    enrolled = set(connection.scalars(_ENROLLED, {"ids": list(named)}))
    kept = []
    for submission, verdict in scored:
        on_file = bool(submission.signers) and enrolled.issuperset(submission.signers)
        if verdict.signer and not on_file:
            verdict = Verdict(replace(verdict.result, decision=Decision.UNUSABLE, score=None, reasons=(ERASED,)))
        kept.append((submission, submission.original if on_file else None, verdict))
    return kept


def _add(
    connection: Connection, scored: list[tuple[Submission, Original | None, Verdict]], audit_share: float
) -> list[Case]:
    first = connection.execute(_COUNT, {"count": len(scored)}).scalar_one() - len(scored) + 1
    lookout = Lookout(connection, originals.store(connection, [original for _, original, _ in scored if original]))
    cases, rows, links = [], [], []
    for number, (submission, original, verdict) in enumerate(scored, first):
        doubts, mark = submission.doubts, None
        if original and verdict.sketch:
            mark = mark_of(original.digest, verdict.result)
            seen = Sighting(number, submission.signers, submission.item, original.digest, mark, verdict.sketch)
            if earlier := lookout.earlier_case(seen):
                doubts += (Reason("seen_before", f"This very signature was presented before, in case {earlier}."),)
        verdict = replace(verdict, result=_doubted(verdict.result, doubts))
        cases.append(_new_case(number, submission, original, verdict, audit_share))
        rows.append(_row(cases[-1], submission))
        link = {"case_id": number, "item": submission.item, "mark": mark, "sketch": verdict.sketch}
        links += [link | {"signer": signer} for signer in submission.signers]
    connection.execute(insert(schema.cases), rows)
    if links:
        connection.execute(insert(schema.case_signers), links)
    return load_cases(connection, select(schema.cases).where(schema.cases.c.id >= first).order_by(schema.cases.c.id))


def _doubted(result: Result, doubts: tuple[Reason, ...]) -> Result:
    if not doubts:
        return result
    if result.decision != Decision.ACCEPT:
        return replace(result, reasons=result.reasons + doubts)
    notes = tuple(reason for reason in result.reasons if reason != MATCHES)
    return replace(result, decision=Decision.REVIEW, reasons=doubts + notes)


def _new_case(number: int, asked: Submission, original: Original | None, verdict: Verdict, audit_share: float) -> Case:
    accepted = verdict.result.decision == Decision.ACCEPT
    audit = accepted and secrets.SystemRandom().random() < audit_share  # so that nobody can foresee the draw
    return Case(
        id=number,
        label=asked.label,
        batch=asked.batch,
        submitted_at=schema.now(),
        submitted_by=asked.by,
        signers=asked.signers,
        signer=verdict.signer,
        reference_ids=verdict.reference_ids,
        image=original.digest if original else None,
        page=asked.page,
        zone=asked.zone,
        result=verdict.result,
        audit=audit,
        status=Status.CLOSED if accepted and not audit else Status.WAITING,
        outcome=Decision.ACCEPT if accepted else None,
        closed_at=schema.now() if accepted and not audit else None,
    )


def _row(case: Case, submission: Submission) -> dict[str, Any]:
    row = {name: value for name, value in vars(case).items() if name in schema.cases.c}
    row |= {"key": submission.key, "request": submission.request, "content": case.image}
    row["search_key"] = search_key("\n".join(filter(None, [case.label, case.account, *case.signers])))
    result = json.dumps(case.result, default=vars)  # as `to_json` gives it, but many times faster
    return row | {"decision": case.decision.value, "score": case.score, "result": result}
