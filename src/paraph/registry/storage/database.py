"""Open SQLite or PostgreSQL, and offer transactions that mean the same on both."""

import os
import re
import threading
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from typing import IO, TYPE_CHECKING

from sqlalchemy import Connection, inspect, make_url
from sqlalchemy.exc import ArgumentError, DBAPIError, IntegrityError
from sqlalchemy.exc import TimeoutError as PoolTimeout

from paraph.errors import ParaphError
from paraph.images import SUFFIXES
from paraph.private_files import private_file
from paraph.registry.errors import NotFound, Unavailable
from paraph.registry.storage import schema
from paraph.registry.storage.sqlite import Sqlite, prepare_file, try_pragma

if TYPE_CHECKING:
    from paraph.registry.storage.postgresql import Postgresql

DEFAULT_FILE = "paraph.db"
PATIENCE = 30  # seconds to wait for another writer
TURN_SECONDS = 2  # to wait for another thread, before asking the database
_POSTGRESQL = re.compile(r"postgres(ql)?(\+\w+)?://|(host|hostaddr|dbname|service|user)=")


class Database:
    """Safe to share between threads. Any number of processes may open the same database.

    There is one writer at a time, as SQLite demands anyway. So a write may check and then act,
    with no other locks. Writes are short, because scoring happens before them.

    Without `upgrade`, an older format is left as it is, and `version` says which it is.
    """

    def __init__(self, path_or_url: str | os.PathLike[str] | None, *, create: bool, upgrade: bool = True) -> None:
        given = os.fspath(path_or_url or os.environ.get("PARAPH_REGISTRY") or DEFAULT_FILE)
        self.file = file_of(given)
        self._store = Sqlite(self.file) if self.file else _postgresql(given)
        self.url, self.name = self._store.url, self._store.name  # the name holds no password
        if self.file:
            self._check_file(self.file, create)
        self._turn = threading.Lock()  # wakes a waiting thread at once, where SQLite would poll
        try:
            self.version = self._checked_version(create)
            if upgrade and self.version != schema.VERSION:
                self._upgrade()
        except BaseException:
            self._store.engine.dispose()
            raise

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """One consistent view, which neither waits for a writer nor holds one up."""
        with self._connect() as connection:
            connection.exec_driver_sql(self._store.begin_reading)
            yield connection

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """All or nothing, and on disk when the block ends."""
        deadline = time.monotonic() + PATIENCE
        has_turn = self._turn.acquire(timeout=TURN_SECONDS)
        try:
            with self._store.while_writing(), self._connect() as connection:
                while not self._store.try_to_write(connection):
                    if time.monotonic() > deadline:
                        raise Unavailable(
                            f"Another program has been writing to the registry {self.name} for {PATIENCE} seconds. "
                            "If it is suspended or has a transaction open, resume or end it. Then try again."
                        )
                yield connection
                connection.commit()
        finally:
            if has_turn:
                self._turn.release()

    def export_to(self, path: Path) -> AbstractContextManager[IO[bytes]]:
        """A private file to write, which is never a scan or one of the registry's own."""
        self.check_export(path)
        return private_file(path)

    def check_export(self, path: Path) -> None:
        if self.file and str(path.resolve()) in (f"{self.file}{ending}" for ending in ("", "-wal", "-shm")):
            raise ParaphError(f"{path} is the registry itself. Name another file to write.")
        if path.suffix.lower() in SUFFIXES:
            raise ParaphError(f"{path} is named as an image, and could replace a scan. Name another file to write.")

    def scrub(self) -> None:
        """Empty SQLite's write-ahead log, in which deleted rows survive."""
        if self.file and not self._insist("wal_checkpoint(TRUNCATE)", 0):
            raise Unavailable(
                f"The rows are deleted, but another program is reading {self.name}, so copies remain in its "
                "write-ahead log. Close that program and repeat the command."
            )

    def close(self) -> None:
        """Leave SQLite's one file complete, also with what workers wrote. It reopens when next used."""
        if self.file and Path(f"{self.file}-wal").exists():
            with suppress(Unavailable), self._connect() as connection:
                try_pragma(connection, "wal_checkpoint(PASSIVE)")
        self._store.engine.dispose()

    @contextmanager
    def _connect(self) -> Iterator[Connection]:
        try:
            with self._store.engine.connect() as connection:
                yield connection
        except IntegrityError:
            raise  # a fault in Paraph, not in the database
        except (DBAPIError, PoolTimeout) as error:
            cause = str(getattr(error, "orig", error)).partition("\n")[0]
            raise Unavailable(
                f"The registry {self.name} cannot be used: {cause}. "
                "Check its address, its permissions and the free disk space, then try again."
            ) from error

    def _check_file(self, file: Path, create: bool) -> None:
        if create:
            prepare_file(file)
        if file.is_dir():
            raise Unavailable(f"{file} is a folder. Name the registry's file, such as {file / DEFAULT_FILE}.")
        if not file.exists():
            raise self._absent()

    def _checked_version(self, create: bool) -> str | None:
        with self.reading() as connection:
            tables = inspect(connection).get_table_names()
            query = f"SELECT version_num FROM {schema.VERSION_TABLE}"
            version = connection.exec_driver_sql(query).scalar() if schema.VERSION_TABLE in tables else None
        if version and version > schema.VERSION:
            raise Unavailable(f"The registry {self.name} was written by a later Paraph. Upgrade to use it.")
        if not version and tables and self.file:
            raise Unavailable(f"{self.name} is another program's database. Name another file for the registry.")
        if not version and not create:
            raise self._absent()
        return version

    def _upgrade(self) -> None:
        if self.file and not self.version:
            self.file.chmod(0o600)
            if not self._insist("journal_mode=WAL", "wal"):
                raise Unavailable(f"{self.name} cannot have a write-ahead log. Keep the registry on a local disk.")
        from paraph.registry.storage.migrations import upgrade  # Alembic is slow to import

        with self.writing() as connection:
            upgrade(connection)
        self.version = schema.VERSION

    def _insist(self, pragma: str, success: object) -> bool:
        """Repeat one of SQLite's pragmas until no other connection is in its way."""
        deadline = time.monotonic() + PATIENCE
        while time.monotonic() < deadline:
            with self._connect() as connection:
                if try_pragma(connection, pragma) == success:
                    return True
            time.sleep(0.02)
        return False

    def _absent(self) -> NotFound:
        return NotFound(f"There is no registry at {self.name}. Check --registry, or start one with `paraph enroll`.")


def file_of(path_or_url: str) -> Path | None:
    """None for PostgreSQL."""
    if _POSTGRESQL.match(path_or_url):
        return None
    if "://" not in path_or_url:
        return Path(path_or_url).expanduser().resolve()
    with suppress(ArgumentError, ValueError):
        if (url := make_url(path_or_url)).get_backend_name() == "sqlite" and url.database:
            return file_of(url.database)
    raise ParaphError("A registry is a file's path, or a URL such as postgresql://user@host/database.")


def _postgresql(url: str) -> "Postgresql":
    from paraph.registry.storage.postgresql import Postgresql  # psycopg is an extra

    return Postgresql(url)
