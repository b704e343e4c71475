"""The state of the day's work, in counts."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import Connection, func, select

from paraph.decision.result import Decision
from paraph.registry.cases.queue import OPEN
from paraph.registry.records import Record, Status
from paraph.registry.storage.schema import cases, signers


@dataclass(frozen=True)
class Dashboard(Record):
    """`decisions` are the machine's and `outcomes` those that stand.

    All but `signers` and `backlog`, which is every case that waits, concern the cases of the period. `audited`
    counts the audits that a person has decided, and `audit_disagreements` those of them that were rejected.
    """

    signers: int
    cases: int
    decisions: dict[str, int]
    outcomes: dict[str, int]
    waiting: int
    escalated: int
    oldest_waiting: datetime | None
    audited: int
    audit_disagreements: int
    audit_disagreement_rate: float | None
    backlog: int


def count_work(connection: Connection, since: datetime | None) -> Dashboard:
    kinds = cases.c["decision", "outcome", "status", "audit"]
    period = [cases.c.superseded_by.is_(None), *([cases.c.submitted_at >= since] if since else [])]
    groups = connection.execute(select(*kinds, func.count().label("cases")).where(*period).group_by(*kinds)).all()

    def total(**wanted: object) -> int:
        return sum(row.cases for row in groups if all(getattr(row, name) == wanted[name] for name in wanted))

    audited = total(audit=True, status=Status.CLOSED)
    disagreements = total(audit=True, status=Status.CLOSED, outcome=Decision.REJECT)
    return Dashboard(
        signers=connection.execute(select(func.count()).select_from(signers)).scalar_one(),
        cases=total(),
        decisions={each.value: total(decision=each) for each in Decision},
        outcomes={each.value: total(outcome=each) for each in (Decision.ACCEPT, Decision.REJECT)},
        waiting=total(status=Status.WAITING),
        escalated=total(status=Status.ESCALATED),
        oldest_waiting=connection.scalar(select(func.min(cases.c.submitted_at)).where(OPEN, *period)),
        audited=audited,
        audit_disagreements=disagreements,
        audit_disagreement_rate=disagreements / audited if audited else None,
        backlog=connection.execute(select(func.count()).select_from(cases).where(OPEN)).scalar_one(),
    )
