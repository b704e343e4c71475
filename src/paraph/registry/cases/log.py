"""Put items in the log: one case each, flagged if seen before, and queued unless accepted."""

import json
import secrets
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from sqlalchemy import Connection, bindparam, delete, insert, or_, select, update

from paraph.decision.attribution import doubted, who_signed
from paraph.decision.result import Decision
from paraph.names import search_key
from paraph.reasons import Reason
from paraph.registry.cases import promotion, revising
from paraph.registry.cases.elections import Elections, counted_for
from paraph.registry.cases.repeats import Repeats
from paraph.registry.cases.scoring import Verdict
from paraph.registry.cases.submission import Submission
from paraph.registry.errors import Conflict
from paraph.registry.paging import in_steps
from paraph.registry.records import Case, Status, plain
from paraph.registry.storage import originals, schema
from paraph.registry.storage.rows import cases_of, review_row, revision_row
from paraph.registry.storage.schema import case_signers, cases

ERASED = Reason("unknown_signer", "A signer was erased while the case was being scored.")

_LOGGED = select(cases).where(
    or_(cases.c.key.in_(bindparam("keys", expanding=True)), cases.c.id.in_(bindparam("ids", expanding=True)))
)
_ENROLLED = select(schema.signers.c.id).where(schema.signers.c.id.in_(bindparam("ids", expanding=True)))
_COUNT = (
    update(schema.case_counter)
    .values(last=schema.case_counter.c.last + bindparam("count"))
    .returning(schema.case_counter.c.last)
)


@dataclass(frozen=True)
class Logged:
    case: Case
    content: str | None
    basis: bytes | None

    def answers(self, asked: Submission) -> bool:
        """A retry always gets the first answer. A row of a batch does until its grounds change."""
        return not asked.batch_id or bool(asked.terms and asked.terms.basis == self.basis)


def logged_cases(connection: Connection, submissions: Sequence[Submission]) -> list[Logged | None]:
    """The case that each submission has already, by its key or else by its number."""
    wanted = {"keys": [each.key for each in submissions if each.key], "ids": [e.case for e in submissions if e.case]}
    rows = connection.execute(_LOGGED, wanted).all() if any(wanted.values()) else []
    by_number = {
        row.id: Logged(case, row.content, row.basis) for row, case in zip(rows, cases_of(connection, rows), strict=True)
    }
    by_key = {row.key: row for row in rows if row.key}
    found = []
    for asked in submissions:
        row = by_key.get(asked.key)
        if row and not asked.batch_id and row.request != asked.request:
            raise Conflict(f"This idempotency key was used for another request, case {row.id}. Use a new key.")
        found.append(by_number.get(row.id if row else asked.case))
    return found


def log_cases(connection: Connection, scored: Sequence[tuple[Submission, Verdict]], audit_share: float) -> list[Case]:
    """Return each submission's case, in order."""
    logged = logged_cases(connection, [asked for asked, _ in scored])
    done = {index: each.case for index, each in enumerate(logged) if each and each.answers(scored[index][0])}
    if due := [index for index in range(len(scored)) if index not in done]:
        pairs = _without_erased(connection, [scored[index] for index in due])
        done |= zip(due, _write(connection, pairs, [logged[index] for index in due], audit_share), strict=True)
    return [done[index] for index in range(len(scored))]


def case_row(case: Case) -> dict[str, Any]:
    """The columns that follow from a case's record."""
    row = {name: value for name, value in vars(case).items() if name in cases.c}
    findings = {"signatures": case.signatures, "mandate": case.mandate, "references": case.references}
    return row | {
        "decision": case.decision.value,
        "score": case.score,
        "result": json.dumps(case.result, default=plain),
        "findings": json.loads(json.dumps(findings, default=plain)),
        "search_key": search_key("\n".join(filter(None, [case.label, case.account, *case.signers]))),
    }


def _without_erased(
    connection: Connection, scored: list[tuple[Submission, Verdict]]
) -> list[tuple[Submission, Verdict]]:
    """Nothing is kept of a match with someone who is no longer on file."""
    compared = {name for _, verdict in scored for name in verdict.references}
    enrolled = {name for step in in_steps(compared) for name in connection.scalars(_ENROLLED, {"ids": step})}

    def kept(verdict: Verdict) -> Verdict:
        if enrolled.issuperset(verdict.references):
            return verdict
        return Verdict(
            replace(verdict.result, decision=Decision.UNUSABLE, score=None, reasons=(ERASED,), signatures=())
        )

    return [(asked, kept(verdict)) for asked, verdict in scored]


