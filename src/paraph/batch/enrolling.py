"""Enrolling many people. Workers read and describe; this process stores each person whole."""

import os
import uuid
from collections.abc import Callable
from concurrent.futures import Executor
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from paraph.batch.listing import Document
from paraph.batch.rosters import Entry, Specimen, open_roster
from paraph.batch.workers import RegistryHandle, Work, patiently
from paraph.errors import ParaphError
from paraph.intake import Intake, gather
from paraph.pools import chunked, open_pool
from paraph.registry import Draft, Enrolment, Offered, Registry

_CHUNK_PEOPLE = 16
#: Enrolling a person costs about as much as this many checks.
_CHECKS_A_PERSON = 4


class Held(NamedTuple):
    """A reference that does not look like the person's others, and is unused until confirmed."""

    person: str
    reference: Offered


@dataclass
class Enrolled:
    """What came of enrolling a folder or a table."""

    people: int = 0
    references: int = 0
    #: Signatures that were already enrolled, as all are when the same command runs again.
    duplicates: int = 0
    held: list[Held] = field(default_factory=list)
    #: Why each of these people was left out. Nothing of theirs was stored.
    errors: dict[str, str] = field(default_factory=dict)

    def to_dict(self) -> dict[str, Any]:
        """The summary as JSON values."""
        held = [{"person": person, **reference.to_dict()} for person, reference in self.held]
        return vars(self) | {"held": held}

    def _count(self, person: str, outcome: Enrolment | Draft | ParaphError) -> None:
        if isinstance(outcome, ParaphError):
            self.errors[person] = str(outcome)
            return
        self.people += 1
        if isinstance(outcome, Draft):  # it had nothing new, so it was not stored
            self.duplicates += len(outcome.offered)
            return
        self.references += len(outcome.offered) - len(outcome.duplicates)
        self.duplicates += len(outcome.duplicates)
        self.held += [Held(person, each) for each in outcome.held]


def enroll_all(
    registry: Registry,
    source: str | os.PathLike[str],
    *,
    executor: Executor | str | None = None,
    workers: int | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Enrolled:
    """Enrol everybody in a folder that has a folder for each person, or in a table.

    A person with a bad file is left out and the rest go on. After an interruption, call it again:
    a signature that is already enrolled counts once. See `run_batch` for `executor`.
    """
    source = Path(source)
    summary = Enrolled()
    with (
        open_roster(source) as (total, roster),
        open_pool(executor, workers, total * _CHECKS_A_PERSON) as pool,
    ):
        batch = registry.batch(uuid.uuid4().hex, source.absolute().name)
        chunks = ((each, each) for each in chunked(roster, pool.chunk_size(total, _CHUNK_PEOPLE)))
        if progress and total:
            progress(0, total)
        with closing(pool.run(Work(RegistryHandle(registry), _draft), chunks)) as done:
            for entries, found in done:
                drafts = {row: d for row, d in found.items() if isinstance(d, Draft) and d.adds}
                outcomes = found | patiently(partial(batch.enroll, drafts))
                for row, (person, _) in entries.items():
                    summary._count(person, outcomes[row])
                if progress:
                    progress(max(entries), total)
    return summary


def _draft(registry: Registry, entry: Entry) -> Draft:
    person, specimens = entry
    if isinstance(specimens, ParaphError):
        raise specimens
    genuine = [each for each in specimens if not each.forgery]
    return registry.draft(
        person,
        [_read(each) for each in genuine],
        [_read(each) for each in specimens if each.forgery],
        signed=[each.signed for each in genuine],
    )


def _read(specimen: Specimen) -> Intake:
    if isinstance(source := specimen.source, Document):
        return gather(source.path, page=source.page, box=source.box)
    return gather(source)
