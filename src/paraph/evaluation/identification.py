"""Searching for each genuine signature among all the enrolled writers."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from paraph.evaluation.inputs import REFUSALS, Inputs, Loaded, Truth
from paraph.evaluation.protocol import Case
from paraph.intake import Intake
from paraph.kinds import Floats
from paraph.verification import SHORTLIST, Model, Template, Verifier


class SearchFigures(NamedTuple):
    """How identification fared for one group of writers. Rates are shares of the searches."""

    corpus: str
    searches: int
    #: The writer was the first candidate.
    rank1: float
    #: The writer was enrolled, and was not the one named.
    fnir: float
    #: The writer was left out, as a stranger, and somebody was named.
    fpir: float

    @classmethod
    def of(cls, corpus: str, tally: Counter[str]) -> Self:
        total = tally["searches"]
        return cls(corpus, total, *(tally[key] / total for key in ("rank1", "fnir", "fpir")))


def person_of(case: Case) -> str:
    return ascii((case.corpus, case.writer.name))


@dataclass
class Gallery:
    """Everybody's templates. Called with a case, it searches for that writer's signatures."""

    model: Model
    stored: dict[str, bytes]

    def __call__(self, case: Case) -> Counter[str]:
        verifier = Verifier(self.model, remember=True)
        inputs, tally = Inputs(case), Counter[str]()
        for index in case.draw(case.protocol.usual, 0).genuine:
            loaded = inputs.questioned(Truth.GENUINE, index)
            tally.update(["searches", *self._search(verifier, person_of(case), loaded)])
        return tally

    def _search(self, verifier: Verifier, person: str, loaded: Loaded) -> list[str]:
        """Search once with the writer enrolled and once without, and say which figures count it."""
        refused = ["fnir", "fpir"]
        if not isinstance(loaded, Intake):
            return refused
        try:
            probe = verifier.probe(loaded)
        except REFUSALS:
            return refused
        nearest = self._nearest(probe.space, probe.summary)
        others = [each for each in nearest if each != person]
        own, stranger = (
            verifier.identify(
                probe, {each: self._templates[each] for each in people[:SHORTLIST]}, len(people)
            )
            for people in (nearest, others)
        )
        events = {
            "rank1": [candidate.person for candidate in own.candidates[:1]] == [person],
            "fnir": own.person != person,
            "fpir": stranger.person is not None,
        }
        return [name for name, happened in events.items() if happened]

    def _nearest(self, space: str, summary: Floats) -> list[str]:
        if space not in self._summaries:
            return []
        people, rows = self._summaries[space]
        order = np.argsort(np.square(rows - summary).sum(axis=1), kind="stable")
        return list(dict.fromkeys(people[row] for row in order))

    @cached_property
    def _templates(self) -> dict[str, Template]:
        return {person: Template.from_bytes(data) for person, data in self.stored.items()}

    @cached_property
    def _summaries(self) -> dict[str, tuple[list[str], Floats]]:
        spaces: dict[str, list[tuple[str, Floats]]] = {}
        for person, template in self._templates.items():
            for space, rows in template.summaries.items():
                spaces.setdefault(space, []).extend((person, row) for row in rows)
        return {
            space: ([person for person, _ in rows], np.array([row for _, row in rows]))
            for space, rows in spaces.items()
        }
