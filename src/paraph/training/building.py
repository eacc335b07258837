"""Building a model: describers by folds, evidence from held-out writers, then judges and tables."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
from threadpoolctl import threadpool_limits

from paraph.errors import BadInput, ParaphError
from paraph.evaluation.corpus import Corpus
from paraph.pools import Pool, open_pool
from paraph.training.calibrating import fit_route
from paraph.training.cases import Case, cases_for, with_lookalikes
from paraph.training.describers import Lesson, hands_of, learn_describer
from paraph.training.outcome import rates
from paraph.training.subjects import FOLDS, Subject, dealt, read_subject
from paraph.training.trials import Job, Trials, run_trials
from paraph.verification.examiner import KIND_OF
from paraph.verification.judge import Route
from paraph.verification.model import Describer, Model

In = TypeVar("In")
Out = TypeVar("Out")

#: Told the name of the step, and how much of it is done, of how much.
Progress = Callable[[str, int, int], None]

LEAST_WRITERS = 6
#: With fewer imitated writers than this, a starting model's describer is kept as it is.
_WRITERS_TO_RETEACH = 60
_CASES_A_JOB = 16
_STRANGERS = 90
_ENROLMENTS = 1300


def train(
    corpora: Sequence[Corpus],
    *,
    start: Model | None = None,
    seed: int = 0,
    about: str = "",
    workers: int | None = None,
    progress: Progress | None = None,
) -> Model:
    """Build a model from nothing, or from `start`. Its card has the held-out error rates.

    `about` goes into the card, to say where the signatures came from and on what terms.
    """
    size = sum(len(writer.genuine) for corpus in corpora for writer in corpus.writers)
    with open_pool(None, workers, size // 4) as pool, threadpool_limits(1):
        builder = _Builder(pool, progress, seed, start)
        subjects = builder.spread("Reading", read_subject, dealt(corpora, seed))
        for route in _routes(subjects):
            builder.add(route, subjects)
    source = builder.source
    inherited = {"started_from": {"id": source.id, "about": source.card["about"]}} if source else {}
    card = {
        "about": about,
        "seed": seed,
        "corpora": dict(Counter(each.corpus for each in subjects if each.spaces)),
        "skipped_files": sum(each.skipped for each in subjects),
        "routes": builder.entries,
    }
    return Model(builder.describers, builder.routes, card | inherited)


def _routes(subjects: Sequence[Subject]) -> list[str]:
    counts = Counter(space for subject in subjects for space in subject.spaces)
    if routes := [route for route in KIND_OF if counts[route] >= LEAST_WRITERS]:
        return routes
    raise BadInput(
        f"Training needs at least {LEAST_WRITERS} writers with two or more genuine signatures of "
        f"one kind, and found {max(counts.values(), default=0)}."
    )


@dataclass(frozen=True)
class _Taught:
    """A kind's describer, and for each fold one that has not seen that fold's writers."""

    final: Describer
    folds: list[Describer]


class _Builder:
    def __init__(
        self, pool: Pool, progress: Progress | None, seed: int, start: Model | None
    ) -> None:
        self._pool, self._progress, self._seed, self._start = pool, progress, seed, start
        self._taught: dict[str, _Taught] = {}
        #: The model that this one owes something to, if any.
        self.source = start
        self.describers = dict(start.describers) if start else {}
        self.routes = dict(start.routes) if start else {}
        self.entries = dict(start.card["routes"]) if start else {}

    def spread(self, step: str, work: Callable[[In], Out], jobs: Sequence[In]) -> list[Out]:
        results: list[Out] = []
        self._report(step, 0, len(jobs))
        for result in self._pool.map(work, jobs):
            if isinstance(result, ParaphError):
                raise result
            results.append(result)
            self._report(step, len(results), len(jobs))
        return results

    def add(self, name: str, subjects: Sequence[Subject]) -> None:
        kind, cases = KIND_OF[name], cases_for(name, subjects)
        imitations = len({case.writer for case in cases if case.questioned.forged}) >= FOLDS
        # Without imitations the shipped judge stands in, but it knows no user's measurements.
        start = self._start or (None if imitations or name == "measurements" else Model.shipped())
        self.source = self.source or start
        earlier = start.routes.get(name) if start else None
        old = start.describers[kind] if start and earlier else None
        if kind not in self._taught:
            self._taught[kind] = self._teach(name, subjects, old)
        taught = self._taught[kind]
        if not imitations:
            cases = [case.without_forgeries() for case in cases]
            cases = cases if earlier else with_lookalikes(cases, taught.final.kind)
        trials = self._trials(name, cases, taught.folds)
        self._report(f"Calibrating ({name})", 0, 1)
        route, scores = fit_route(trials, self._seed, earlier)
        entry: dict[str, Any] = {
            "writers": len({case.writer for case in cases}),
            "imitations": "measured" if imitations else "inherited" if earlier else "lookalikes",
            "after": rates(route, trials, scores, imitations),
        }
        if earlier and old:
            before = trials if old is taught.final else self._trials(name, cases, [old] * FOLDS)
            entry["before"] = _rates_of(earlier, before, imitations)
        self.describers[kind], self.routes[name], self.entries[name] = taught.final, route, entry

    def _teach(self, route: str, subjects: Sequence[Subject], old: Describer | None) -> _Taught:
        imitated = sum(bool(hand.forged) for hand in hands_of(route, subjects))
        if old and (imitated < _WRITERS_TO_RETEACH or route == "drawn"):
            return _Taught(old, [old] * FOLDS)
        sets = [[each for each in subjects if each.lot % FOLDS != fold] for fold in range(FOLDS)]
        lessons = [
            Lesson(KIND_OF[route], hands_of(route, each), self._seed, old)
            for each in (subjects, *sets)
        ]
        final, *folds = self.spread(f"Learning to describe ({route})", learn_describer, lessons)
        return _Taught(final, folds)

    def _trials(self, route: str, cases: Sequence[Case], describers: Sequence[Describer]) -> Trials:
        draws = int(np.clip(_ENROLMENTS // len(cases), 2, 12))
        jobs = []
        for fold, describer in enumerate(describers):
            held = [case for case in cases if case.lot % FOLDS == fold]
            for first in range(0, len(held), _CASES_A_JOB):
                some = held[first : first + _CASES_A_JOB]
                rng = np.random.default_rng([self._seed, fold, first])
                strangers = {
                    group: _strangers(group, held, rng)
                    for group in dict.fromkeys(c.group for c in some)
                }
                jobs.append(Job(describer, some, strangers, draws, self._seed))
        parts = self.spread(f"Checking held-out writers ({route})", run_trials, jobs)
        return Trials.joined([trials for part in parts for trials in part])

    def _report(self, step: str, done: int, total: int) -> None:
        if self._progress:
            self._progress(step, done, total)


def _strangers(
    group: str, cases: Sequence[Case], rng: np.random.Generator
) -> dict[tuple[str, str], Any]:
    """Genuine signatures from the same group, or from any if it has a single writer."""
    alike = [case for case in cases if case.group == group]
    pool = [
        ((case.writer, act), signature)
        for case in (alike if len(alike) > 1 else cases)
        for act, signature in case.questioned.genuine.items()
    ]
    return dict(pool[at] for at in rng.permutation(len(pool))[:_STRANGERS])


def _rates_of(route: Route, trials: Trials, imitations: bool) -> list[dict[str, Any]]:
    return rates(route, trials, route.scores(trials.evidence, trials.screen), imitations)
