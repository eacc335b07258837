"""Adding, confirming and removing references.

An enrolment is drafted outside any transaction, in any process. Storing it checks that the person
and the model are still as they were, and drafts it again if not.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import Any, NamedTuple

from sqlalchemy import Connection

from paraph.errors import BadInput, Conflict, NoSignature, TooLarge
from paraph.intake import gather
from paraph.registry import people
from paraph.registry.audit import Act
from paraph.registry.people import Packed, Specimen
from paraph.registry.records import Enrolment, Offered
from paraph.registry.tables import AnyRow, specimens
from paraph.registry.values import as_id, new_id, now, signing_date
from paraph.signatures import Place
from paraph.verification import MAX_REFERENCES, Reference, Verifier
from paraph.verification.comparison import Sources, listed

#: As many signatures as a deed and its witnesses bring; a specimen sheet has more.
_FEW = 4

Dates = date | Sequence[date | None] | None


class Origin(NamedTuple):
    """Where an offered reference came from."""

    #: Which of the call's sources.
    source: int
    name: str
    place: Place | None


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
    references, origins = [], []
    for index, (source, day) in enumerate(zip(genuine + forged, dates, strict=True)):
        intake = gather(source, page=page, box=box)
        for signature in intake.signatures:
            references.append(Reference(signature, forgery=index >= len(genuine), signed=day))
            origins.append(Origin(index, intake.name, getattr(signature, "place", None)))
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
    try:
        vetted = verifier.enrol(offered, kept)
    except NoSignature:
        _name_the_unsigned(verifier, offered, origins)
        raise
    status = {each.id: each.status for each in vetted.added}
    stored = [
        Specimen.of(each)._replace(status=status.get(each.id, "duplicate")) for each in offered
    ]
    if not kept:
        by_id = {each.id: origin for each, origin in zip(offered, origins, strict=True)}
        _refuse_mixed_pages(verifier, vetted.added, by_id)
    total = sum(map(_in_use, [*kept, *vetted.added]))
    return Draft(person, revision, tuple(stored), tuple(origins), Packed.of(vetted.template), total)


def _in_use(reference: Reference) -> bool:
    return not reference.forgery and reference.status != "held"


def _name_the_unsigned(
    verifier: Verifier, offered: Sequence[Reference], origins: Sequence[Origin]
) -> None:
    for reference, origin in zip(offered, origins, strict=True):
        try:
            verifier.probe(reference.signature)
        except NoSignature as error:
            name = origin.name or f"Signature {origin.source + 1}"
            raise NoSignature(f"{name}: {error}") from error


def _refuse_mixed_pages(
    verifier: Verifier, added: Sequence[Reference], origins: Mapping[str, Origin]
) -> None:
    """With nothing else to go by, a page signed by two hands does not say which is the person's."""
    genuine = [each for each in added if not each.forgery]
    outvoted = 2 * sum(map(_in_use, genuine)) <= len(genuine)
    for reference in genuine:
        source, name, _ = origins[reference.id]
        places = [each.place for each in origins.values() if each.source == source and each.place]
        others = [each for each in genuine if each is not reference]
        if len(places) < 2 or not others:
            continue
        if reference.status == "held":
            mixed = outvoted
        else:  # so few cannot show that one is plainly a stranger's, so a reject is enough
            mixed = len(genuine) <= _FEW and _rejected(verifier, reference, others)
        if mixed:
            boxes = "; ".join(f"page {at.page}, box {','.join(map(str, at.box))}" for at in places)
            raise BadInput(
                f"{name or 'The document'} holds signatures by different hands ({boxes}): "
                "give the box of the one to enrol."
            )


def _rejected(verifier: Verifier, reference: Reference, others: Sequence[Reference]) -> bool:
    return verifier.check(verifier.template(others), reference.signature).decision == "reject"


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