def _write(
    connection: Connection, scored: list[tuple[Submission, Verdict]], logged: list[Logged | None], audit_share: float
) -> list[Case]:
    count = logged.count(None)
    number = connection.execute(_COUNT, {"count": count}).scalar_one() - count
    repeats, elections, written = Repeats(connection, scored), Elections(connection), []
    for (asked, verdict), old in zip(scored, logged, strict=True):
        number += old is None
        case = _new_case(old.case.id if old else number, asked, verdict)
        doubts = [*_doubts(case.id, asked, verdict, old, repeats), *elections.doubts(case)]
        written.append(_settled(replace(case, result=doubted(case.result, doubts)), asked, old, audit_share))
        elections.note(written[-1])
    entries = list(zip(written, (asked for asked, _ in scored), logged, strict=True))
    originals.store(
        connection, [asked.original for case, asked, _ in entries if asked.original and case.image == asked.content]
    )
    if new := [_row(case, asked) for case, asked, old in entries if not old]:
        connection.execute(insert(cases), new)
    for case, asked, old in entries:
        if old:
            _supersede(connection, old.case, case, _row(case, asked))
    links = [
        {"case_id": case.id, "signer": signer, "counted": signer in counted_for(case)}
        for case in written
        for signer in {*case.signers, *filter(None, (each.likely_signer for each in case.signatures))}
    ]
    if links:
        connection.execute(insert(case_signers), links)
    repeats.store()
    return written


def _doubts(number: int, asked: Submission, verdict: Verdict, old: Logged | None, repeats: Repeats) -> list[Reason]:
    same_file = bool(old and old.content == asked.content)
    doubts = [*asked.doubts, *(asked.terms.doubts if asked.terms else ())]
    if old:
        doubts += [*revising.changes(old.case, asked), *revising.lasting_doubts(old.case, same_file)]
    return list(dict.fromkeys([*doubts, *repeats.doubts(number, asked, verdict, same_file=same_file)]))


def _settled(case: Case, asked: Submission, old: Logged | None, audit_share: float) -> Case:
    """The case with its status and outcome."""
    # A second draw would let anyone shake off an audit by running the batch again.
    drawn = old.case.audit if old and old.case.decision == Decision.ACCEPT else _draw(audit_share)
    if case.decision == Decision.ACCEPT:
        state = {"audit": True} if drawn else {"status": Status.CLOSED, "closed_at": case.submitted_at}
        case = replace(case, outcome=Decision.ACCEPT, **state)
    if not old:
        return case
    if (same_file := old.content == asked.content) and old.case.image:  # an erasure may have redacted it
        case = replace(case, image=old.case.image)
    return revising.revised(old.case, case, asked, same_file)


def _draw(share: float) -> bool:
    return secrets.SystemRandom().random() < share  # so that nobody can foresee it


def _new_case(number: int, asked: Submission, verdict: Verdict) -> Case:
    # No image is kept for a signer who is not on file, lest it bring back one who was erased.
    is_stranger = any(reason.code == ERASED.code for reason in verdict.result.reasons)
    is_anyones = asked.signers or asked.account or asked.form
    return Case(
        id=number,
        label=asked.label,
        batch=asked.batch,
        submitted_at=schema.now(),
        submitted_by=asked.by,
        signers=asked.named,
        signer=verdict.signer,
        reference_ids=verdict.references.get(verdict.signer or "", ()),
        image=asked.content if is_anyones and not is_stranger else None,
        page=asked.page,
        zone=asked.zone,
        result=verdict.result,
        audit=False,
        status=Status.WAITING,
        outcome=None,
        account=asked.account,
        amount=asked.amount,
        date=asked.date,
        source=asked.source,
        columns=asked.columns,
        signatures=verdict.signatures,
        signed_by=who_signed(verdict.signatures),
        mandate=asked.terms.rules if asked.terms else (),
        references=verdict.references,
        once_in=asked.once_in,
    )


def _row(case: Case, asked: Submission) -> dict[str, Any]:
    own = {"key": asked.key, "request": asked.request, "batch_id": asked.batch_id, "content": asked.content}
    return case_row(case) | own | {"basis": asked.terms and asked.terms.basis}


def _supersede(connection: Connection, old: Case, case: Case, row: dict[str, Any]) -> None:
    # Whoever holds the case was shown what it no longer says.
    connection.execute(update(cases).where(cases.c.id == case.id), row | {"claimed_by": None, "claimed_until": None})
    connection.execute(insert(schema.revisions), revision_row(case.id, case.history[-1]))
    for entry in case.reviews[len(old.reviews) :]:
        connection.execute(insert(schema.reviews), review_row(case.id, entry))
        promotion.withdraw(connection, old, entry)  # the only such entry reopens the case
    connection.execute(delete(case_signers).where(case_signers.c.case_id == case.id))
