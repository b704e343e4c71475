"""Format 2: a case is one whole item. Accounts, batches, and references pinned to their box."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from typing import Any

import sqlalchemy as sa
from alembic import op
from safetensors import SafetensorError
from safetensors.numpy import load

from paraph.names import clean_name, search_key

revision = "0002"
down_revision = "0001"

NUMBER = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
NAME = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")
MOMENT = sa.DateTime(timezone=True)
STEP = 500  # rows in memory at once

# PostgreSQL's planner keeps samples of each column, which no erasure would reach.
UNSAMPLED = {
    "images": ["data"],
    "templates": ["data"],
    "centre_lines": ["data"],
    "presentations": ["perceptual_hash"],
    "signer_vectors": ["vector"],
    "signer_references": ["name"],
    "cases": ["result", "search_key"],
    "revisions": ["record"],
    "reviews": ["note"],
}


def upgrade() -> None:
    _add_columns()
    _create_item_tables()
    _create_search_tables()
    _clean_signer_ids()
    _pin_references()
    _fill_cases()
    _fill_batches()
    _index_cases()
    if op.get_bind().dialect.name == "postgresql":
        _stop_sampling()


def _add_columns() -> None:
    added: dict[str, dict[str, Any]] = {
        "signer_references": {"box": sa.JSON, "offered_page": sa.Integer},
        "reviews": {"reason": sa.Text, "reviewer_group": sa.Text, "signer": NAME},
        "tokens": {"reviewer_group": sa.Text},
        "cases": {
            **{"account": NAME, "amount": sa.BigInteger, "date": sa.Date, "source": NAME, "columns": sa.JSON},
            **{"findings": sa.JSON, "batch_id": NUMBER, "content": NAME, "basis": sa.LargeBinary, "once_in": NAME},
            **{"superseded_by": NUMBER, "closed_at": MOMENT},
        },
    }
    for table, columns in added.items():
        for name, kind in columns.items():
            op.add_column(table, sa.Column(name, kind))
    for table in ("signers", "cases"):
        op.add_column(table, sa.Column("search_key", NAME, nullable=False, server_default=""))


def _create_item_tables() -> None:
    op.create_table("settings", sa.Column("name", NAME, primary_key=True), sa.Column("value", sa.JSON, nullable=False))
    op.create_table(
        "revisions",
        sa.Column("id", NUMBER, primary_key=True),
        sa.Column("case_id", NUMBER, sa.ForeignKey("cases.id", ondelete="CASCADE"), nullable=False, index=True),
        sa.Column("image", NAME, sa.ForeignKey("images.digest"), index=True),
        sa.Column("record", sa.Text, nullable=False),
    )
    op.create_table(
        "mandates",
        sa.Column("id", NUMBER, primary_key=True),
        sa.Column("account", NAME, nullable=False, index=True),
        sa.Column("signers", sa.Text, nullable=False),
        sa.Column("needed", sa.Integer, nullable=False),
        sa.Column("above", sa.BigInteger),
        sa.Column("first_day", sa.Date),
        sa.Column("last_day", sa.Date),
        sa.Column("added_at", MOMENT, nullable=False),
        sa.Column("added_by", sa.Text, nullable=False),
        sa.Column("withdrawn_at", MOMENT),
        sa.Column("withdrawn_by", sa.Text),
    )
    op.create_table(
        "batches",
        sa.Column("id", NUMBER, primary_key=True),
        sa.Column("reported", NUMBER, nullable=False),
        sa.Column("format", sa.Integer, nullable=False),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "batch_lists",
        sa.Column("batch_id", NUMBER, sa.ForeignKey("batches.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("path", NAME, primary_key=True),
        sa.Column("name", NAME, nullable=False, index=True),
        sa.Column("run_at", MOMENT, nullable=False),
    )
    op.create_table(
        "batch_rows",
        sa.Column("batch_id", NUMBER, sa.ForeignKey("batches.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("digest", sa.LargeBinary, primary_key=True, index=True),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "item_digests",
        sa.Column("digest", sa.LargeBinary, primary_key=True),
        sa.Column("case_id", NUMBER, primary_key=True),
        sqlite_with_rowid=False,
    )


def _create_search_tables() -> None:
    op.create_table(
        "presentations",
        sa.Column("signer", NAME, primary_key=True),
        sa.Column("case_id", NUMBER, primary_key=True, index=True),
        sa.Column("position", sa.Integer, primary_key=True),
        sa.Column("exact_hash", sa.LargeBinary, index=True),
        sa.Column("perceptual_hash", sa.LargeBinary),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "centre_lines",
        sa.Column("case_id", NUMBER, sa.ForeignKey("cases.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("position", sa.Integer, primary_key=True),
        sa.Column("padding", sa.LargeBinary, nullable=False),
        sa.Column("data", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "signer_vectors",
        sa.Column("id", NUMBER, primary_key=True),
        sa.Column("signer", NAME, sa.ForeignKey("signers.id", ondelete="CASCADE"), nullable=False, index=True),
        sa.Column("key", NAME, nullable=False, index=True),
        sa.Column("vector", sa.LargeBinary, nullable=False),
        sqlite_autoincrement=True,
    )


def _clean_signer_ids() -> None:
    """More invisible marks are dropped from IDs now, so an ID that holds one could no longer be typed."""
    ids = set(op.get_bind().scalars(sa.text("SELECT id FROM signers")))
    for old in sorted(each for each in ids if clean_name(each) != each):
        # Two signers whose IDs look alike stay two.
        spellings = (clean_name(f"{old} ({number})" if number > 1 else old) for number in count(1))
        ids.add(new := next(each for each in spellings if each and each not in ids))
        _rename_signer(old, new)
    for rows in _steps("SELECT id FROM signers WHERE id > :after", ""):
        keys = [{"id": row.id, "key": search_key(row.id)} for row in rows]
        _run("UPDATE signers SET search_key = :key WHERE id = :id", keys)


def _rename_signer(old: str, new: str) -> None:
    names = {"old": old, "new": new}
    _run("INSERT INTO signers (id, enrolled_at) SELECT :new, enrolled_at FROM signers WHERE id = :old", names)
    its_cases = "SELECT id, signers FROM cases JOIN case_signers ON case_id = id WHERE case_signers.signer = :old"
    for case in _run(its_cases, names).all():
        signers = dict.fromkeys(new if each == old else each for each in _json(case.signers))
        _run("UPDATE cases SET signers = :signers WHERE id = :id", {"id": case.id, "signers": json.dumps([*signers])})
        _run("DELETE FROM case_signers WHERE signer = :new AND case_id = :id", {"id": case.id, "new": new})
    for table in ("signer_references", "case_signers", "cases"):
        _run(f"UPDATE {table} SET signer = :new WHERE signer = :old", names)
    _run("DELETE FROM signers WHERE id = :old", names)


def _pin_references() -> None:
    """Format 1 meant whichever signature its locator was surest of. Only the template, or the case, tells which."""
    op.execute("UPDATE signer_references SET offered_page = page")
    query = """SELECT id,
        (SELECT data FROM templates WHERE reference = signer_references.id ORDER BY method DESC LIMIT 1) AS template,
        (SELECT result FROM cases WHERE cases.id = from_case) AS result
        FROM signer_references WHERE id > :after"""
    for rows in _steps(query, 0):
        if pins := [pin | {"id": row.id} for row in rows if (pin := _pin(row.template, row.result))]:
            _run("UPDATE signer_references SET page = :page, box = :box WHERE id = :id", pins)


def _pin(template: bytes | None, result: str | None) -> dict[str, Any] | None:
    with suppress(SafetensorError, KeyError):
        _, box, _, page, _ = json.loads(load(bytes(template or b""))["facts"].tobytes())
        return {"page": page, "box": json.dumps(box)}
    found = json.loads(result or "{}")
    return {"page": found["page"], "box": json.dumps(found["box"])} if found.get("box") else None


def _fill_cases() -> None:
    op.execute("""UPDATE cases SET content = image,
        basis = (SELECT item FROM case_signers WHERE case_id = cases.id LIMIT 1),
        closed_at = CASE WHEN status = 'closed' THEN coalesce(
            (SELECT max(at) FROM reviews WHERE case_id = cases.id AND action IN ('accept', 'reject')), submitted_at
        ) END""")
    for rows in _steps("SELECT id, label, signers FROM cases WHERE id > :after", 0):
        words = {row.id: filter(None, [row.label, *_json(row.signers)]) for row in rows}
        keys = [{"id": number, "key": search_key("\n".join(each))} for number, each in words.items()]
        _run("UPDATE cases SET search_key = :key WHERE id = :id", keys)
    op.execute("""INSERT INTO presentations (signer, case_id, position, exact_hash)
        SELECT signer, case_id, 0, mark FROM case_signers WHERE mark IS NOT NULL""")
    op.drop_index("ix_case_signers_mark", "case_signers")
    for column in ("item", "mark", "sketch"):
        op.drop_column("case_signers", column)
    op.add_column("case_signers", sa.Column("counted", sa.Boolean, nullable=False, server_default=sa.false()))


def _fill_batches() -> None:
    for path in op.get_bind().scalars(sa.text("SELECT DISTINCT batch FROM cases WHERE batch IS NOT NULL")).all():
        its_cases, names = "FROM cases WHERE batch = :path", {"path": path, "name": re.split(r"[/\\]", path)[-1]}
        added = _run(f"INSERT INTO batches (reported, format) SELECT max(id), 1 {its_cases} RETURNING id", names)
        names["id"] = added.scalar_one()
        _run(f"INSERT INTO batch_lists SELECT :id, :path, :name, max(submitted_at) {its_cases}", names)
        _run("UPDATE cases SET batch_id = :id WHERE batch = :path", names)


def _index_cases() -> None:
    op.drop_index("ix_cases_batch", "cases")
    op.create_index("ix_cases_batch_id", "cases", ["batch_id", "id"])
    for column in ("account", "amount", "date", "closed_at"):
        op.create_index(f"ix_cases_{column}", "cases", [column])
    waiting = sa.text("status <> 'closed'")
    op.create_index("ix_cases_queue_amount", "cases", ["amount", "id"], sqlite_where=waiting, postgresql_where=waiting)


def _stop_sampling() -> None:
    inspector = sa.inspect(op.get_bind())
    for table, names in UNSAMPLED.items():
        for column in inspector.get_columns(table):
            if (name := column["name"]) in names:
                # Setting the type that a column has already rewrites nothing, and drops the samples taken so far.
                kind = column["type"].compile(op.get_bind().dialect)
                op.execute(f"ALTER TABLE {table} ALTER {name} TYPE {kind}, ALTER {name} SET STATISTICS 0")


def _steps(query: str, start: object) -> Iterator[list[sa.Row]]:
    while rows := list(_run(f"{query} ORDER BY id LIMIT {STEP}", {"after": start})):
        yield rows
        start = rows[-1].id


def _run(statement: str, values: Any) -> sa.CursorResult:
    return op.get_bind().execute(sa.text(statement), values)


def _json(value: Any) -> Any:
    """PostgreSQL's driver has decoded it already."""
    return json.loads(value) if isinstance(value, str) else value
