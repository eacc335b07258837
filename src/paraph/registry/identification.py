"""Finding whose signature this is: a shortlist by summary, then the judge."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from typing import Any, cast

from sqlalchemy import Connection

from paraph.drawing import draw
from paraph.errors import BadInput
from paraph.intake import Intake
from paraph.registry import people
from paraph.registry.audit import Act
from paraph.registry.errors import Rebuilding
from paraph.registry.shortlist import Shortlist
from paraph.registry.tables import AnyRow
from paraph.registry.templates import Templates
from paraph.registry.values import optional_text, person_id
from paraph.signatures import Trace
from paraph.verification import SHORTLIST, Candidate, Identification, Verifier

#: The most templates that an identification rebuilds before it answers.
MAX_REBUILDS = 1000


class Identifier:
    def __init__(self, templates: Templates) -> None:
        self._templates = templates
        self._database = templates.database
        self._shortlist = Shortlist()

    def identify(
        self, intake: Intake, among: Iterable[str] | None, reference: str | None, act: Act
    ) -> Identification:
        reference = optional_text(reference, "reference")
        persons = None
        if among is not None:
            persons = {person_id(each) for each in ([among] if isinstance(among, str) else among)}
            if not persons:
                raise BadInput("The list of people to search among is empty.")
        while True:
            if searched := self._search(intake, persons):
                found, detail = searched
                with self._database.write() as connection:
                    named = [] if found.person is None else [detail["candidates"][0]["token"]]
                    present = people.lock(connection, named)
                    if event := act.earlier(connection, "identify"):
                        return _recorded(connection, event)
                    if len(present) == len(named):  # or they were erased meanwhile
                        columns = {"reference": reference, "input": intake.digest}
                        token = next(iter(named), None)
                        event_id, _ = act.record(
                            connection, "identify", detail, person=token, **columns
                        )
                        return replace(found, check_id=event_id)

    def _search(
        self, intake: Intake, persons: set[str] | None
    ) -> tuple[Identification, dict[str, Any]] | None:
        """The answer and its audit detail, or None if the model was switched on the way."""
        verifier = self._templates.verifier()
        model = verifier.model.id
        probe = verifier.probe(intake)
        among = self._bring_up_to_date(verifier, persons)
        with self._database.read() as connection:
            nearest = partial(self._shortlist.nearest, connection, model, SHORTLIST, among)
            tokens, population = nearest(probe.space, probe.summary)
            # A trace is drawn for those who have enrolled only scans, if there are any.
            if probe.space == "trace" and self._shortlist.size("scan") > self._shortlist.size(
                "trace"
            ):
                drawn = verifier.probe(draw(cast(Trace, probe.signature)))
                more, population = nearest(drawn.space, drawn.summary)
                tokens += more
            rows = people.with_templates(connection, tokens)
            if self._templates.models.current(connection).model.id != model:
                return None
        templates = {row.name: self._templates.unpack(verifier, row) for row in rows}
        found = verifier.identify(probe, dict(sorted(templates.items())), population)
        token_of = {row.name: row.token for row in rows}
        candidates = [{"token": token_of[name], "score": score} for name, score in found.candidates]
        return found, {"candidates": candidates, "population": population, "model": model}

    def _bring_up_to_date(self, verifier: Verifier, persons: set[str] | None) -> list[str] | None:
        """A search that skipped the outdated could name the wrong person. Returns their tokens."""
        model = verifier.model.id
        with self._database.read() as connection:
            rows = None if persons is None else people.require_all(connection, persons)
            if rows is None:
                outdated = people.outdated(connection, model, MAX_REBUILDS + 1)
            else:
                outdated = [row for row in rows if row.model != model]
        if len(outdated) > MAX_REBUILDS:
            raise Rebuilding(
                f"Over {MAX_REBUILDS:,} people's templates wait to be rebuilt for model {model}. "
                "Identification can start once the registry's rebuild has run."
            )
        if outdated:
            self._templates.rebuild_some(verifier, outdated, 1, 0, len(outdated))
        return None if rows is None else [row.token for row in rows]


def _recorded(connection: Connection, event: AnyRow) -> Identification:
    stored = event.detail["candidates"]
    names = people.names_of(connection, (each["token"] for each in stored))
    candidates = [
        Candidate(name, each["score"]) for each in stored if (name := names.get(each["token"]))
    ]
    return Identification(names.get(event.person), tuple(candidates), event.id)
