"""The audit trail, which also remembers what has been done once."""

from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, bindparam, select

from paraph.errors import Conflict, NotFound
from paraph.registry.records import Event, Once
from paraph.registry.tables import AnyRow, events, names
from paraph.registry.values import as_id, lookup, new_id, now, row_count

_INSERT = events.insert()
_BY_KEY = select(events).where(events.c.once == bindparam("once"))
# Every row is written with every column, so that one compiled statement serves them all.
_EMPTY = {column.name: None for column in events.c if not column.primary_key}


@dataclass(frozen=True)
class Act:
    """Who makes a change, and under what name it must not be made twice."""

    actor: str | None
    once: Once | None = None
    batch: str | None = None
    row: int | None = None

    def earlier(self, connection: Connection, action: str) -> AnyRow | None:
        """The audit row of this very act, if it has been done before."""
        if self.once is None:
            return None
        event = connection.execute(_BY_KEY, {"once": lookup(self.once.key)}).first()
        if event and (event.action, event.request) != (action, lookup(*self.once)):
            raise Conflict("This idempotency key has been used for another request.")
        return event

    def record(
        self, connection: Connection, action: str, detail: dict[str, Any], **columns: Any
    ) -> tuple[str, int]:
        """Append a row, and return its id and its place in the trail."""
        row: dict[str, Any] = {
            **_EMPTY,
            "id": new_id(),
            "time": now(),
            "action": action,
            "actor": self.actor,
            "batch": self.batch,
            "batch_row": self.row,
            "detail": detail,
            **columns,
        }
        if self.once:
            # Hashed with the key, which is not stored, the request cannot be guessed from this.
            row |= {"once": lookup(self.once.key), "request": lookup(*self.once)}
        if row["reference"]:
            row["lookup"] = lookup(row["reference"])
        key: Any = connection.execute(_INSERT, row).inserted_primary_key
        return row["id"], key[0]


def place_of(connection: Connection, event_id: str) -> int:
    """Where an event stands in the trail, to page from."""
    seq: int | None = connection.scalar(select(events.c.seq).where(events.c.id == as_id(event_id)))
    if seq is None:
        raise NotFound(f"Nothing in the audit trail has the id {event_id!r}.")
    return seq


def history(
    connection: Connection,
    token: str | None,
    batch: str | None,
    before: str | None,
    limit: int | None,
) -> list[Event]:
    query = select(events, names.c.name).outerjoin(names, names.c.token == events.c.person)
    if token is not None:
        query = query.where(events.c.person == token)
    if batch is not None:
        query = query.where(events.c.batch == as_id(batch))
    if before is not None:
        query = query.where(events.c.seq < place_of(connection, before))
    rows = connection.execute(query.order_by(events.c.seq.desc()).limit(row_count(limit, "limit")))
    return [
        Event(
            id=row.id,
            time=row.time,
            action=row.action,
            actor=row.actor,
            person=row.name,
            token=row.person,
            reference=row.reference,
            input=row.input,
            decision=row.decision,
            about=row.about,
            note=row.note,
            batch=row.batch,
            row=row.batch_row,
            detail=row.detail,
        )
        for row in rows
    ]
