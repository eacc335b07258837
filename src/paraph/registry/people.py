"""Finding, loading and saving people and their references."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from datetime import date, datetime
from itertools import islice
from typing import Any, NamedTuple, Self, TypeVar

from sqlalchemy import Connection, bindparam, func, select

from paraph.errors import NotFound
from paraph.registry.columns import overwrite
from paraph.registry.models import CUSTOM_ID
from paraph.registry.records import Person, ReferenceInfo
from paraph.registry.tables import AnyRow, events, names, people, specimens, summaries
from paraph.registry.values import as_id, lookup, new_id, now, row_count
from paraph.signatures import TYPES
from paraph.verification import Reference, Template

T = TypeVar("T")

_NAMED = names.join(people, people.c.token == names.c.token)
_BRIEF = select(people.c.token, people.c.revision, people.c.model, names.c.name, names.c.enrolled)
_FIND = _BRIEF.select_from(_NAMED).where(names.c.lookup == bindparam("lookup"))
_LOAD = _FIND.add_columns(people.c.template, CUSTOM_ID)
_AMONG = people.c.token.in_(bindparam("tokens", expanding=True))
_LOCK = select(people.c.token).where(people.c.token == bindparam("token")).with_for_update()
_REFERENCES = (
    select(specimens).where(specimens.c.person == bindparam("token")).order_by(specimens.c.seq)
)


class Packed(NamedTuple):
    """A template in its stored form."""

    model: str
    #: None if the model cannot describe this person's references.
    template: bytes | None = None
    #: The space, width and bytes of each array of summaries.
    summaries: tuple[tuple[str, int, bytes], ...] = ()

    @classmethod
    def of(cls, template: Template) -> Self:
        rows = tuple(
            (space, vectors.shape[1], vectors.astype("<f4").tobytes())
            for space, vectors in template.summaries.items()
        )
        return cls(template.model, template.to_bytes(), rows)


class Specimen(NamedTuple):
    """A reference in its stored form."""

    id: str
    kind: str
    forgery: bool
    status: str
    signed: date | None
    data: bytes

    @classmethod
    def of(cls, reference: Reference) -> Self:
        kind, data = reference.signature.kind, reference.signature.to_bytes()
        return cls(reference.id, kind, reference.forgery, reference.status, reference.signed, data)


def unpacked(stored: Specimen | AnyRow) -> Reference:
    signature = TYPES[stored.kind].from_bytes(stored.data)
    return Reference(
        signature, forgery=stored.forgery, signed=stored.signed, status=stored.status, id=stored.id
    )


def unknown(person: str) -> NotFound:
    return NotFound(f"Nobody is enrolled as {person!r}.")


def find(connection: Connection, person: str) -> AnyRow | None:
    """The person's token, revision, model, name and time of enrolment."""
    return connection.execute(_FIND, {"lookup": lookup(person)}).first()


def require(connection: Connection, person: str, *, template: bool = False) -> AnyRow:
    """As `find`; with `template`, also that and the custom model's id."""
    row = connection.execute(_LOAD if template else _FIND, {"lookup": lookup(person)}).first()
    if row is None:
        raise unknown(person)
    return row


def require_all(connection: Connection, persons: Collection[str]) -> list[AnyRow]:
    query = _BRIEF.select_from(_NAMED)
    rows = [
        row
        for chunk in _chunks(persons)
        for row in connection.execute(query.where(names.c.lookup.in_(map(lookup, chunk))))
    ]
    if missing := set(persons) - {row.name for row in rows}:
        raise unknown(min(missing))
    return rows


def with_templates(connection: Connection, tokens: Sequence[str]) -> Sequence[AnyRow]:
    query = _BRIEF.add_columns(people.c.template).select_from(_NAMED).where(_AMONG)
    return connection.execute(query, {"tokens": tokens}).all()


def outdated(connection: Connection, model: str, limit: int) -> Sequence[AnyRow]:
    return connection.execute(_BRIEF.select_from(_NAMED).where(_other(model)).limit(limit)).all()


def count_outdated(connection: Connection, model: str) -> int:
    return connection.scalar(select(func.count()).where(_other(model))) or 0


