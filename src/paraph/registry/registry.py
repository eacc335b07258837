"""The registry's public calls. Each checks its arguments, opens a transaction and delegates."""

import getpass
import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Self, cast

from paraph.errors import BadInput, RegistryError
from paraph.intake import Intake, Progress, gather
from paraph.reading import Source
from paraph.registry import audit, batches, checks, enrolment, erasure, models, people, reviews
from paraph.registry.assessment import Assessment, Part, assess, parts_of, signatories
from paraph.registry.audit import Act
from paraph.registry.batches import Batch
from paraph.registry.enrolment import Dates, Draft
from paraph.registry.identification import Identifier
from paraph.registry.keys import Keys
from paraph.registry.opening import open_database
from paraph.registry.recording import record_call
from paraph.registry.records import (
    BatchInfo,
    Check,
    Contents,
    Enrolment,
    Event,
    JointResult,
    Once,
    Person,
    Throttle,
)
from paraph.registry.templates import Templates
from paraph.registry.values import clean_text, optional_text, person_id
from paraph.verification import Identification, Model, Policy, Reference, Result, Verifier
from paraph.verification.offers import Sources, listed


class Registry:
    """People, their references and the audit trail, in a SQLite file or a PostgreSQL database.

    Threads may share one; each process opens its own. Every change is one transaction. Calls that
    change something take `actor`, who is named in the audit trail, and `once`, which makes a
    repeated call act only once. `progress(done, total)` follows rebuilds, exports and imports.
    """

    def __init__(
        self,
        location: str | os.PathLike[str],
        *,
        create: bool = True,
        actor: str | None = None,
        progress: Progress | None = None,
    ) -> None:
        self._actor = optional_text(actor, "actor") or _login_name()
        self._database = open_database(location, create=create)
        self._templates = Templates(self._database, self._actor, progress)
        self._identifier = Identifier(self._templates)
        #: What another process needs to open this registry. It may hold a password.
        self.location = self._database.location
        #: The location, safe to show.
        self.name = self._database.name
        self.reviews = reviews.Reviews(self._database, self._act)
        self.keys = Keys(self._database, self._act)
        with suppress(RegistryError):  # a registry that cannot be written can still be read
            erasure.finish(self._database, wait=False)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._database.close()

    # People and their references

    def enroll(
        self,
        person: str,
        sources: Sources,
        forgeries: Sources = (),
        *,
        signed: Dates = None,
        page: int | None = None,
        box: Sequence[int] | None = None,
        actor: str | None = None,
        once: Once | None = None,
    ) -> Enrolment:
        """Enrol a person, or add to their references. If one source is bad, nothing is stored."""
        act = self._act(actor, once)
        draft = self.draft(person, sources, forgeries, signed=signed, page=page, box=box)
        with self._database.change() as connection:
            verifier = self._templates.models.current(connection)
            return enrolment.store(connection, verifier, draft, act)

    def people(
        self, *, limit: int | None = None, offset: int = 0, containing: str | None = None
    ) -> list[str]:
        """The enrolled ids, sorted."""
        with self._database.read() as connection:
            return people.listing(connection, optional_text(containing, "search"), offset, limit)

    def count(self) -> int:
        """How many people are enrolled."""
        with self._database.read() as connection:
            return people.count(connection)

    def show(self, person: str) -> Person:
        """What is stored about a person, without the signatures."""
        with self._database.snapshot() as connection:
            return people.show(connection, person_id(person))

    def references(self, person: str) -> list[Reference]:
        """A person's references with their signatures, oldest first."""
        with self._database.snapshot() as connection:
            token = people.require(connection, person_id(person)).token
            return people.references(connection, token)

    def reference(self, person: str, id: str) -> Reference:
        with self._database.snapshot() as connection:
            return people.reference(connection, person_id(person), id)

    def remove_reference(
        self, person: str, id: str, *, actor: str | None = None, once: Once | None = None
    ) -> None:
        with self._database.change() as connection:
            verifier = self._templates.models.current(connection)
            enrolment.remove(connection, verifier, person_id(person), id, self._act(actor, once))

    def confirm_reference(
        self, person: str, id: str, *, actor: str | None = None, once: Once | None = None
    ) -> None:
        """Put a held reference to use, as another style of the same person."""
        with self._database.change() as connection:
            verifier = self._templates.models.current(connection)
            enrolment.confirm(connection, verifier, person_id(person), id, self._act(actor, once))

    def promote(
        self,
        check_id: str,
        *,
        signature: int | None = None,
        actor: str | None = None,
        once: Once | None = None,
    ) -> Enrolment:
        """Make a reference of a signature that a reviewer accepted; of several, say which."""
        with self._database.change() as connection:
            person, accepted = reviews.promotable(connection, check_id, signature)
            verifier = self._templates.models.current(connection)
            offers = enrolment.read_offers(accepted, (), None, None, None)
            basis = enrolment.load_basis(connection, person)
            draft = enrolment.draft(verifier, person, basis, *offers)
            return enrolment.store(connection, verifier, draft, self._act(actor, once), check_id)

    def erase(self, person: str, *, actor: str | None = None, once: Once | None = None) -> None:
        """Remove a person for good. Their rows in the audit trail stay, without a name."""
        erasure.erase(self._database, person_id(person), self._act(actor, once))

    # Checks

    def verify(
        self,
        person: str,
        source: Source | Intake,
        *,
        page: int | None = None,
        box: Sequence[int] | None = None,
        reference: str | None = None,
        max_false_accept: float | None = None,
        max_false_reject: float | None = None,
        queue: bool = False,
        throttle: Throttle | None = None,
        actor: str | None = None,
        once: Once | None = None,
    ) -> Result:
        """Check a signature against one person, and record it.

        `reference` is the caller's own name for the document. With `queue`, reviews, rejects and
        spot checks wait for a reviewer, with their image.
        """
        policy, parts = Policy(max_false_accept, max_false_reject), [Part(source, page, box)]
        assessment = assess(self._templates, [person_id(person)], None, parts, reference, policy)
        act = self._act(actor, once)
        return cast(Result, record_call(self._templates, assessment, act, queue, throttle))

    def verify_joint(
        self,
        people: Sequence[str],
        sources: Sources,
        *,
        required: int | None = None,
        page: int | None = None,
        boxes: Sequence[Sequence[int]] = (),
        reference: str | None = None,
        max_false_accept: float | None = None,
        max_false_reject: float | None = None,
        queue: bool = False,
        throttle: Throttle | None = None,
        actor: str | None = None,
        once: Once | None = None,
    ) -> JointResult:
        """Check that `required` of these people (by default all) have signed."""
        policy = Policy(max_false_accept, max_false_reject)
        parts = parts_of(listed(sources), page, boxes)
        assessment = assess(
            self._templates, *signatories(people, required), parts, reference, policy
        )
        act = self._act(actor, once)
        return cast(JointResult, record_call(self._templates, assessment, act, queue, throttle))

    def identify(
        self,
        source: Source | Intake,
        *,
        among: Iterable[str] | None = None,
        page: int | None = None,
        box: Sequence[int] | None = None,
        reference: str | None = None,
        actor: str | None = None,
        once: Once | None = None,
    ) -> Identification:
        """Find whose signature this is, among everyone or among the given ids."""
        intake = gather(source, page=page, box=box)
        return self._identifier.identify(intake, among, reference, self._act(actor, once))

    def check(self, check_id: str) -> Check:
        """A recorded check, with its outcome after any review."""
        with self._database.read() as connection:
            return checks.one(connection, check_id)

    def checks(
        self,
        *,
        ids: Sequence[str] | None = None,
        reference: str | None = None,
        person: str | None = None,
        actor: str | None = None,
        batch: str | None = None,
        decision: str | None = None,
        reason: str | None = None,
        waiting: bool | None = None,
        after: str | None = None,
        limit: int | None = 100,
    ) -> list[Check]:
        """Recorded checks, oldest first. For the next page, give the last id as `after`."""
        codes = {"batch": batch, "decision": decision, "reason": reason}
        with self._database.read() as connection:
            query = checks.matching(
                connection, ids, reference, person, actor, codes, waiting, after
            )
            return checks.many(connection, query, limit if ids is None else None)

    def history(
        self,
        person: str | None = None,
        *,
        batch: str | None = None,
        before: str | None = None,
        limit: int | None = 100,
    ) -> list[Event]:
        """The audit trail, newest first. For the next page, give the last id as `before`."""
        with self._database.read() as connection:
            token = None if person is None else people.require(connection, person_id(person)).token
            return audit.history(connection, token, batch, before, limit)

    # Work spread over processes: compute anywhere, then record through a `Batch`

    def draft(
        self,
        person: str,
        sources: Sources,
        forgeries: Sources = (),
        *,
        signed: Dates = None,
        page: int | None = None,
        box: Sequence[int] | None = None,
    ) -> Draft:
        """Compute an enrolment without storing it."""
        person = person_id(person)
        offers = enrolment.read_offers(sources, forgeries, signed, page, box)
        with self._database.read() as connection:
            verifier = self._templates.models.current(connection)
            basis = enrolment.load_basis(connection, person)
        return enrolment.draft(verifier, person, basis, *offers)

    def assess(
        self,
        people: str | Sequence[str],
        source: Sources,
        *,
        required: int | None = None,
        page: int | None = None,
        box: Sequence[int] | None = None,
        reference: str | None = None,
        max_false_accept: float | None = None,
        max_false_reject: float | None = None,
    ) -> Assessment:
        """Compute a check without recording it. An unsigned input is no error here."""
        persons, required = signatories(people, required)
        parts = [Part(each, page, box) for each in listed(source)]
        joint = required if max(len(persons), len(parts)) > 1 else None
        policy = Policy(max_false_accept, max_false_reject)
        return assess(self._templates, persons, joint, parts, reference, policy).ready_to_queue()

    def batch(self, id: str, name: str | None = None) -> Batch:
        return Batch(self._templates, id, name, self._actor)

    def batches(self) -> list[BatchInfo]:
        """The batches of checks, oldest first."""
        with self._database.read() as connection:
            return batches.listing(connection)

    # The model

    @property
    def verifier(self) -> Verifier:
        """The verifier for the current model."""
        return self._templates.verifier()

    def use_model(self, model: Model | None, *, actor: str | None = None) -> None:
        """Switch to a model, or with None back to the shipped one. Templates follow as needed."""
        with self._database.change() as connection:
            models.switch(connection, model, self._act(actor, None))

    def outdated(self) -> int:
        """How many people's templates were built for another model."""
        return self._templates.outdated()

    def rebuild(self, workers: int = 1) -> int:
        """Rebuild every outdated template now, on this many threads, and return their number."""
        return self._templates.rebuild_all(workers)

    # Archives

    def export(self, path: str | os.PathLike[str], *, actor: str | None = None) -> Contents:
        """Write a snapshot of everything but the keys to an owner-only archive."""
        from paraph.registry.exporting import export

        return export(self._templates, path, self._act(actor, None))

    def import_(self, path: str | os.PathLike[str], *, actor: str | None = None) -> Contents:
        """Add an archive's contents, all or nothing. Ids that are here already are refused."""
        from paraph.registry.importing import import_

        return import_(self._templates, path, self._act(actor, None))

    def _act(self, actor: str | None, once: Once | None) -> Act:
        if once is not None:
            once = Once(clean_text(once.key, "idempotency key"), once.request)
        return Act(optional_text(actor, "actor") or self._actor, once)


def _login_name() -> str | None:
    with suppress(KeyError, OSError, BadInput):  # containers often run as a user with no name
        return optional_text(getpass.getuser(), "actor")
    return None
