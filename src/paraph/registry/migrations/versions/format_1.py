"""Format 1: the first tables. Like every released revision, it is never edited."""

from typing import Any

import sqlalchemy as sa
from alembic import op
from sqlalchemy import BigInteger, Boolean, Column, Double, LargeBinary, Text

revision = "1"
down_revision = None


def _seq() -> Column[int]:
    return Column("seq", BigInteger().with_variant(sa.Integer, "sqlite"), primary_key=True)


def _columns(*, nullable: bool = False, **types: Any) -> list[Column[Any]]:
    return [Column(name, type_, nullable=nullable) for name, type_ in types.items()]


def _optional(**types: Any) -> list[Column[Any]]:
    return _columns(nullable=True, **types)


def _index(table: str, *columns: str, unique: bool = False, sparse: bool = False) -> None:
    where = sa.text(f"{columns[0]} IS NOT NULL") if sparse else None
    name = f"ix_{table}_{columns[0]}"
    op.create_index(name, table, columns, unique=unique, sqlite_where=where, postgresql_where=where)


def upgrade() -> None:
    settings = op.create_table(
        "settings", *_columns(spot_share=Double, keep_days=Double), *_optional(unscrubbed=Text)
    )
    op.bulk_insert(settings, [{"spot_share": 0.02, "keep_days": 30}])
    op.create_table("model", Column("id", Text, primary_key=True), *_columns(data=LargeBinary))
    op.create_table(
        "names",
        _seq(),
        *_columns(token=Text, lookup=LargeBinary, live=Boolean, enrolled=BigInteger),
        *_columns(name=LargeBinary),
    )
    op.create_table(
        "people",
        Column("token", Text, primary_key=True),
        *_columns(revision=Text, model=Text),
        *_optional(template=LargeBinary),
    )
    op.create_table(
        "specimens",
        _seq(),
        *_columns(person=Text, id=Text, kind=Text, forgery=Boolean, status=Text),
        *_optional(signed=sa.Date),
        *_columns(added=BigInteger, data=LargeBinary),
    )
    op.create_table(
        "summaries",
        _seq(),
        *_columns(person=Text),
        *_optional(model=Text, space=Text, width=sa.Integer, vectors=LargeBinary),
    )
    op.create_table(
        "fingerprints", _seq(), *_columns(person=Text, seen=LargeBinary, value=LargeBinary)
    )
    op.create_table(
        "events",
        _seq(),
        *_columns(id=Text, time=BigInteger, action=Text),
        *_optional(person=Text, decision=Text, reason=Text, about=Text),
        *_optional(batch=Text, batch_row=BigInteger),
        *_optional(once=LargeBinary, request=LargeBinary, lookup=LargeBinary),
        *_optional(actor=LargeBinary, reference=LargeBinary, note=LargeBinary, input=LargeBinary),
        *_columns(detail=sa.JSON),
    )
    op.create_table("waiting", _seq(), *_optional(batch=Text), *_columns(reason=Text))
    op.create_table(
        "questioned",
        _seq(),
        *_columns(about=Text),
        *_optional(decided=BigInteger, person=Text),
        *_columns(kind=Text, data=LargeBinary),
        *_optional(seen=LargeBinary, fingerprint=LargeBinary),
    )
    op.create_table(
        "batches",
        _seq(),
        *_columns(id=Text, started=BigInteger, model=Text),
        *_optional(name=LargeBinary),
    )
    op.create_table(
        "api_keys",
        Column("name", Text, primary_key=True),
        *_columns(role=Text, hash=LargeBinary, created=BigInteger),
        *_optional(revoked=BigInteger),
    )

    for path in ("names.token", "names.lookup", "events.id", "batches.id", "api_keys.hash"):
        _index(*path.split("."), unique=True)
    for table in ("specimens", "summaries", "fingerprints"):
        _index(table, "person")
    _index("people", "model")
    _index("waiting", "batch")
    _index("waiting", "reason")
    _index("questioned", "about")
    _index("questioned", "decided")
    _index("events", "person", "decision", "time", sparse=True)
    _index("events", "about", sparse=True)
    _index("events", "lookup", sparse=True)
    _index("events", "once", unique=True, sparse=True)
    _index("events", "batch", "batch_row", unique=True, sparse=True)

    if op.get_bind().dialect.name == "postgresql":
        # The planner's statistics would keep samples of personal values past their erasure.
        for table, personal in {
            "names": ["name"],
            "events": ["actor", "reference", "note", "input"],
            "batches": ["name"],
            "specimens": ["data"],
            "summaries": ["vectors"],
            "fingerprints": ["value"],
            "questioned": ["data", "fingerprint"],
        }.items():
            for column in personal:
                op.execute(f"ALTER TABLE {table} ALTER COLUMN {column} SET STATISTICS 0")
