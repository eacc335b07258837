"""From a path or a URL to a database that is ready for use."""

import os
import re
from pathlib import Path

from sqlalchemy import exc, make_url

from paraph.errors import RegistryError
from paraph.registry.database import Database
from paraph.registry.postgres import PostgreSQL
from paraph.registry.sqlite import SQLite


def open_database(location: str | os.PathLike[str], *, create: bool) -> Database:
    database = _choose(os.fspath(location))
    try:
        database.prepare(create=create)
    except BaseException:
        database.close()
        raise
    return database


def _choose(location: str) -> Database:
    if re.match(r"[\w+]{2,}://", location):
        try:
            url = make_url(location)
        except (exc.ArgumentError, ValueError):
            raise RegistryError("The registry's URL cannot be read.") from None
        backend = url.get_backend_name()
        if backend in ("postgresql", "postgres"):
            return PostgreSQL(url)
        if backend != "sqlite":
            raise RegistryError(f"A registry lives in SQLite or PostgreSQL, not in {backend}.")
        location = url.database or ""
    if location in ("", ":memory:") or "\0" in location:
        raise RegistryError("A registry needs a file's path or a database URL.")
    return SQLite(Path(location).expanduser())
