"""Alembic's steps from each released format to the next. A released step never changes."""

import threading
from pathlib import Path

from alembic import command
from alembic.config import Config
from sqlalchemy import Connection

_ALEMBIC = threading.Lock()  # it keeps the running migration in module globals


def upgrade(connection: Connection) -> None:
    """Bring the database to the newest format, inside the caller's transaction."""
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(Path(__file__).parent).replace("%", "%%"))
    with _ALEMBIC:
        command.upgrade(config, "head")
