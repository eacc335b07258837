"""Connections and transactions, whichever database holds the registry."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any

from sqlalchemy import ColumnElement, Connection, Engine, exc, select

from paraph.errors import Conflict, RegistryError
from paraph.registry import schema, tables
from paraph.registry.errors import Unavailable

#: How long a call waits for a lock or a connection before it gives up.
PATIENCE_SECONDS = 60

_LOCK = select(tables.settings.c.spot_share).with_for_update()


class Database(ABC):
    """Hands out transactions, and turns the driver's errors into Paraph's."""

    def __init__(self, engine: Engine, location: str, name: str) -> None:
        self.engine = engine
        self.location = location
        self.name = name
        self._closed = False

    @abstractmethod
    def snapshot(self) -> AbstractContextManager[Connection]:
        """A connection whose statements all see one moment."""

    @abstractmethod
    def write(self) -> AbstractContextManager[Connection]:
        """One durable transaction."""

    @abstractmethod
    def holds(self, column: ColumnElement[bytes], part: bytes) -> ColumnElement[bool]:
        """Whether a column of bytes holds these bytes."""

    @abstractmethod
    def scrub(self, *, wait: bool) -> bool:
        """Drop the old copies of erased data that can be reached; False if a reader needs them."""

    @abstractmethod
    def _migrating(self) -> AbstractContextManager[Connection]:
        """A transaction that excludes other migrations, and needs no table."""

    @abstractmethod
    def _may_pass(self, error: Any) -> bool:
        """Whether trying again may get past this error of the driver's."""

    @contextmanager
    def read(self) -> Iterator[Connection]:
        """A connection on which each statement sees all that was committed before it."""
        if self._closed:
            raise RegistryError(f"The registry {self.name} is closed.")
        try:
            with self.engine.connect() as connection:
                yield connection
        except (exc.DBAPIError, exc.TimeoutError) as error:
            raise self._explain(error) from error

    @contextmanager
    def change(self) -> Iterator[Connection]:
        """A transaction that changes people or the model. These run one at a time."""
        with self.write() as connection:
            connection.execute(_LOCK).all()
            yield connection

    def prepare(self, *, create: bool) -> None:
        """Check the format, and create or migrate the tables if need be."""
        with self.snapshot() as connection:
            found = schema.stored_format(connection, self.name)
        if not found and not create:
            raise self._missing()
        if found < schema.FORMAT:
            with self._migrating() as connection:
                schema.migrate(connection)

    def close(self) -> None:
        self._closed = True
        self.engine.dispose()

    def _missing(self) -> RegistryError:
        return RegistryError(f"There is no registry at {self.name}: enrol someone to create one.")

    def _explain(self, error: exc.DBAPIError | exc.TimeoutError) -> Exception:
        if isinstance(error, exc.TimeoutError):
            return Unavailable(f"Every connection to the registry {self.name} is busy.")
        if isinstance(error, exc.IntegrityError):
            return Conflict("The change collides with another one, and was not made.")
        # Later lines may quote the values of a row.
        cause = str(error.orig).partition("\n")[0].rstrip(".")
        passing = error.connection_invalidated or self._may_pass(error.orig)
        kind = Unavailable if passing else RegistryError
        return kind(f"Cannot use the registry {self.name}: {cause}.")
