"""The tables as they are today. A change here needs a migration, and a new `VERSION`."""

from datetime import UTC, datetime
from decimal import Decimal

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Date,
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
    false,
)

VERSION, VERSION_TABLE = "0002", "paraph_version"
PAGE_SIZE = 4096


class Moment(TypeDecorator[datetime]):
    """A time in UTC, which SQLite would otherwise hand back without its zone."""

    impl = DateTime(timezone=True)
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and (value.astimezone(UTC) if value.tzinfo else value.replace(tzinfo=UTC))


class Money(TypeDecorator[Decimal]):
    """An exact sum, stored in hundredths, since SQLite has no decimals."""

    impl = BigInteger
    cache_ok = True

    def process_bind_param(self, value: Decimal | None, dialect: Dialect) -> int | None:
        return None if value is None else int(value * 100)

    def process_result_value(self, value: int | None, dialect: Dialect) -> Decimal | None:
        return None if value is None else Decimal(value).scaleb(-2)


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
    Column("search_key", Name, nullable=False, server_default=""),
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
    Column("box", JSON),  # which signature on `page` is meant, whatever a later locator finds there
    Column("offered_page", Integer),  # the page that was asked for, if any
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
    Column("account", Name, index=True),
    Column("amount", Money, index=True),
    Column("date", Date, index=True),
    Column("source", Name),
    Column("columns", JSON(none_as_null=True)),  # null under format 1, which did not keep them
    Column("findings", JSON(none_as_null=True)),  # each signature, who signed, the mandate and all the references
    Column("search_key", Name, nullable=False, server_default=""),
    Column("batch_id", Number),
    Column("content", Name),  # the digest of the file as it came, also if it was not stored or has been redacted
    Column("basis", LargeBinary),  # a digest of all that the result depends on
    Column("once_in", Name),  # the election in which each signer may have one accepted item
    Column("superseded_by", Number),  # format 1 could log one item twice
    # The rest follows from the result and the reviews, and is kept here for the indexes.
    Column("closed_at", Moment, index=True),
    Column("status", Text, nullable=False),
    Column("outcome", Text),
    Column("escalated_by", Text),
    Column("claimed_by", Text),
    Column("claimed_until", Moment),
    # The migration limits these three to open and to claimed cases. Saying so here would import PostgreSQL's dialect.
    Index("ix_cases_queue", "id"),
    Index("ix_cases_queue_amount", "amount", "id"),
    Index("ix_cases_claims", "claimed_by", "id"),
    Index("ix_cases_batch_id", "batch_id", "id"),
    Index("ix_cases_status", "status", "id"),
)

case_signers = Table(
    "case_signers",
    metadata,
    Column("signer", Name, primary_key=True),  # no foreign key: a case may name an unknown signer
    Column("case_id", Number, ForeignKey("cases.id", ondelete="CASCADE"), primary_key=True, index=True),
    Column("counted", Boolean, nullable=False, server_default=false()),  # as their one item in an election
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
    Column("reason", Text),
    Column("reviewer_group", Text),
    Column("signer", Name),  # whose reference a promoted signature became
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
    Column("reviewer_group", Text),
)

settings = Table("settings", metadata, Column("name", Name, primary_key=True), Column("value", JSON, nullable=False))

# What a case said before its item was scored again.
revisions = Table(
    "revisions",
    metadata,
    Column("id", Number, primary_key=True),
    Column("case_id", Number, ForeignKey("cases.id", ondelete="CASCADE"), nullable=False, index=True),
    Column("image", Name, ForeignKey("images.digest"), index=True),
    Column("record", Text, nullable=False),
)

mandates = Table(
    "mandates",
    metadata,
    Column("id", Number, primary_key=True),
    Column("account", Name, nullable=False, index=True),
    Column("signers", Text, nullable=False),  # one on each line
    Column("needed", Integer, nullable=False),
    Column("above", Money),
    Column("first_day", Date),
    Column("last_day", Date),
    Column("added_at", Moment, nullable=False),
    Column("added_by", Text, nullable=False),
    Column("withdrawn_at", Moment),
    Column("withdrawn_by", Text),
)

batches = Table(
    "batches",
    metadata,
    Column("id", Number, primary_key=True),
    Column("reported", Number, nullable=False),  # the cases up to this number have been in a whole file of results
    Column("format", Integer, nullable=False),
    sqlite_autoincrement=True,
)

# Each place from which a batch was run.
batch_lists = Table(
    "batch_lists",
    metadata,
    Column("batch_id", Number, ForeignKey("batches.id", ondelete="CASCADE"), primary_key=True),
    Column("path", Name, primary_key=True),
    Column("name", Name, nullable=False, index=True),
    Column("run_at", Moment, nullable=False),
)

# Written before a batch's first case, so that an interrupted batch is recognised too.
batch_rows = Table(
    "batch_rows",
    metadata,
    Column("batch_id", Number, ForeignKey("batches.id", ondelete="CASCADE"), primary_key=True),
    Column("digest", LargeBinary, primary_key=True, index=True),
    sqlite_with_rowid=False,
)

# Cheques' serials, and the files of purged cases. No foreign key: they outlive their case, and show nothing of it.
item_digests = Table(
    "item_digests",
    metadata,
    Column("digest", LargeBinary, primary_key=True),
    Column("case_id", Number, primary_key=True),
    sqlite_with_rowid=False,
)

# One row for each signer whom a case names and each signature on it. No foreign key: it outlives a purge.
presentations = Table(
    "presentations",
    metadata,
    Column("signer", Name, primary_key=True),
    Column("case_id", Number, primary_key=True, index=True),
    Column("position", Integer, primary_key=True),
    Column("exact_hash", LargeBinary, index=True),
    Column("perceptual_hash", LargeBinary),
    sqlite_with_rowid=False,
)

centre_lines = Table(
    "centre_lines",
    metadata,
    Column("case_id", Number, ForeignKey("cases.id", ondelete="CASCADE"), primary_key=True),
    Column("position", Integer, primary_key=True),
    *_erasable_data(),
)

# A cache for identification.
signer_vectors = Table(
    "signer_vectors",
    metadata,
    Column("id", Number, primary_key=True),
    Column("signer", Name, ForeignKey("signers.id", ondelete="CASCADE"), nullable=False, index=True),
    Column("key", Name, nullable=False, index=True),
    Column("vector", LargeBinary, nullable=False),
    sqlite_autoincrement=True,
)
