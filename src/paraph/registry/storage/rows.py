"""Read records from the tables."""

import json
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import fields, replace
from datetime import date, datetime
from decimal import Decimal
from typing import Any

from sqlalchemy import Connection, Row, Select, Table, bindparam, select

from paraph.decision.attribution import Attribution, who_signed
from paraph.decision.mandates import Rule
from paraph.decision.result import Decision, Result
from paraph.reasons import Reason
from paraph.registry.errors import NotFound
from paraph.registry.records import Action, Case, Reference, Review, Revision, Status
from paraph.registry.storage import schema

LARGEST_NUMBER = 2**63 - 1

_REVIEWS = (
    select(*schema.reviews.c["case_id", "action", "reviewer", "note", "at", "reason", "reviewer_group", "signer"])
    .where(schema.reviews.c.case_id.in_(bindparam("cases", expanding=True)))
    .order_by(schema.reviews.c.id)
)
_REVISIONS = (
    select(schema.revisions)
    .where(schema.revisions.c.case_id.in_(bindparam("cases", expanding=True)))
    .order_by(schema.revisions.c.id)
)


def numbered(connection: Connection, table: Table, number: int, what: str) -> Row:
    """The row with this `id`, or else `NotFound`."""
    row = 0 < number <= LARGEST_NUMBER and connection.execute(select(table).where(table.c.id == number)).first()
    if not row:
        raise NotFound(f"There is no {what} {number}. Check the number: it may have been purged or erased.")
    return row


def reference_of(row: Row) -> Reference:
    values: dict[str, Any] = row._asdict() | {"zone": row.zone and tuple(row.zone), "box": row.box and tuple(row.box)}
    return Reference(*(values[field.name] for field in fields(Reference)))


def review_row(case: int, entry: Review) -> dict[str, Any]:
    row = vars(entry) | {"case_id": case, "reviewer_group": entry.group}
    del row["group"]
    return row


def revision_row(case: int, revision: Revision) -> dict[str, Any]:
    return {"case_id": case, "image": revision.image, "record": revision.to_json()}


def load_case(connection: Connection, number: int) -> Case:
    return cases_of(connection, [numbered(connection, schema.cases, number, "case")])[0]


def load_cases(connection: Connection, query: Select) -> list[Case]:
    return cases_of(connection, list(connection.execute(query)))


def cases_of(connection: Connection, rows: Sequence[Row]) -> list[Case]:
    reviews, history = defaultdict(list), defaultdict(list)
    if numbers := [row.id for row in rows]:
        for each in connection.execute(_REVIEWS, {"cases": numbers}):
            reviews[each.case_id].append(Review(Action(each.action), *each[2:]))
        for each in connection.execute(_REVISIONS, {"cases": numbers}):
            history[each.case_id].append(_revision(json.loads(each.record), each.image))
    return [_case(row, tuple(reviews[row.id]), tuple(history[row.id])) for row in rows]


def _case(row: Row, reviews: tuple[Review, ...], history: tuple[Revision, ...]) -> Case:
    result = Result.from_dict(json.loads(row.result))
    values: dict[str, Any] = row._asdict() | {
        "signers": tuple(row.signers),
        "reference_ids": tuple(row.reference_ids),
        "zone": row.zone and tuple(row.zone),
        "result": result,
        "status": Status(row.status),
        "outcome": row.outcome and Decision(row.outcome),
        "columns": row.columns or {},
        "reviews": reviews,
        "history": history,
    }
    values |= _findings(row.findings) if row.findings else _format_1_findings(row, result)
    values["signed_by"] = who_signed(values["signatures"])
    return Case(*(values[field.name] for field in fields(Case)))


def _findings(values: dict[str, Any]) -> dict[str, Any]:
    return {
        "signatures": tuple(map(_attribution, values["signatures"])),
        "mandate": tuple(map(_rule, values["mandate"])),
        "references": {signer: tuple(ids) for signer, ids in values["references"].items()},
    }


def _format_1_findings(row: Row, result: Result) -> dict[str, Any]:
    """Format 1 kept one signature and its best match."""
    signatures = []
    if result.page and result.box:
        signatures = [Attribution(result.page, result.box, row.signer, result.score, result.decision, result.reasons)]
    references = {row.signer: tuple(row.reference_ids)} if row.reference_ids else {}
    return {"signatures": tuple(signatures), "mandate": (), "references": references}


def _attribution(values: dict[str, Any]) -> Attribution:
    values = _typed(values, reasons=lambda reasons: tuple(Reason(**each) for each in reasons))
    return Attribution(**_typed(values, box=tuple, decision=Decision, also_matches=tuple))


def _rule(values: dict[str, Any]) -> Rule:
    day = date.fromisoformat
    return Rule(**_typed(values, signers=tuple, above=Decimal, first_day=day, last_day=day))


def _revision(values: dict[str, Any], image: str | None) -> Revision:
    values = _typed(
        values, signers=tuple, reference_ids=tuple, signed_by=tuple, outcome=Decision, result=Result.from_dict
    )
    values = _typed(values, replaced_at=datetime.fromisoformat, amount=Decimal, date=date.fromisoformat)
    return replace(Revision(**values), image=image)  # an erasure changes the column, not the record


def _typed(values: dict[str, Any], **types: Callable[[Any], Any]) -> dict[str, Any]:
    """What JSON held, with the named values turned back into their types."""
    return values | {name: kind(values[name]) for name, kind in types.items() if values[name] is not None}
