"""The format version: recognising a registry, and bringing an older or empty one up to date."""

import threading
from pathlib import Path

from sqlalchemy import Connection, Text, column, inspect, select, table

from paraph.errors import RegistryError

#: The newest revision in migrations/versions. Revisions are numbered from 1.
FORMAT = 1
FORMAT_TABLE = "paraph_format"
MIGRATIONS = Path(__file__).parent / "migrations"

_ALEMBIC = threading.Lock()  # it keeps the running migration in module globals


def stored_format(connection: Connection, name: str) -> int:
    """The format of the registry, or 0 for an empty database. Anything else is refused."""
    tables = inspect(connection).get_table_names()
    if not tables:
        return 0
    query = select(column("version_num", Text)).select_from(table(FORMAT_TABLE))
    found = str(connection.scalar(query)) if FORMAT_TABLE in tables else ""
    if not found.isdecimal():
        raise RegistryError(f"{name} is another program's database, not a Paraph registry.")
    if int(found) > FORMAT:
        raise RegistryError(
            f"{name} has registry format {found}, and this version of Paraph reads up to "
            f"format {FORMAT}: upgrade Paraph."
        )
    return int(found)


def migrate(connection: Connection) -> None:
    """Run the missing revisions inside the caller's transaction."""
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    with _ALEMBIC:
        command.upgrade(config, str(FORMAT))
