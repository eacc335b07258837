"""Column types that let personal data be erased without a trace.

SQLite's `secure_delete` zeroes a row where it stands, but copies left behind when rows moved
between pages survive it. Only a rewrite of the whole file removes those, so personal data is stored
where it never moves:

- A `Sealed` value starts with a page of zeros. That pushes its content into overflow pages, which
  stay in place and are zeroed when the row is deleted.
- Short values stand in tables whose rows are never deleted and never change size. `overwrite`
  erases them in place.
"""

import re
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from typing import Any

from sqlalchemy import (
    BigInteger,
    Column,
    ColumnElement,
    Connection,
    Dialect,
    LargeBinary,
    TypeDecorator,
    bindparam,
    select,
    type_coerce,
)

PAGE_SIZE = 4096

#: Takes the place of each erased byte. It never occurs in UTF-8.
FILLER = b"\xff"

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MICROSECOND = timedelta(microseconds=1)


class Sealed(TypeDecorator[bytes]):
    """A large personal value, which is erased by deleting its row."""

    impl = LargeBinary
    cache_ok = True

    def process_bind_param(self, value: bytes | None, dialect: Dialect) -> bytes | None:
        return None if value is None else bytes(_padding(dialect)) + value

    def process_result_value(self, value: bytes | None, dialect: Dialect) -> bytes | None:
        return None if value is None else value[_padding(dialect) :]


def _padding(dialect: Dialect) -> int:
    return PAGE_SIZE if dialect.name == "sqlite" else 0


class Words(TypeDecorator[str]):
    """Any Unicode text, NUL included. Once wholly erased it reads as None."""

    impl = LargeBinary
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> bytes | None:
        return None if value is None else value.encode()

    def process_result_value(self, value: bytes | None, dialect: Dialect) -> str | None:
        if value is None or not value.strip(FILLER):
            return None
        return (re.sub(FILLER + b"+", b"[erased]", value) if FILLER in value else value).decode()


class Moment(TypeDecorator[datetime]):
    """A time, as microseconds since 1970 in UTC."""

    impl = BigInteger
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> int | None:
        return None if value is None else (value - _EPOCH) // _MICROSECOND

    def process_result_value(self, value: int | None, dialect: Dialect) -> datetime | None:
        return None if value is None else _EPOCH + value * _MICROSECOND


def stored_bytes(column: Column[Any]) -> ColumnElement[bytes]:
    return type_coerce(column, LargeBinary)


def overwrite(
    connection: Connection,
    column: Column[Any],
    where: ColumnElement[bool],
    change: Callable[[bytes], bytes] = lambda old: FILLER * len(old),
) -> None:
    """Replace stored values by others of the same length, by default all filler."""
    table = column.table
    rows = connection.execute(
        select(table.c.seq, stored_bytes(column)).where(where, column.is_not(None))
    )
    if changed := [{"at": at, "new": new} for at, old in rows if (new := change(old)) != old]:
        update = table.update().where(table.c.seq == bindparam("at"))
        connection.execute(update.values({column: bindparam("new", type_=LargeBinary)}), changed)
