"""The part of a check that only reads and computes, and so can run in any process."""

import hashlib
import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import NamedTuple

from paraph.errors import BadInput, NoSignature, NotFound, ParaphError, TooLarge
from paraph.intake import Intake, gather, preview
from paraph.reading import Source
from paraph.reading.sources import read_bytes
from paraph.registry.people import unknown
from paraph.registry.templates import Templates
from paraph.registry.values import optional_text, person_id
from paraph.signatures import Signature
from paraph.verification import Decision, Policy, Result

#: Signatories, and signatures, in one joint check. Each of one is compared with each of the other.
MAX_SIGNATORIES = 32


class Part(NamedTuple):
    """A document, or the place in it to look at."""

    source: Source | Intake
    page: int | None
    box: Sequence[int] | None


class Encoded(NamedTuple):
    """A questioned signature in its stored form."""

    kind: str
    data: bytes


def encoded(signature: Signature | Encoded) -> Encoded:
    if isinstance(signature, Encoded):
        return signature
    return Encoded(signature.kind, signature.to_bytes())


@dataclass(frozen=True)
class Assessment:
    """A check that has been computed but not recorded. It can pass between processes."""

    people: tuple[str, ...]
    tokens: tuple[str, ...]
    #: How many must have signed; None for a check of one person.
    required: int | None
    reference: str | None
    policy: Policy
    model: str
    digest: str | None
    #: What a reviewer would be shown.
    signatures: tuple[Signature | Encoded, ...]
    #: results[person][signature]. A check of one person has one result, for the whole input.
    results: tuple[tuple[Result, ...], ...]
    #: The signatures that were found among others on a page, with no box to single them out.
    unplaced: frozenset[int]
    #: Why there was no signature to check.
    fault: NoSignature | None

    def absent_from(self, tokens: set[str]) -> NotFound | None:
        """The error to report if one of its people has been erased since."""
        for person, token in zip(self.people, self.tokens, strict=True):
            if token not in tokens:
                return unknown(person)
        return None

    def ready_to_queue(self) -> "Assessment":
        """Encode here what is likely to be queued, to spare the one process that records."""
        if self.results and all(row[0].decision == Decision.ACCEPT for row in self.results):
            return self
        return replace(self, signatures=tuple(map(encoded, self.signatures)))


def parts_of(
    sources: Sequence[Source | Intake], page: int | None, boxes: Sequence[Sequence[int]]
) -> list[Part]:
    if not len(boxes):
        return [Part(source, page, None) for source in sources]
    if len(sources) != 1:
        raise BadInput("Boxes mark the signatures of one document: give one, or no boxes.")
    # An open file can be read only once.
    source = read_bytes(sources[0]) if hasattr(sources[0], "read") else sources[0]
    return [Part(source, page, box) for box in boxes]


def signatories(people: Sequence[str], required: int | None) -> tuple[list[str], int]:
    persons = [person_id(each) for each in ([people] if isinstance(people, str) else people)]
    if not persons:
        raise BadInput("Name at least one person.")
    _check_count(len(persons), "signatories")
    if len(set(persons)) < len(persons):
        raise BadInput(f"{max(persons, key=persons.count)!r} is named twice as a signatory.")
    if required is not None and required not in range(1, len(persons) + 1):
        raise BadInput(f"From 1 to {len(persons)} signatures can be required, not {required!r}.")
    return persons, int(required or len(persons))


def _check_count(count: int, what: str) -> None:
    if count > MAX_SIGNATORIES:
        raise TooLarge(f"A joint check takes up to {MAX_SIGNATORIES} {what}, not {count:,}.")


def assess(
    templates: Templates,
    persons: Sequence[str],
    required: int | None,
    parts: Sequence[Part],
    reference: str | None,
    policy: Policy,
) -> Assessment:
    if not parts:
        raise BadInput("There is nothing to check: give at least one signature.")
    _check_count(len(parts), "signatures")
    reference = optional_text(reference, "reference")
    verifier, loaded = templates.load(persons)
    verifier.validate(policy)
    digests: list[str] = []
    shown: dict[str, Signature] = {}
    columns: list[list[Result]] = []
    unplaced: set[int] = set()
    fault = None
    for part in parts:
        try:
            intake = gather(part.source, page=part.page, box=part.box)
            digests.append(intake.digest)
            if required is None:
                columns.append([verifier.check(each, intake, policy) for each in loaded.values()])
                shown = {str(index): each for index, each in enumerate(intake.signatures)}
                continue
            _check_count(len(shown) + len(intake.signatures), "signatures")
            for signature in intake.signatures:
                if signature.digest not in shown:
                    alone = replace(intake, signatures=(signature,))
                    column = [verifier.check(each, alone, policy) for each in loaded.values()]
                    if len(intake.signatures) > 1:
                        unplaced.add(len(columns))
                    columns.append(column)
                    shown[signature.digest] = signature
        except NoSignature as error:
            fault = fault or error
    page = None if columns else _unsigned_page(parts[0])
    return Assessment(
        people=tuple(persons),
        tokens=tuple(loaded),
        required=required,
        reference=reference,
        policy=policy,
        model=verifier.model.id,
        digest=page.digest if page else _one_digest(digests),
        signatures=page.signatures if page else tuple(shown.values()),
        results=tuple(zip(*columns, strict=True)),
        unplaced=frozenset(unplaced),
        fault=None if columns else fault,
    )


def _one_digest(digests: Sequence[str]) -> str | None:
    distinct = sorted(set(digests))
    if len(distinct) > 1:
        return hashlib.sha256("".join(distinct).encode()).hexdigest()
    return distinct[0] if distinct else None


def _unsigned_page(part: Part) -> Intake | None:
    """What a reviewer should see in place of a signature, if the source can be read again."""
    if isinstance(part.source, str | bytes | os.PathLike):
        with suppress(ParaphError):
            return preview(part.source, page=part.page, box=part.box)
    return None
