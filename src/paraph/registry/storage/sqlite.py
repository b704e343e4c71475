"""A registry in an SQLite file."""

import signal
import sqlite3
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from sqlalchemy import URL, Connection, create_engine, event
from sqlalchemy.exc import DBAPIError

from paraph.private_files import restrict_to_owner
from paraph.registry.errors import Unavailable
from paraph.registry.storage import schema

MIN_VERSION = 3, 35  # for RETURNING
BUSY_MILLISECONDS = 2000  # SQLite's own wait, which Ctrl-C cannot end
PRAGMAS = (
    f"page_size={schema.PAGE_SIZE}",
    "foreign_keys=ON",
    "synchronous=FULL",  # a commit survives a power cut
    "fullfsync=ON",  # on macOS too
    "secure_delete=ON",
    "temp_store=MEMORY",  # or images could land in temporary files
)


class Sqlite:
    begin_reading = "BEGIN"

    def __init__(self, file: Path) -> None:
        if sqlite3.sqlite_version_info < MIN_VERSION:
            raise Unavailable(
                f"The registry needs SQLite {MIN_VERSION[0]}.{MIN_VERSION[1]} or later, and this Python has "
                f"{sqlite3.sqlite_version}. Use a Python from python.org, uv or conda-forge, or else PostgreSQL."
            )
        self.name = self.url = str(file)
        self.engine = create_engine(
            URL.create("sqlite", database=self.url),
            # Without an isolation level the driver starts no transactions of its own.
            connect_args={"isolation_level": None, "timeout": BUSY_MILLISECONDS / 1000},
            pool_size=8,
            max_overflow=-1,
            hide_parameters=True,
        )
        event.listen(self.engine, "connect", _configure)

    def try_to_write(self, connection: Connection) -> bool:
        with _unless_busy():
            connection.exec_driver_sql("BEGIN IMMEDIATE")
            return True
        return False

    @contextmanager
    def while_writing(self) -> Iterator[None]:
        """Put Ctrl-Z off until the write ends: nobody can take the lock from a suspended process."""
        is_main = threading.current_thread() is threading.main_thread()
        if sys.platform == "win32" or not is_main or signal.getsignal(signal.SIGTSTP) != signal.SIG_DFL:
            yield
            return
        pressed = []
        signal.signal(signal.SIGTSTP, lambda number, _: pressed.append(number))
        try:
            yield
        finally:
            signal.signal(signal.SIGTSTP, signal.SIG_DFL)
            if pressed:
                signal.raise_signal(signal.SIGTSTP)


def try_pragma(connection: Connection, pragma: str) -> object:
    """Its first value, or None if another connection is in the way. Waiting here would hold every writer up."""
    connection.exec_driver_sql("PRAGMA busy_timeout=0")
    try:
        with _unless_busy():
            return connection.exec_driver_sql(f"PRAGMA {pragma}").scalar()
        return None
    finally:
        connection.exec_driver_sql(f"PRAGMA busy_timeout={BUSY_MILLISECONDS}")


def prepare_file(file: Path) -> None:
    file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with suppress(FileExistsError):
        file.touch(mode=0o600, exist_ok=False)  # SQLite gives its other files the same mode
        restrict_to_owner(file)


@contextmanager
def _unless_busy() -> Iterator[None]:
    try:
        yield
    except DBAPIError as error:
        if getattr(error.orig, "sqlite_errorcode", 0) & 0xFF != sqlite3.SQLITE_BUSY:
            raise


def _configure(connection: sqlite3.Connection, _: object) -> None:
    for pragma in PRAGMAS:
        connection.execute(f"PRAGMA {pragma}")
