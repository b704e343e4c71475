"""Copy a registry as it is at one moment, while others go on using it."""

import os
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path
from typing import cast

from sqlalchemy import Connection, Table, delete, func, insert, select, text

from paraph.errors import ParaphError
from paraph.registry.errors import Unavailable
from paraph.registry.storage import schema
from paraph.registry.storage.database import Database, file_of
from paraph.registry.storage.sqlite import prepare_file

ROWS_AT_ONCE, FILES_AT_ONCE = 2000, 8
PAGES_AT_ONCE = 4096  # Ctrl-C is heard between them


def back_up(
    registry: str | os.PathLike[str] | None, destination: str | os.PathLike[str], *, replace: bool = False
) -> str:
    """Copy `registry` to an SQLite file or an empty PostgreSQL database, and return the copy's name.

    The copy is itself a registry, so the same call restores it. A file appears only once it is whole, and takes the
    place of an earlier one only with `replace`. The original is not changed, nor upgraded.
    """
    with closing(Database(registry, create=False, upgrade=False)) as source:
        if not (file := file_of(os.fspath(destination))):
            return _copy_rows(source, destination)
        _check_free(source, file, replace)
        file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=f"{file.name}.partial-", dir=file.parent) as folder:
            partial = Path(folder, file.name)
            if source.file:
                _copy_pages(source, partial)
            else:
                _copy_rows(source, partial)
            partial.replace(file)
        return str(file)


def _check_free(source: Database, file: Path, replace: bool) -> None:
    source.check_export(file)
    if file.exists() and not (replace and file.is_file()):
        raise ParaphError(f"{file} already exists. Name a new file, or give --replace.")
    if Path(f"{file}-wal").exists():  # SQLite would apply that log to the copy
        raise ParaphError(f"{file}-wal shows that a registry is in use there. Stop its programs, or name a new file.")


def _copy_pages(source: Database, file: Path) -> None:
    prepare_file(file)
    try:
        with source.reading() as connection, closing(sqlite3.connect(file)) as copy:
            connection.execute(text("SELECT count(*) FROM sqlite_master")).all()  # fixes the moment
            original = cast(sqlite3.Connection, connection.connection.driver_connection)
            original.backup(copy, pages=PAGES_AT_ONCE, progress=lambda *_: None)
            if (verdict := copy.execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
                raise Unavailable(f"The registry {source.name} is damaged ({verdict}). Keep your earlier backups.")
    except sqlite3.Error as error:
        raise Unavailable(f"The copy of {source.name} failed: {error}. Check the free disk space.") from error


def _copy_rows(source: Database, destination: str | os.PathLike[str]) -> str:
    if source.version != schema.VERSION:
        raise ParaphError(
            f"The registry {source.name} has an older format, which is only copied from one SQLite file to another. "
            "Back it up so, or with pg_dump; any other command then upgrades it."
        )
    tables = schema.metadata.sorted_tables
    with closing(Database(destination, create=True)) as target, source.reading() as old, target.writing() as new:
        if any(new.execute(select(table).limit(1)).first() for table in tables if table is not schema.case_counter):
            raise ParaphError(f"{target.name} holds a registry already. Name an empty database.")
        new.execute(delete(schema.case_counter))
        for table in tables:
            count = FILES_AT_ONCE if "padding" in table.c else ROWS_AT_ONCE
            for rows in old.execute(select(table).execution_options(yield_per=count)).mappings().partitions():
                new.execute(insert(table), [dict(row) for row in rows])
            if table.autoincrement_column is not None:
                _continue_numbering(new, table, _last_number(old, table))
        return target.name


def _last_number(connection: Connection, table: Table) -> int:
    """Also of rows that were deleted, since no number may recur."""
    query = "SELECT seq FROM sqlite_sequence WHERE name = :table"
    if connection.dialect.name == "postgresql":
        query = "SELECT pg_sequence_last_value(pg_get_serial_sequence(:table, 'id')::regclass)"
    given_out = connection.scalar(text(query), {"table": table.name})
    return max(given_out or 0, connection.scalar(select(func.max(table.c.id))) or 0)


def _continue_numbering(connection: Connection, table: Table, last: int) -> None:
    values = {"table": table.name, "last": last}
    if last and connection.dialect.name == "postgresql":
        connection.execute(text("SELECT setval(pg_get_serial_sequence(:table, 'id'), :last)"), values)
    elif last and table.dialect_kwargs.get("sqlite_autoincrement"):
        connection.execute(text("DELETE FROM sqlite_sequence WHERE name = :table"), values)
        connection.execute(text("INSERT INTO sqlite_sequence VALUES (:table, :last)"), values)
