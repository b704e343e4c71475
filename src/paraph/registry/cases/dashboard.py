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

    The backlog (`waiting`, `escalated`, `oldest_waiting`) is always the whole of it. `audited` counts the
    audits that a person has decided, and `audit_disagreements` those of them that were rejected.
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


def count_work(connection: Connection, since: datetime | None) -> Dashboard:
    kinds = cases.c["decision", "outcome", "status", "audit"]
    query = select(*kinds, func.count().label("cases")).group_by(*kinds)
    groups = connection.execute(query.where(cases.c.submitted_at >= since) if since else query).all()

    def total(**wanted: object) -> int:
        return sum(row.cases for row in groups if all(getattr(row, name) == wanted[name] for name in wanted))

    def backlog(status: Status) -> int:
        return connection.execute(select(func.count()).where(cases.c.status == status)).scalar_one()

    audited = total(audit=True, status=Status.CLOSED)
    disagreements = total(audit=True, status=Status.CLOSED, outcome=Decision.REJECT)
    return Dashboard(
        signers=connection.execute(select(func.count()).select_from(signers)).scalar_one(),
        cases=total(),
        decisions={each.value: total(decision=each) for each in Decision},
        outcomes={each.value: total(outcome=each) for each in (Decision.ACCEPT, Decision.REJECT)},
        waiting=backlog(Status.WAITING),
        escalated=backlog(Status.ESCALATED),
        oldest_waiting=connection.scalar(select(cases.c.submitted_at).where(OPEN).order_by(cases.c.id).limit(1)),
        audited=audited,
        audit_disagreements=disagreements,
        audit_disagreement_rate=disagreements / audited if audited else None,
    )
