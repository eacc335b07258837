"""A registry in one SQLite file."""

import os
import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any

from sqlalchemy import ColumnElement, Connection, Engine, QueuePool, create_engine, exc, func

from paraph.errors import RegistryError
from paraph.registry import schema
from paraph.registry.columns import PAGE_SIZE
from paraph.registry.database import PATIENCE_SECONDS, Database
from paraph.registry.errors import Unavailable

_PRAGMAS = f"""
    PRAGMA page_size = {PAGE_SIZE};
    PRAGMA synchronous = FULL;
    PRAGMA secure_delete = ON;
    PRAGMA temp_store = MEMORY;
    PRAGMA journal_size_limit = {64 * 2**20};
"""
_PAUSE_SECONDS = 0.02


class SQLite(Database):
    def __init__(self, path: Path) -> None:
        # SQLite keeps its side files beside the target of a link.
        self._path = Path(os.path.realpath(path))
        super().__init__(_engine(self._path, "rw"), str(self._path), str(path))
        # Threads queue here, which is fairer and quicker than polling for SQLite's own lock.
        self._writing = threading.Lock()

    def prepare(self, *, create: bool) -> None:
        # Only SQLite may open an existing file: closing it would drop this process's locks.
        try:
            if self._path.is_dir():
                raise RegistryError(f"{self.name} is a folder, not a Paraph registry.")
            if not self._path.exists():
                if not create:
                    raise self._missing()
                with suppress(FileExistsError):
                    self._path.touch(0o600, exist_ok=False)
            if self._path.stat().st_size == 1:  # SQLite would take it for empty, and overwrite it
                raise self._foreign()
            if Path(f"{self._path}-wal").exists():
                self._vet_without_writing()
            super().prepare(create=create)
        except OSError as error:
            raise RegistryError(f"Cannot open {self.name}: {error.strerror}.") from error

    def _vet_without_writing(self) -> None:
        """A connection that may write would fold a stranger's log into their file as it closes."""
        engine = _engine(self._path, "ro")
        try:
            with engine.connect() as connection:
                schema.stored_format(connection, self.name)
        except exc.DBAPIError as error:
            raise self._explain(error) from error
        finally:
            engine.dispose()

    @contextmanager
    def snapshot(self) -> Iterator[Connection]:
        with self.read() as connection:
            connection.exec_driver_sql("BEGIN")
            yield connection

    @contextmanager
    def write(self) -> Iterator[Connection]:
        if not self._writing.acquire(timeout=PATIENCE_SECONDS):
            raise Unavailable(f"The registry {self.name} is busy with another change.")
        try:
            with self.read() as connection:
                connection.exec_driver_sql("BEGIN IMMEDIATE")
                yield connection
                connection.commit()
        finally:
            self._writing.release()

    def holds(self, column: ColumnElement[bytes], part: bytes) -> ColumnElement[bool]:
        return func.instr(column, part) > 0

    def scrub(self, *, wait: bool) -> bool:
        # A checkpoint keeps writers out while it waits for readers, so it waits in short turns.
        with self.read() as connection:
            connection.exec_driver_sql("PRAGMA busy_timeout = 100").all()
            try:
                for _ in _attempts(PATIENCE_SECONDS if wait else 0):
                    with self._writing:
                        busy = connection.exec_driver_sql(
                            "PRAGMA wal_checkpoint(TRUNCATE)"
                        ).scalar()
                    if not busy:
                        return True
            finally:
                connection.exec_driver_sql(f"PRAGMA busy_timeout = {PATIENCE_SECONDS}000").all()
        return False

    @contextmanager
    def _migrating(self) -> Iterator[Connection]:
        with self.read() as connection:
            if not schema.stored_format(connection, self.name):
                self._path.chmod(0o600)
        for _ in _attempts(PATIENCE_SECONDS):
            # This pragma does not wait for other processes that create the same registry.
            with suppress(Unavailable), self.read() as connection:
                connection.exec_driver_sql("PRAGMA journal_mode = WAL").all()
                break
        with self.write() as connection:
            yield connection

    def _may_pass(self, error: Any) -> bool:
        return _code(error) in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED)

    def _explain(self, error: exc.DBAPIError | exc.TimeoutError) -> Exception:
        if isinstance(error, exc.DBAPIError) and _code(error.orig) == sqlite3.SQLITE_NOTADB:
            return self._foreign()
        return super()._explain(error)

    def _foreign(self) -> RegistryError:
        return RegistryError(f"{self.name} is not a Paraph registry.")


def _engine(path: Path, mode: str) -> Engine:
    return create_engine(
        "sqlite://",
        creator=partial(_connect, f"{path.as_uri()}?mode={mode}"),
        poolclass=QueuePool,
        pool_size=8,
        max_overflow=-1,
        pool_use_lifo=True,
        hide_parameters=True,
    )


def _connect(uri: str) -> sqlite3.Connection:
    connection = sqlite3.connect(
        uri, PATIENCE_SECONDS, isolation_level=None, check_same_thread=False, uri=True
    )
    try:
        connection.executescript(_PRAGMAS)
    except sqlite3.Error:
        connection.close()
        raise
    return connection


def _code(error: Any) -> int:
    return int(getattr(error, "sqlite_errorcode", 0)) & 0xFF


def _attempts(seconds: float) -> Iterator[None]:
    """Yield at once, and again after each short pause until the time is up."""
    deadline = time.monotonic() + seconds
    yield
    while time.monotonic() < deadline:
        time.sleep(_PAUSE_SECONDS)
        yield
