"""Running the protocol over corpora, a writer at a time on all cores."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass
from functools import partial
from typing import Any, NamedTuple, TypeVar

import numpy as np

from paraph.errors import BadInput, NotFound, ParaphError
from paraph.evaluation.corpus import Corpus
from paraph.evaluation.figures import Figures, summarise
from paraph.evaluation.identification import Gallery, SearchFigures, person_of
from paraph.evaluation.inputs import Truth
from paraph.evaluation.protocol import Alteration, Case, Protocol, plan
from paraph.evaluation.trials import Record, examine
from paraph.pools import Pool, open_pool
from paraph.verification import Model, Verifier

Done = TypeVar("Done")
Group = list[tuple[Case, Record]]

#: The name of the row that pools every corpus.
ALL = "all"
_ALTERS = {
    Alteration.BINARISED: "scan",
    Alteration.TONES_SWAPPED: "scan",
    Alteration.THINNED: "trace",
    Alteration.UNTIMED: "trace",
}


class Cost(NamedTuple):
    """Mean processor time of one check, after its file has been read."""

    corpus: str
    truth: str
    milliseconds: float
    milliseconds_without_screen: float


@dataclass(frozen=True)
class Evaluation:
    """What `evaluate` found."""

    model: Model
    protocol: Protocol
    #: The name of the paired corpus that the references came from, if there was one.
    references_from: str | None
    #: For each number of references: each corpus, then the pools if there are several.
    verification: list[Figures]
    identification: list[SearchFigures]
    costs: list[Cost]
    #: Why each refused input was refused.
    refusals: list[str]
    #: The trials themselves, by corpus.
    records: dict[str, Group]

    def figures(
        self, corpus: str = ALL, references: int | None = None, screen: bool = True
    ) -> Figures:
        """One row. `references` is a number that was asked for; by default, the nearest to 5."""
        if corpus == ALL and len(self.records) == 1:
            (corpus,) = self.records
        wanted = corpus, references or self.protocol.usual, screen
        for row in self.verification:
            if (row.corpus, row.references, row.screen) == wanted:
                return row
        raise NotFound(f"There are no figures for {corpus} with {wanted[1]} references.")

    def to_dict(self) -> dict[str, Any]:
        """The results as JSON values."""
        return {
            "version": 1,
            "model": self.model.id,
            "protocol": {**asdict(self.protocol), "references_from": self.references_from},
            "verification": [row.to_dict() for row in self.verification],
            "identification": [row._asdict() for row in self.identification],
            "costs": [row._asdict() for row in self.costs],
            "refusals": self.refusals,
        }


def evaluate(
    corpora: Sequence[Corpus],
    model: Model | None = None,
    protocol: Protocol | None = None,
    *,
    references_from: Corpus | None = None,
    workers: int | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Evaluation:
    """Measure a model, by default the shipped one, on signatures whose truth is known.

    With `references_from`, each writer is enrolled from that corpus instead.
    """
    model, protocol = model or Model.shipped(), protocol or Protocol()
    Verifier(model).validate(protocol.policy)
    cases = plan(corpora, protocol, references_from)
    searched = protocol.identify and len(cases) > 1
    total = len(cases) * (1 + searched)
    steps = iter(range(total + 1))

    def step() -> None:
        if progress is not None:
            progress(next(steps), total)

    step()
    files = sum(len(case.writer.genuine) + len(case.writer.forged) for case in cases)
    with open_pool(None, workers, files) as pool:
        records = list(_spread(pool, partial(examine, model), cases, 1, step))
        everyone = list(zip(cases, records, strict=True))
        refusals = sorted({message for record in records for message in record.refusals})
        _check_usable(records, refusals, protocol)
        tallies = {}
        if searched:
            templates = {person_of(case): each.template for case, each in everyone if each.template}
            # The gallery travels with each chunk, so there are few of them.
            chunk = pool.chunk_size(len(cases), len(cases))
            searches = _spread(pool, Gallery(model, templates), cases, chunk, step)
            tallies = dict(zip(map(person_of, cases), searches, strict=True))
    by_corpus = _grouped(everyone, lambda case, _: case.corpus)
    groups = [*by_corpus.items(), *_pools(everyone, len(by_corpus))]
    return Evaluation(
        model,
        protocol,
        references_from.name if references_from else None,
        list(_verification(groups, protocol)),
        list(_identification(groups, tallies)),
        list(_costs(by_corpus)),
        refusals,
        by_corpus,
    )


def _spread(
    pool: Pool,
    work: Callable[[Case], Done],
    cases: list[Case],
    chunk: int,
    step: Callable[[], None],
) -> Iterator[Done]:
    for case, result in zip(cases, pool.map(work, cases, chunk), strict=True):
        if isinstance(result, ParaphError):
            raise BadInput(f"Writer {case.writer.name} of {case.corpus}: {result}")
        step()
        yield result


def _check_usable(records: list[Record], refusals: list[str], protocol: Protocol) -> None:
    if not any(run.trials["stage"].any() for each in records for run in each.runs.values()):
        raise BadInput(" ".join(["No signature could be checked.", *refusals[:1]]))
    if protocol.alteration and all(each.kind != _ALTERS[protocol.alteration] for each in records):
        kind = _ALTERS[protocol.alteration]
        raise BadInput(f"'{protocol.alteration}' alters {kind}s, and there are none here.")


def _grouped(everyone: Group, name: Callable[[Case, Record], str]) -> dict[str, Group]:
    groups: dict[str, Group] = {}
    for pair in everyone:
        groups.setdefault(name(*pair), []).append(pair)
    return groups


def _pools(everyone: Group, corpora: int) -> Iterator[tuple[str, Group]]:
    """Each kind that spans several corpora but not all of them, then everybody."""
    kinds = {case.corpus: record.kind for case, record in everyone if record.kind}
    for kind, group in _grouped(everyone, lambda case, _: kinds.get(case.corpus, "")).items():
        if kind and 1 < len({case.corpus for case, _ in group}) < corpora:
            yield f"{ALL} {kind.removesuffix('s')}s", group
    if corpora > 1:
        yield ALL, everyone


def _verification(groups: list[tuple[str, Group]], protocol: Protocol) -> Iterator[Figures]:
    for screen in (True, False) if protocol.without_screen else (True,):
        for asked in sorted(set(protocol.references)):
            for name, group in groups:
                runs = [record.runs[asked, screen] for case, record in group if case.verified]
                enrolled = min(asked, max(case.most for case, _ in group))
                yield summarise(name, asked, enrolled, screen, runs, protocol.seed)


def _identification(
    groups: list[tuple[str, Group]], tallies: dict[str, Counter[str]]
) -> Iterator[SearchFigures]:
    for name, group in groups if tallies else ():
        if tally := sum((tallies[person_of(case)] for case, _ in group), Counter[str]()):
            yield SearchFigures.of(name, tally)


def _costs(corpora: dict[str, Group]) -> Iterator[Cost]:
    for name, group in corpora.items():
        for truth in Truth:
            on, off = (
                [each for _, record in group for each in record.seconds.get((truth, screen), [])]
                for screen in (True, False)
            )
            if on and off:
                means = (1000 * float(np.mean(seconds)) for seconds in (on, off))
                yield Cost(name, truth.name.lower(), *means)
