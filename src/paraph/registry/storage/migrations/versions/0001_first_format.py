"""Format 1: signers, references, cases, reviews and tokens."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

NUMBER = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
NAME = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")
MOMENT = sa.DateTime(timezone=True)


def upgrade() -> None:
    _create_signers()
    _create_cases()
    op.create_table(
        "tokens",
        sa.Column("id", NUMBER, primary_key=True),
        sa.Column("digest", NAME, nullable=False, unique=True),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("role", sa.Text, nullable=False),
        sa.Column("created_at", MOMENT, nullable=False),
        sa.Column("revoked_at", MOMENT),
    )


def _create_signers() -> None:
    op.create_table(
        "images",
        sa.Column("digest", NAME, primary_key=True),
        sa.Column("padding", sa.LargeBinary, nullable=False),
        sa.Column("data", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "signers", sa.Column("id", NAME, primary_key=True), sa.Column("enrolled_at", MOMENT, nullable=False)
    )
    op.create_table(
        "tombstones",
        sa.Column("signer", NAME, primary_key=True),
        sa.Column("erased_at", MOMENT, primary_key=True),
        sa.Column("erased_by", sa.Text, nullable=False),
    )
    op.create_table(
        "signer_references",
        sa.Column("id", NUMBER, primary_key=True),
        sa.Column("signer", NAME, sa.ForeignKey("signers.id", ondelete="CASCADE"), nullable=False, index=True),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("image", NAME, sa.ForeignKey("images.digest"), nullable=False, index=True),
        sa.Column("page", sa.Integer),
        sa.Column("zone", sa.JSON),
        sa.Column("added_at", MOMENT, nullable=False),
        sa.Column("added_by", sa.Text, nullable=False),
        sa.Column("from_case", NUMBER),
        sa.Column("retired_at", MOMENT),
        sa.Column("retired_by", sa.Text),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "templates",
        sa.Column("reference", NUMBER, sa.ForeignKey("signer_references.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("method", NAME, primary_key=True),
        sa.Column("key", sa.Text, nullable=False),
        sa.Column("padding", sa.LargeBinary, nullable=False),
        sa.Column("data", sa.LargeBinary, nullable=False),
    )


def _create_cases() -> None:
    counter = op.create_table("case_counter", sa.Column("last", NUMBER, nullable=False))
    op.bulk_insert(counter, [{"last": 0}])
    op.create_table(
        "cases",
        sa.Column("id", NUMBER, primary_key=True, autoincrement=False),
        sa.Column("key", NAME, unique=True),
        sa.Column("request", sa.Text, nullable=False),
        sa.Column("label", NAME, index=True),
        sa.Column("batch", NAME),
        sa.Column("submitted_at", MOMENT, nullable=False, index=True),
        sa.Column("submitted_by", sa.Text, nullable=False),
        sa.Column("signers", sa.JSON, nullable=False),
        sa.Column("signer", NAME),
        sa.Column("reference_ids", sa.JSON, nullable=False),
        sa.Column("image", NAME, sa.ForeignKey("images.digest"), index=True),
        sa.Column("page", sa.Integer),
        sa.Column("zone", sa.JSON),
        sa.Column("decision", sa.Text, nullable=False),
        sa.Column("score", sa.Double),
        sa.Column("result", sa.Text, nullable=False),
        sa.Column("audit", sa.Boolean, nullable=False),
        sa.Column("status", sa.Text, nullable=False),
        sa.Column("outcome", sa.Text),
        sa.Column("escalated_by", sa.Text),
        sa.Column("claimed_by", sa.Text),
        sa.Column("claimed_until", MOMENT),
    )
    waiting, claimed = sa.text("status <> 'closed'"), sa.text("claimed_by IS NOT NULL")
    op.create_index("ix_cases_queue", "cases", ["id"], sqlite_where=waiting, postgresql_where=waiting)
    op.create_index("ix_cases_claims", "cases", ["claimed_by", "id"], sqlite_where=claimed, postgresql_where=claimed)
    op.create_index("ix_cases_batch", "cases", ["batch", "id"])
    op.create_index("ix_cases_status", "cases", ["status", "id"])
    op.create_table(
        "case_signers",
        sa.Column("signer", NAME, primary_key=True),
        sa.Column("case_id", NUMBER, sa.ForeignKey("cases.id", ondelete="CASCADE"), primary_key=True, index=True),
        sa.Column("item", sa.LargeBinary),
        sa.Column("mark", sa.LargeBinary, index=True),
        sa.Column("sketch", sa.LargeBinary),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "reviews",
        sa.Column("id", NUMBER, primary_key=True),
        sa.Column("case_id", NUMBER, sa.ForeignKey("cases.id", ondelete="CASCADE"), nullable=False, index=True),
        sa.Column("key", NAME, unique=True),
        sa.Column("action", sa.Text, nullable=False),
        sa.Column("reviewer", sa.Text, nullable=False),
        sa.Column("note", sa.Text, nullable=False),
        sa.Column("at", MOMENT, nullable=False),
    )
