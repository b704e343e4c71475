"""Who may use the service. Only a hash of each secret is stored."""

import hashlib
import secrets
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from sqlalchemy import Row, insert, select, update

from paraph.errors import ParaphError
from paraph.registry.errors import Conflict
from paraph.registry.records import Record
from paraph.registry.storage.database import Database
from paraph.registry.storage.rows import numbered
from paraph.registry.storage.schema import now, tokens
from paraph.registry.text import checked_name


class Role(StrEnum):
    ADMIN = "admin"
    SUBMITTER = "submitter"
    REVIEWER = "reviewer"


@dataclass(frozen=True)
class Token(Record):
    """`name` is what the log calls the holder. `group` counts where a rejection takes people of different groups."""

    id: int
    name: str
    role: Role
    created_at: datetime
    revoked_at: datetime | None
    group: str | None = None


class Tokens:
    def __init__(self, database: Database) -> None:
        self._database = database

    def create(self, name: str, role: str, *, group: str | None = None) -> tuple[Token, str]:
        """Return the token and its secret, which cannot be read again.

        A name has one token at a time, since two reviewers under one name would be handed the same cases.
        """
        if role not in tuple(Role):
            raise ParaphError(f"There is no role {role!r}. Choose from: {', '.join(Role)}.")
        secret = f"paraph_{secrets.token_urlsafe(32)}"
        row = {"digest": _digest(secret), "name": checked_name(name, "A token's name"), "role": role}
        grouped = {"reviewer_group": None if group is None else checked_name(group, "A group's name").casefold()}
        namesake = select(tokens.c.id).where(tokens.c.name == row["name"], tokens.c.revoked_at.is_(None))
        with self._database.writing() as connection:
            if taken := connection.scalar(namesake):
                raise Conflict(f"{name!r} has token {taken}. Choose another name, or `paraph tokens revoke {taken}`.")
            added = connection.execute(insert(tokens).returning(tokens), row | grouped | {"created_at": now()}).one()
        return _token(added), secret

    def find(self, secret: str) -> Token | None:
        """The token with this secret, unless it has been revoked."""
        query = select(tokens).where(tokens.c.digest == _digest(secret), tokens.c.revoked_at.is_(None))
        with self._database.reading() as connection:
            row = connection.execute(query).first()
        return _token(row) if row else None

    def revoke(self, token: int) -> Token:
        with self._database.writing() as connection:
            if not numbered(connection, tokens, token, "token").revoked_at:
                connection.execute(update(tokens).where(tokens.c.id == token).values(revoked_at=now()))
            return _token(numbered(connection, tokens, token, "token"))

    def list(self) -> tuple[Token, ...]:
        with self._database.reading() as connection:
            return tuple(map(_token, connection.execute(select(tokens).order_by(tokens.c.id))))


def _digest(secret: str) -> str:
    # The secrets are 256 random bits, so a slow hash would add nothing.
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def _token(row: Row) -> Token:
    return Token(row.id, row.name, Role(row.role), row.created_at, row.revoked_at, row.reviewer_group)