def _other(model: str) -> Any:
    return (people.c.model < model) | (people.c.model > model)  # unlike !=, this uses the index


def lock(connection: Connection, tokens: Iterable[str]) -> set[str]:
    """Keep others from erasing or checking these people, and return those who are still there."""
    # Everyone locks in one order, so nobody deadlocks.
    return {each for each in sorted(set(tokens)) if connection.scalar(_LOCK, {"token": each})}


def names_of(connection: Connection, tokens: Iterable[str]) -> dict[str, str | None]:
    query = select(names.c.token, names.c.name)
    return {
        token: name
        for chunk in _chunks(set(tokens))
        for token, name in connection.execute(query.where(names.c.token.in_(chunk)))
    }


def _chunks(values: Iterable[T]) -> Iterator[list[T]]:
    """Few enough values at a time for one statement."""
    rest = iter(values)
    while chunk := list(islice(rest, 1000)):
        yield chunk


def stored_references(connection: Connection, token: str) -> Sequence[AnyRow]:
    return connection.execute(_REFERENCES, {"token": token}).all()


def references(connection: Connection, token: str) -> list[Reference]:
    return [unpacked(row) for row in stored_references(connection, token)]


def reference(connection: Connection, person: str, reference_id: str) -> Reference:
    query = _REFERENCES.where(specimens.c.id == as_id(reference_id))
    row = connection.execute(query, {"token": require(connection, person).token}).first()
    if row is None:
        raise NotFound(f"{person!r} has no reference with the id {reference_id!r}.")
    return unpacked(row)


def listing(
    connection: Connection, containing: str | None, offset: int, limit: int | None
) -> list[str]:
    start, length = row_count(offset, "offset") or 0, row_count(limit, "limit")
    query = select(names.c.name).where(names.c.live).order_by(names.c.name)
    if containing is None:
        return list(connection.scalars(query.offset(start).limit(length)))
    part = containing.casefold()
    return [name for name in connection.scalars(query) if part in name.casefold()][start:][:length]


def count(connection: Connection) -> int:
    return connection.scalar(select(func.count()).select_from(people)) or 0


def show(connection: Connection, person: str) -> Person:
    row = require(connection, person)
    listed = specimens.c["id", "kind", "forgery", "status", "signed", "added"]
    stored = connection.execute(_REFERENCES.with_only_columns(*listed), {"token": row.token})
    infos = tuple(ReferenceInfo(*each) for each in stored)
    checked = (events.c.person == row.token) & events.c.action.in_(["verify", "cosign"])
    checks = connection.scalar(select(func.count()).where(checked)) or 0
    return Person(person, row.token, row.enrolled, row.model, infos, checks)


def create(
    connection: Connection, person: str, token: str, enrolled: datetime, packed: Packed
) -> None:
    name = {"lookup": lookup(person), "live": True, "enrolled": enrolled, "name": person}
    connection.execute(names.insert(), {"token": token, **name})
    connection.execute(people.insert(), {"token": token, **_columns(packed)})
    _publish(connection, token, packed)


def update(connection: Connection, token: str, packed: Packed) -> None:
    connection.execute(people.update().where(people.c.token == token), _columns(packed))
    withdraw_summaries(connection, token)
    _publish(connection, token, packed)


def add_references(connection: Connection, token: str, added: Sequence[Specimen]) -> None:
    shared = {"person": token, "added": now()}
    connection.execute(specimens.insert(), [each._asdict() | shared for each in added])


def withdraw_summaries(connection: Connection, token: str) -> None:
    overwrite(connection, summaries.c.vectors, summaries.c.person == token)
    connection.execute(summaries.insert(), {"person": token})


def _columns(packed: Packed) -> dict[str, Any]:
    return {"revision": new_id(), "model": packed.model, "template": packed.template}


def _publish(connection: Connection, token: str, packed: Packed) -> None:
    for space, width, vectors in packed.summaries:
        row = {"model": packed.model, "space": space, "width": width, "vectors": vectors}
        connection.execute(summaries.insert(), {"person": token, **row})
