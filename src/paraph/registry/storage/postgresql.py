"""A registry on a PostgreSQL server."""

import re
from contextlib import AbstractContextManager, nullcontext
from typing import Any
from urllib.parse import quote, unquote

import psycopg
from psycopg.conninfo import conninfo_to_dict
from sqlalchemy import Connection, create_engine, text
from sqlalchemy.exc import DBAPIError

from paraph.errors import ParaphError

WRITER_LOCK = int.from_bytes(b"paraph")
WAIT_SECONDS = 2  # for the lock, before looking at who holds it
STALLED_SECONDS = 10
ABANDONED_SECONDS = 25  # when the server itself ends a silent writer, whom another role may not
# A server that has vanished is given up after half a minute, where the system would wait for hours.
DEFAULTS = {
    "connect_timeout": 10,
    "client_encoding": "utf8",
    "keepalives_idle": 15,
    "keepalives_interval": 5,
    "keepalives_count": 3,
    "tcp_user_timeout": 30_000,
}
_SCHEME = re.compile(r"^postgres(ql)?(\+\w+)?://")
_PASSWORD = re.compile(r"(?<=^postgresql://)([^:/@]*:)([^@]*)(?=@)")
_PREPARE = re.compile(r"(?<=[?&\s])prepare_threshold=(\w*)&?")
# One statement, since several cannot be prepared. Each setting lasts for the transaction, as a pooler needs.
_LOCK = text(
    f"""
    SELECT set_config('synchronous_commit', 'on', true),
           set_config('idle_in_transaction_session_timeout', :abandoned, true),
           set_config('lock_timeout', :wait, true),
           pg_advisory_xact_lock({WRITER_LOCK}),
           set_config('lock_timeout', :abandoned, true)
    """
)
_END_STALLED_WRITER = text(
    """
    SELECT pg_terminate_backend(pid) FROM pg_locks JOIN pg_stat_activity USING (pid)
    WHERE locktype = 'advisory' AND granted AND objsubid = 1 AND (classid::bigint << 32 | objid::bigint) = :lock
      AND datname = current_database() AND usename = session_user
      AND wait_event_type = 'Client' AND state_change < clock_timestamp() - make_interval(secs => :seconds)
    """
)


class Postgresql:
    begin_reading = "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ"

    def __init__(self, url: str) -> None:
        settings = _settings(url)
        self.url, self.name = url, _name(settings)
        self.engine = create_engine(
            "postgresql+psycopg://",
            connect_args=DEFAULTS | settings,
            isolation_level="READ COMMITTED",
            pool_size=8,
            pool_pre_ping=True,
            hide_parameters=True,
        )

    def try_to_write(self, connection: Connection) -> bool:
        """A writer whose client has fallen silent is ended, and its transaction rolled back."""
        try:
            connection.execute(_LOCK, {"wait": f"{WAIT_SECONDS}s", "abandoned": f"{ABANDONED_SECONDS}s"})
        except DBAPIError as error:
            if not isinstance(error.orig, psycopg.errors.LockNotAvailable):
                raise
            connection.rollback()
            connection.execute(_END_STALLED_WRITER, {"lock": WRITER_LOCK, "seconds": STALLED_SECONDS})
            connection.rollback()
            return False
        return True

    def while_writing(self) -> AbstractContextManager[None]:
        return nullcontext()


def _settings(url: str) -> dict[str, Any]:
    """libpq reads the address, so whatever `psql` takes will do. `prepare_threshold` is psycopg's own."""
    url = _SCHEME.sub("postgresql://", url)
    url = _PASSWORD.sub(lambda found: found[1] + quote(unquote(found[2]), safe=""), url)
    threshold = _PREPARE.search(url)
    try:
        settings: dict[str, Any] = conninfo_to_dict(_PREPARE.sub("", url).rstrip("?&") if threshold else url)
        if threshold:
            settings["prepare_threshold"] = None if threshold[1].lower() in ("none", "") else int(threshold[1])
        if "@" in settings.get("host", "")[1:]:  # the rest of a password
            raise ValueError
    except (psycopg.ProgrammingError, ValueError):
        raise ParaphError(  # libpq's own message may quote the password
            "The registry's address is not one that PostgreSQL takes. Check its parameters, and write an @ in a "
            "password as %40: postgresql://user@host/database?sslmode=require"
        ) from None
    return settings


def _name(settings: dict[str, Any]) -> str:
    """The address without its password."""
    hosts, ports = settings.get("host", "").split(","), settings.get("port", "").split(",")
    places = (
        quote(host, safe=":") + (f":{port}" if port else "")
        for host, port in zip(hosts, ports * len(hosts), strict=False)
    )
    user = f"{settings['user']}@" if "user" in settings else ""
    return f"postgresql://{user}{','.join(places)}/{settings.get('dbname', '')}"
