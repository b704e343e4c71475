"""The tables as they are today. A change here needs a migration, and a new `VERSION`."""

from datetime import UTC, datetime

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    DateTime,
    Dialect,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    TypeDecorator,
)

VERSION, VERSION_TABLE = "0001", "paraph_version"
PAGE_SIZE = 4096


class Moment(TypeDecorator[datetime]):
    """A time in UTC, which SQLite would otherwise hand back without its zone."""

    impl = DateTime(timezone=True)
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and (value.astimezone(UTC) if value.tzinfo else value.replace(tzinfo=UTC))


def now() -> datetime:
    return datetime.now(UTC)


Number = BigInteger().with_variant(Integer(), "sqlite")
Name = Text().with_variant(Text(collation="C"), "postgresql")  # sorts alike in both databases


def _erasable_data() -> tuple[Column, Column]:
    # SQLite keeps the start of a row in a B-tree page, and leaves stale copies of it behind when it
    # rebalances, even with secure_delete. A page of padding pushes the data into overflow pages,
    # which never move and are zeroed when freed.
    padding = Column("padding", LargeBinary, nullable=False, default=bytes(PAGE_SIZE))
    return padding, Column("data", LargeBinary, nullable=False)


metadata = MetaData()

images = Table("images", metadata, Column("digest", Name, primary_key=True), *_erasable_data())

signers = Table(
    "signers",
    metadata,
    Column("id", Name, primary_key=True),
    Column("enrolled_at", Moment, nullable=False),
)

tombstones = Table(
    "tombstones",
    metadata,
    Column("signer", Name, primary_key=True),
    Column("erased_at", Moment, primary_key=True),
    Column("erased_by", Text, nullable=False),
)

references = Table(
    "signer_references",
    metadata,
    Column("id", Number, primary_key=True),
    Column("signer", Name, ForeignKey("signers.id", ondelete="CASCADE"), nullable=False, index=True),
    Column("name", Text, nullable=False),
    Column("image", Name, ForeignKey("images.digest"), nullable=False, index=True),
    Column("page", Integer),
    Column("zone", JSON),
    Column("added_at", Moment, nullable=False),
    Column("added_by", Text, nullable=False),
    Column("from_case", Number),  # no foreign key: the reference outlives the purged case
    Column("retired_at", Moment),
    Column("retired_by", Text),
    sqlite_autoincrement=True,  # cached profiles are found by their references' numbers, so none may recur
)

templates = Table(
    "templates",
    metadata,
    Column("reference", Number, ForeignKey("signer_references.id", ondelete="CASCADE"), primary_key=True),
    Column("method", Name, primary_key=True),
    Column("key", Text, nullable=False),
    *_erasable_data(),
)

# One row. It lets a whole batch be numbered at once, and keeps an erased case's number from recurring.
case_counter = Table("case_counter", metadata, Column("last", Number, nullable=False))

cases = Table(
    "cases",
    metadata,
    Column("id", Number, primary_key=True, autoincrement=False),
    Column("key", Name, unique=True),
    Column("request", Text, nullable=False),
    Column("label", Name, index=True),
    Column("batch", Name),
    Column("submitted_at", Moment, nullable=False, index=True),
    Column("submitted_by", Text, nullable=False),
    Column("signers", JSON, nullable=False),
    Column("signer", Name),
    Column("reference_ids", JSON, nullable=False),
    Column("image", Name, ForeignKey("images.digest"), index=True),
    Column("page", Integer),
    Column("zone", JSON),
    Column("decision", Text, nullable=False),
    Column("score", Double),
    Column("result", Text, nullable=False),
    Column("audit", Boolean, nullable=False),
    # Only the rest ever changes. It follows from the case's reviews, and is kept here for the indexes.
    Column("status", Text, nullable=False),
    Column("outcome", Text),
    Column("escalated_by", Text),
    Column("claimed_by", Text),
    Column("claimed_until", Moment),
    # The migration limits these two to open and to claimed cases. Saying so here would import PostgreSQL's dialect.
    Index("ix_cases_queue", "id"),
    Index("ix_cases_claims", "claimed_by", "id"),
    Index("ix_cases_batch", "batch", "id"),
    Index("ix_cases_status", "status", "id"),
)

case_signers = Table(
    "case_signers",
    metadata,
    Column("signer", Name, primary_key=True),  # no foreign key: a case may name an unknown signer
    Column("case_id", Number, ForeignKey("cases.id", ondelete="CASCADE"), primary_key=True, index=True),
    Column("item", LargeBinary),
    Column("mark", LargeBinary, index=True),
    Column("sketch", LargeBinary),
    sqlite_with_rowid=False,  # keeps a signer's cases together on disk
)

reviews = Table(
    "reviews",
    metadata,
    Column("id", Number, primary_key=True),
    Column("case_id", Number, ForeignKey("cases.id", ondelete="CASCADE"), nullable=False, index=True),
    Column("key", Name, unique=True),
    Column("action", Text, nullable=False),
    Column("reviewer", Text, nullable=False),
    Column("note", Text, nullable=False),
    Column("at", Moment, nullable=False),
)

tokens = Table(
    "tokens",
    metadata,
    Column("id", Number, primary_key=True),
    Column("digest", Name, nullable=False, unique=True),
    Column("name", Text, nullable=False),
    Column("role", Text, nullable=False),
    Column("created_at", Moment, nullable=False),
    Column("revoked_at", Moment),
)
