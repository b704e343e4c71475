"""Open SQLite or PostgreSQL, and offer transactions that mean the same on both."""

import os
import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from typing import IO

from sqlalchemy import URL, Connection, Engine, create_engine, event, inspect, make_url
from sqlalchemy.exc import ArgumentError, DBAPIError, IntegrityError
from sqlalchemy.exc import TimeoutError as PoolTimeout

from paraph.errors import ParaphError
from paraph.images import SUFFIXES
from paraph.private_files import private_file
from paraph.registry.errors import NotFound, Unavailable
from paraph.registry.storage import schema

DEFAULT_FILE = "paraph.db"
PATIENCE = 60  # seconds to wait for another writer
WRITER_LOCK = int.from_bytes(b"paraph")
PRAGMAS = (
    f"page_size={schema.PAGE_SIZE}",
    "foreign_keys=ON",
    "synchronous=FULL",  # a commit survives a power cut
    "secure_delete=ON",
    "temp_store=MEMORY",  # or images could land in temporary files
)


class Database:
    """Safe to share between threads. Any number of processes may open the same database.

    There is one writer at a time, as SQLite demands anyway. So a write may check and then act,
    with no other locks. Writes are short, because scoring happens before them.
    """

    def __init__(self, path_or_url: str | os.PathLike[str] | None, *, create: bool) -> None:
        url = _parse(os.fspath(path_or_url or os.environ.get("PARAPH_REGISTRY") or DEFAULT_FILE))
        self.url = url.render_as_string(hide_password=False)
        self.file = Path(url.database or "") if url.drivername == "sqlite" else None
        self.name = str(self.file or url.set(drivername="postgresql", query={}))  # without the password
        if self.file:
            self._prepare_file(self.file, create)
        self._engine = _sqlite(url) if self.file else _postgresql(url)
        self._turn = threading.Lock()  # wakes a waiting thread at once, where SQLite would poll
        try:
            self._bring_up_to_date(create)
        except BaseException:
            self.close()
            raise

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """One consistent view, which neither waits for a writer nor holds one up."""
        with self._connect() as connection:
            connection.exec_driver_sql("BEGIN" if self.file else "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
            yield connection

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """All or nothing, and on disk when the block ends."""
        with self._turn, self._connect() as connection:
            connection.exec_driver_sql(
                "BEGIN IMMEDIATE"
                if self.file
                else f"SET LOCAL synchronous_commit = on; SET LOCAL lock_timeout = '{PATIENCE}s'; "
                f"SELECT pg_advisory_xact_lock({WRITER_LOCK})"
            )
            yield connection
            connection.commit()

    def export_to(self, path: Path) -> AbstractContextManager[IO[bytes]]:
        """A private file to write, which is never a scan or one of the registry's own."""
        if self.file and str(path.resolve()) in (f"{self.file}{ending}" for ending in ("", "-wal", "-shm")):
            raise ParaphError(f"{path} is the registry itself. Name another file to write.")
        if path.suffix.lower() in SUFFIXES:
            raise ParaphError(f"{path} is named as an image, and could replace a scan. Name another file to write.")
        return private_file(path)

    def scrub(self) -> None:
        """Empty SQLite's write-ahead log, in which deleted rows survive."""
        if self.file and not self._insist("wal_checkpoint(TRUNCATE)", 0):
            raise Unavailable(
                f"The rows are deleted, but another program is reading {self.name}, so copies remain in its "
                "write-ahead log. Close that program and repeat the command."
            )

    def close(self) -> None:
        self._engine.dispose()

    @contextmanager
    def _connect(self) -> Iterator[Connection]:
        try:
            with self._engine.connect() as connection:
                yield connection
        except IntegrityError:
            raise  # a fault in Paraph, not in the database
        except (DBAPIError, PoolTimeout) as error:
            cause = str(getattr(error, "orig", error)).partition("\n")[0]
            raise Unavailable(
                f"The registry {self.name} cannot be used: {cause}. "
                "Check its address, its permissions and the free disk space, then try again."
            ) from error

    def _prepare_file(self, file: Path, create: bool) -> None:
        if create:
            file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with suppress(FileExistsError):
                file.touch(mode=0o600, exist_ok=False)  # SQLite gives its other files the same mode
        if file.is_dir():
            raise Unavailable(f"{file} is a folder. Name the registry's file, such as {file / DEFAULT_FILE}.")
        if not file.exists():
            raise self._absent()

    def _bring_up_to_date(self, create: bool) -> None:
        with self.reading() as connection:
            tables = inspect(connection).get_table_names()
            query = f"SELECT version_num FROM {schema.VERSION_TABLE}"
            version = connection.exec_driver_sql(query).scalar() if schema.VERSION_TABLE in tables else None
        if version == schema.VERSION:
            return
        if version and version > schema.VERSION:
            raise Unavailable(f"The registry {self.name} was written by a later Paraph. Upgrade to use it.")
        if not version and tables and self.file:
            raise Unavailable(f"{self.name} is another program's database. Name another file for the registry.")
        if not version and not create:
            raise self._absent()
        if self.file and not version:
            self.file.chmod(0o600)
            if not self._insist("journal_mode=WAL", "wal"):
                raise Unavailable(f"{self.name} cannot have a write-ahead log. Keep the registry on a local disk.")
        from paraph.registry.storage.migrations import upgrade  # Alembic is slow to import

        with self.writing() as connection:
            upgrade(connection)

    def _insist(self, pragma: str, success: object) -> bool:
        """Repeat a pragma that gives up at once when another connection is in its way."""
        deadline = time.monotonic() + PATIENCE
        while time.monotonic() < deadline:
            with self._connect() as connection:
                try:
                    if connection.exec_driver_sql(f"PRAGMA {pragma}").scalar() == success:
                        return True
                except DBAPIError as error:
                    if getattr(error.orig, "sqlite_errorcode", None) != sqlite3.SQLITE_BUSY:
                        raise
            time.sleep(0.02)
        return False

    def _absent(self) -> NotFound:
        return NotFound(f"There is no registry at {self.name}. Check --registry, or start one with `paraph enroll`.")


def _parse(given: str) -> URL:
    if "://" not in given:
        return URL.create("sqlite", database=str(Path(given).expanduser().resolve()))
    with suppress(ArgumentError, ValueError):
        url = make_url(given)
        if url.get_backend_name() in ("postgres", "postgresql"):
            return url.set(drivername="postgresql+psycopg")
        if url.get_backend_name() == "sqlite" and url.database:
            return _parse(url.database)
    raise ParaphError("A registry is a file's path, or a URL such as postgresql://user@host/database.")


def _sqlite(url: URL) -> Engine:
    # Without an isolation level the driver starts no transactions of its own.
    arguments = {"isolation_level": None, "timeout": PATIENCE}
    engine = create_engine(url, connect_args=arguments, pool_size=8, max_overflow=-1, hide_parameters=True)

    @event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _: object) -> None:
        for pragma in PRAGMAS:
            connection.execute(f"PRAGMA {pragma}")

    return engine


def _postgresql(url: URL) -> Engine:
    url = url.set(query={"connect_timeout": "10", "client_encoding": "utf8", **url.query})
    return create_engine(url, isolation_level="READ COMMITTED", pool_size=8, pool_pre_ping=True, hide_parameters=True)
