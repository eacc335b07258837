"""A registry in a PostgreSQL database."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from typing import Any

from sqlalchemy import URL, ColumnElement, Connection, create_engine, func, select

from paraph.errors import RegistryError
from paraph.registry.database import PATIENCE_SECONDS, Database

_MIGRATION_LOCK = int.from_bytes(b"paraph")

#: SQLSTATE prefixes: no connection, a deadlock, too many clients, a lock timed out, a restart.
_PASSING = ("08", "40", "53300", "55P03", "57P")


class PostgreSQL(Database):
    def __init__(self, url: URL) -> None:
        if not find_spec("psycopg"):
            raise RegistryError("PostgreSQL needs an extra: pip install 'paraph[postgres]'.")
        engine = create_engine(
            url.set(drivername="postgresql+psycopg", query={"connect_timeout": "10", **url.query}),
            isolation_level="READ COMMITTED",
            pool_pre_ping=True,
            pool_use_lifo=True,
            pool_timeout=PATIENCE_SECONDS,
            hide_parameters=True,
        )
        # The query may hold a password too.
        name = url.set(query={}).render_as_string(hide_password=True)
        super().__init__(engine, url.render_as_string(hide_password=False), name)

    @contextmanager
    def snapshot(self) -> Iterator[Connection]:
        with self.read() as connection:
            yield connection.execution_options(isolation_level="REPEATABLE READ")

    @contextmanager
    def write(self) -> Iterator[Connection]:
        with self.read() as connection:
            yield connection
            connection.commit()

    def holds(self, column: ColumnElement[bytes], part: bytes) -> ColumnElement[bool]:
        return func.pg_catalog.position(column, part) > 0

    def scrub(self, *, wait: bool) -> bool:
        return True  # the server's files are out of a client's reach

    @contextmanager
    def _migrating(self) -> Iterator[Connection]:
        with self.write() as connection:
            connection.execute(select(func.pg_advisory_xact_lock(_MIGRATION_LOCK)))
            yield connection

    def _may_pass(self, error: Any) -> bool:
        if error.sqlstate is None:  # the server never answered
            return type(error).__name__ in ("OperationalError", "ConnectionTimeout")
        return bool(error.sqlstate.startswith(_PASSING))
