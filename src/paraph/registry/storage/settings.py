"""Settings that bind every process that opens the registry."""

from typing import Any

from sqlalchemy import Connection, bindparam, delete, insert, select

from paraph.registry.storage.schema import settings

_VALUE = select(settings.c.value).where(settings.c.name == bindparam("name"))


def read_setting(connection: Connection, name: str, default: Any = None) -> Any:
    value = connection.scalar(_VALUE, {"name": name})
    return default if value is None else value


def write_setting(connection: Connection, name: str, value: Any) -> None:
    """`value` is anything that JSON holds."""
    connection.execute(delete(settings).where(settings.c.name == name))
    connection.execute(insert(settings), {"name": name, "value": value})
