"""From the sources that a caller offers as references to an enrolment, or a refusal by name."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from paraph.errors import BadInput, NoSignature
from paraph.intake import Intake, gather
from paraph.reading import Source
from paraph.signatures import Place, Signature
from paraph.verification.enrolment import Enrolment
from paraph.verification.reference import HELD, Reference
from paraph.verification.result import Decision
from paraph.verification.verifier import Verifier

Sources = Source | Intake | Iterable[Source | Intake]

#: As many signatures as a deed and its witnesses bring; a specimen sheet has more.
_FEW = 4


class Origin(NamedTuple):
    """Where an offered reference came from."""

    #: Which of the call's sources.
    source: int
    name: str
    place: Place | None


def listed(sources: Sources) -> list[Source | Intake]:
    """A list of sources, from several or from one alone."""
    single = isinstance(sources, str | bytes | bytearray | memoryview) or any(
        hasattr(sources, mark) for mark in ("read", "shape")
    )
    several: Any = [sources] if single or not isinstance(sources, Iterable) else sources
    return list(several)


def gathered(
    sources: Sequence[Source | Intake], page: int | None = None, box: Sequence[int] | None = None
) -> tuple[list[Signature], list[Origin]]:
    """Every signature of every source, and where each came from."""
    signatures, origins = [], []
    for index, source in enumerate(sources):
        intake = gather(source, page=page, box=box)
        for signature in intake.signatures:
            signatures.append(signature)
            origins.append(Origin(index, intake.name, getattr(signature, "place", None)))
    return signatures, origins


def enrol_offers(
    verifier: Verifier,
    offered: Sequence[Reference],
    origins: Sequence[Origin],
    kept: Sequence[Reference] = (),
) -> Enrolment:
    try:
        vetted = verifier.enrol(offered, kept)
    except NoSignature:
        _name_the_unsigned(verifier, offered, origins)
        raise
    if not kept:
        by_id = {each.id: origin for each, origin in zip(offered, origins, strict=True)}
        _refuse_mixed_pages(verifier, vetted.added, by_id)
    return vetted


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
    outvoted = 2 * sum(each.is_in_use for each in genuine) <= len(genuine)
    for reference in genuine:
        source, name, _ = origins[reference.id]
        places = [each.place for each in origins.values() if each.source == source and each.place]
        others = [each for each in genuine if each is not reference]
        if len(places) < 2 or not others:
            continue
        if reference.status == HELD:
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
    result = verifier.check(verifier.template(others), reference.signature)
    return result.decision is Decision.REJECT
