"""Enrolling and checking one writer's signatures, through the same code as `verify`."""

import time
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from paraph.errors import ParaphError
from paraph.evaluation.inputs import REFUSALS, Inputs, Loaded, Truth, named
from paraph.evaluation.protocol import Case, Draw
from paraph.intake import Intake
from paraph.verification import Decision, Model, Policy, Result, Template, Verifier

#: What can become of a check. A trial's `outcome` is an index into this.
OUTCOMES = (*(decision.value for decision in Decision), "refused")

#: One check. `index` tells which of the case's signatures of that truth was questioned.
TRIAL = np.dtype(
    [
        *(("draw", "i4"), ("truth", "i1"), ("index", "i4")),
        *(("score", "f8"), ("outcome", "i1"), ("stage", "i1")),
    ]
)
_TIMED_CHECKS = 3


@dataclass
class Run:
    """One writer's checks over all draws, with one number of references."""

    trials: NDArray[Any] = field(default_factory=lambda: np.empty(0, TRIAL))
    #: How often each reason was given for a genuine signature.
    reasons: Counter[str] = field(default_factory=Counter)
    #: Genuine references "offered", and those of them "held", "duplicate" or "refused".
    enrolment: Counter[str] = field(default_factory=Counter)


@dataclass
class Record:
    """All that was seen of one writer."""

    #: By the number of references asked for, and whether stage 1 was on.
    runs: dict[tuple[int, bool], Run] = field(default_factory=dict)
    #: Processor seconds of single checks, by truth and whether stage 1 was on.
    seconds: dict[tuple[Truth, bool], list[float]] = field(default_factory=dict)
    #: The kind of the writer's genuine signatures, if any could be read.
    kind: str | None = None
    #: The template of the first draw, for identification.
    template: bytes | None = None
    refusals: set[str] = field(default_factory=set)


def examine(model: Model, case: Case) -> Record:
    """Run all of one writer's trials."""
    return _Examination(model, case).record()


class _Examination:
    def __init__(self, model: Model, case: Case) -> None:
        self._model = model
        self._case = case
        self._inputs = Inputs(case)
        self._refusals: set[str] = set()

    def record(self) -> Record:
        case, protocol = self._case, self._case.protocol
        record = Record(kind=self._kind(), refusals=self._refusals)
        screens = (True, False) if protocol.without_screen else (True,)
        verifiers = {on: Verifier(self._model, screen=on, remember=True) for on in screens}
        if case.verified:
            for on, verifier in verifiers.items():
                counts = {min(asked, case.most) for asked in protocol.references}
                runs = {count: self._run(verifier, count) for count in counts}
                record.runs |= {(k, on): runs[min(k, case.most)] for k in protocol.references}
        first = case.draw(protocol.usual, 0)
        if (template := self._enrol(verifiers[True], first, Counter())) is not None:
            record.template = template.to_bytes() if protocol.identify else None
            if protocol.without_screen and case.verified:
                record.seconds = self._time(template, first)
        return record

    def _kind(self) -> str | None:
        count = len(self._case.writer.genuine)
        loaded = (self._inputs.questioned(Truth.GENUINE, index) for index in range(count))
        return next((each.signatures[0].kind for each in loaded if isinstance(each, Intake)), None)

    def _questions(self, draw: Draw) -> Iterator[tuple[Truth, int]]:
        strangers = list(range(len(self._case.strangers)))
        for truth, indices in zip(Truth, (draw.genuine, draw.forged, strangers), strict=True):
            yield from ((truth, index) for index in indices)

    def _run(self, verifier: Verifier, references: int) -> Run:
        run, rows = Run(), []
        for number in range(self._case.protocol.draws):
            draw = self._case.draw(references, number)
            counts: Counter[str] = Counter()
            template = self._enrol(verifier, draw, counts)
            run.enrolment += counts
            rows += [_refused(number, Truth.GENUINE, -1)] * counts["refused"]
            accepted: list[bytes] = []
            for truth, index in self._questions(draw):
                result = self._check(verifier, template, self._inputs.questioned(truth, index))
                if result is None:
                    rows.append(_refused(number, truth, index))
                    continue
                if truth == Truth.GENUINE:
                    result = verifier.reused(result, accepted)
                    run.reasons.update({reason.code for reason in result.reasons})
                    if result.decision == Decision.ACCEPT:
                        accepted.append(result.fingerprint)
                outcome = OUTCOMES.index(result.decision)
                rows.append((number, truth, index, result.score, outcome, result.stage))
        run.trials = np.array(rows, TRIAL)
        return run

    def _enrol(self, verifier: Verifier, draw: Draw, counts: Counter[str]) -> Template | None:
        """Enrol the draw. As a user would, leave out the files that are refused and go on."""
        usable, refused = self._inputs.offered(verifier, draw)
        self._refusals.update(message for message, _ in refused)
        counts["offered"] += len(draw.references)
        counts["refused"] += sum(not forgery for _, forgery in refused)
        if all(reference.forgery for reference in usable):
            return None
        try:
            enrolment = verifier.enrol(usable)
        except REFUSALS as error:
            self._refusals.add(f"Enrolling {self._case.writer.name}: {error}")
            return None
        counts["held"] += sum(not each.forgery for each in enrolment.held)
        counts["duplicate"] += sum(not each.forgery for each in enrolment.duplicates)
        return enrolment.template

    def _check(
        self, verifier: Verifier, template: Template | None, loaded: Loaded
    ) -> Result | None:
        if isinstance(loaded, ParaphError):
            self._refusals.add(str(loaded))
        elif template is not None:
            try:
                return verifier.check(template, loaded, policy=self._case.protocol.policy)
            except REFUSALS as error:
                self._refusals.add(named(error, loaded))
        return None

    def _time(self, template: Template, draw: Draw) -> dict[tuple[Truth, bool], list[float]]:
        """Time a few checks of each truth afresh, since the trials reuse one another's work."""
        seconds: dict[tuple[Truth, bool], list[float]] = {}
        for truth, index in self._questions(draw):
            loaded = self._inputs.questioned(truth, index)
            for on in (True, False):
                taken = seconds.setdefault((truth, on), [])
                if isinstance(loaded, Intake) and len(taken) < _TIMED_CHECKS:
                    verifier, start = Verifier(self._model, screen=on), time.process_time()
                    with suppress(*REFUSALS):
                        verifier.check(template, loaded, policy=Policy())
                        taken.append(time.process_time() - start)
        return seconds


def _refused(number: int, truth: Truth, index: int) -> tuple[int, Truth, int, float, int, int]:
    """A refusal counts as the worst error that could have been made."""
    score = -np.inf if truth == Truth.GENUINE else np.inf
    return number, truth, index, score, OUTCOMES.index("refused"), 0
