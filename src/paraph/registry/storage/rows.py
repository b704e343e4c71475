"""Read records from the tables."""

import json
from collections import defaultdict
from dataclasses import fields
from typing import Any

from sqlalchemy import Connection, Row, Select, Table, select

from paraph.decision.result import Decision, Result
from paraph.registry.errors import NotFound
from paraph.registry.records import Action, Case, Reference, Review, Status
from paraph.registry.storage import schema

LARGEST_NUMBER = 2**63 - 1


def numbered(connection: Connection, table: Table, number: int, what: str) -> Row:
    """The row with this `id`, or else `NotFound`."""
    row = 0 < number <= LARGEST_NUMBER and connection.execute(select(table).where(table.c.id == number)).first()
    if not row:
        raise NotFound(f"There is no {what} {number}. Check the number: it may have been purged or erased.")
    return row


def reference_of(row: Row) -> Reference:
    values: dict[str, Any] = row._asdict() | {"zone": row.zone and tuple(row.zone)}
    return Reference(**values)


def load_case(connection: Connection, number: int) -> Case:
    return _with_reviews(connection, [numbered(connection, schema.cases, number, "case")])[0]


def load_cases(connection: Connection, query: Select) -> list[Case]:
    return _with_reviews(connection, list(connection.execute(query)))


def _with_reviews(connection: Connection, rows: list[Row]) -> list[Case]:
    table, reviews = schema.reviews, defaultdict(list)
    if rows:
        query = select(table).where(table.c.case_id.in_([row.id for row in rows])).order_by(table.c.id)
        for each in connection.execute(query):
            reviews[each.case_id].append(Review(Action(each.action), each.reviewer, each.note, each.at))
    return [_case(row, tuple(reviews[row.id])) for row in rows]


def _case(row: Row, reviews: tuple[Review, ...]) -> Case:
    values: dict[str, Any] = row._asdict() | {
        "signers": tuple(row.signers),
        "reference_ids": tuple(row.reference_ids),
        "zone": row.zone and tuple(row.zone),
        "result": Result.from_dict(json.loads(row.result)),
        "status": Status(row.status),
        "outcome": row.outcome and Decision(row.outcome),
        "reviews": reviews,
    }
    return Case(*(values[field.name] for field in fields(Case)))
