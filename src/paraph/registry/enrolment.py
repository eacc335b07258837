"""Adding, confirming and removing references.

An enrolment is drafted outside any transaction, in any process. Storing it checks that the person
and the model are still as they were, and drafts it again if not.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import Any

from sqlalchemy import Connection

from paraph.errors import BadInput, Conflict, TooLarge
from paraph.registry import people
from paraph.registry.audit import Act
from paraph.registry.people import Packed, Specimen
from paraph.registry.records import Enrolment, Offered
from paraph.registry.tables import AnyRow, specimens
from paraph.registry.values import as_id, new_id, now, signing_date
from paraph.verification import MAX_REFERENCES, Reference, Verifier
from paraph.verification.offers import Origin, Sources, enrol_offers, gathered, listed

Dates = date | Sequence[date | None] | None


@dataclass(frozen=True)
class Draft:
    """An enrolment that has been computed but not stored. It can pass between processes."""

    person: str
    #: The revision of the person that it builds on; None for a newcomer.
    basis: str | None
    #: A duplicate has the status "duplicate".
    offered: tuple[Specimen, ...]
    origins: tuple[Origin, ...]
    packed: Packed
    total: int

    @property
    def adds(self) -> bool:
        """Whether it holds anything but duplicates."""
        return any(each.status != "duplicate" for each in self.offered)


def read_offers(
    sources: Sources, forgeries: Sources, signed: Dates, page: int | None, box: Sequence[int] | None
) -> tuple[list[Reference], list[Origin]]:
    genuine, forged = listed(sources), listed(forgeries)
    if not genuine and not forged:
        raise BadInput("There is nothing to enrol: give at least one signature.")
    if len(genuine) + len(forged) > MAX_REFERENCES:  # before any of them is read
        raise TooLarge(f"One person may hold at most {MAX_REFERENCES} references.")
    one_each = isinstance(signed, Sequence) and not isinstance(signed, str)
    dates: list[Any] = list(signed) if one_each else [signed] * len(genuine)  # type: ignore[arg-type]
    if len(dates) != len(genuine):
        raise BadInput(f"There are {len(dates)} signing dates for {len(genuine)} sources.")
    dates = [signing_date(day) for day in dates] + [None] * len(forged)
    signatures, origins = gathered(genuine + forged, page, box)
    references = [
        Reference(signature, forgery=at >= len(genuine), signed=dates[at])
        for signature, (at, _, _) in zip(signatures, origins, strict=True)
    ]
    return references, origins


def load_basis(connection: Connection, person: str) -> tuple[str | None, list[Reference]]:
    """The person's revision and references. In this order, a change in between shows later."""
    row = people.find(connection, person)
    return (row.revision, people.references(connection, row.token)) if row else (None, [])


def draft(
    verifier: Verifier,
    person: str,
    basis: tuple[str | None, list[Reference]],
    offered: Sequence[Reference],
    origins: Sequence[Origin],
) -> Draft:
    revision, kept = basis
    if all(each.forgery for each in [*kept, *offered]):
        raise BadInput(f"{person!r} has no genuine reference: forgeries alone cannot be enrolled.")
    vetted = enrol_offers(verifier, offered, origins, kept)
    status = {each.id: each.status for each in vetted.added}
    stored = [
        Specimen.of(each)._replace(status=status.get(each.id, "duplicate")) for each in offered
    ]
    total = sum(each.is_in_use for each in [*kept, *vetted.added])
    return Draft(person, revision, tuple(stored), tuple(origins), Packed.of(vetted.template), total)


def store(
    connection: Connection, verifier: Verifier, drafted: Draft, act: Act, about: str | None = None
) -> Enrolment:
    """Store a draft, inside `Database.change`. Nothing is written before a `ParaphError`."""
    if event := act.earlier(connection, "enroll"):
        return _enrolment(drafted, event.id, event.detail)
    row = people.find(connection, drafted.person)
    if drafted.basis != (row and row.revision) or drafted.packed.model != verifier.model.id:
        offered = [people.unpacked(each._replace(status="active")) for each in drafted.offered]
        basis = load_basis(connection, drafted.person)
        drafted = draft(verifier, drafted.person, basis, offered, drafted.origins)
    token = row.token if row else new_id()
    if added := [each for each in drafted.offered if each.status != "duplicate"]:
        if row:
            people.update(connection, token, drafted.packed)
        else:
            people.create(connection, drafted.person, token, now(), drafted.packed)
        people.add_references(connection, token, added)
    references = [
        {"id": each.id if each in added else None, "status": each.status, "forgery": each.forgery}
        for each in drafted.offered
    ]
    # File names stay out of the trail: they often hold the person's.
    detail = {"references": references, "total": drafted.total, "model": drafted.packed.model}
    event_id, _ = act.record(connection, "enroll", detail, person=token, about=about)
    return _enrolment(drafted, event_id, detail)


def _enrolment(drafted: Draft, event_id: str, detail: dict[str, Any]) -> Enrolment:
    offered = tuple(
        Offered(name=origin.name, place=origin.place, **stored)
        for origin, stored in zip(drafted.origins, detail["references"], strict=False)
    )
    return Enrolment(drafted.person, offered, detail["total"], event_id)


def remove(
    connection: Connection, verifier: Verifier, person: str, reference_id: str, act: Act
) -> None:
    if act.earlier(connection, "remove_reference"):
        return
    row, _, others = _split(connection, person, reference_id)
    if all(each.forgery for each in others):
        raise Conflict(
            f"This is the last genuine reference of {person!r}: add another, or erase the person."
        )
    people.update(connection, row.token, Packed.of(verifier.template(others)))
    connection.execute(specimens.delete().where(_one(row, reference_id)))
    act.record(connection, "remove_reference", {"reference": reference_id}, person=row.token)


def confirm(
    connection: Connection, verifier: Verifier, person: str, reference_id: str, act: Act
) -> None:
    if act.earlier(connection, "confirm_reference"):
        return
    row, held, others = _split(connection, person, reference_id)
    if held.status != "held":
        raise Conflict(f"Reference {reference_id} is not held: it is in use already.")
    template = verifier.template([*others, replace(held, status="confirmed")])
    people.update(connection, row.token, Packed.of(template))
    connection.execute(specimens.update().where(_one(row, reference_id)), {"status": "confirmed"})
    act.record(connection, "confirm_reference", {"reference": reference_id}, person=row.token)


def _split(
    connection: Connection, person: str, reference_id: str
) -> tuple[AnyRow, Reference, list[Reference]]:
    row = people.require(connection, person)
    references = people.references(connection, row.token)
    chosen = people.reference(connection, person, reference_id)
    return row, chosen, [each for each in references if each.id != chosen.id]


def _one(row: AnyRow, reference_id: str) -> Any:
    return (specimens.c.person == row.token) & (specimens.c.id == as_id(reference_id))
