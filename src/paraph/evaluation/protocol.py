"""What is enrolled and what is questioned. Nothing here reads a signature."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from statistics import median_low
from typing import NamedTuple

import numpy as np

from paraph.errors import BadInput
from paraph.evaluation.corpus import Corpus, Writer
from paraph.reading import Source
from paraph.verification import Policy

#: Each writer faces at most this many others, so that the work grows in step with the corpus.
MAX_STRANGERS = 200
#: The number of references that identification and the pictures use, or the nearest asked for.
USUAL_REFERENCES = 5
#: References are limited so that the typical writer has this many genuine signatures left.
_LEFT_TO_QUESTION = 2


class Alteration(StrEnum):
    """A change to the inputs that should not change the results."""

    BINARISED = "binarised"
    TONES_SWAPPED = "tones-swapped"
    THINNED = "thinned"
    UNTIMED = "untimed"


@dataclass(frozen=True)
class Protocol:
    """The settings of an evaluation."""

    #: How many genuine signatures to enrol. Each number is a separate experiment.
    references: tuple[int, ...] = (1, 5, 12)
    draws: int = 10
    seed: int = 0
    #: Use only this many writers of each corpus.
    writers: int | None = None
    #: Enrol from the first half of each writer's genuine files and question the second half.
    across_sittings: bool = False
    #: How many skilled forgeries to enrol as such. They are then not questioned.
    known_forgeries: int = 0
    alteration: Alteration | None = None
    #: Repeat every check without stage 1, and time both ways.
    without_screen: bool = False
    #: Also search for each signature among all the writers.
    identify: bool = True
    policy: Policy = field(default_factory=Policy)

    def __post_init__(self) -> None:
        writers = 1 if self.writers is None else self.writers
        if min(self.draws, writers, min(self.references, default=0)) < 1:
            raise BadInput("The numbers of references, draws and writers must be at least 1.")
        if min(self.seed, self.known_forgeries) < 0:
            raise BadInput("The seed and the number of known forgeries cannot be negative.")

    @property
    def usual(self) -> int:
        return min(self.references, key=lambda count: abs(count - USUAL_REFERENCES))


class Draw(NamedTuple):
    """One enrolment and its checks, as indices into a case's lists."""

    references: list[int]
    known: list[int]
    genuine: list[int]
    forged: list[int]


@dataclass(frozen=True)
class Case:
    """All that is needed to evaluate one writer."""

    protocol: Protocol
    corpus: str
    #: The signatures to question.
    writer: Writer
    #: The signatures to enrol from: the same, or the writer's in a paired corpus.
    enrolled: Writer
    #: One genuine signature of each other writer.
    strangers: list[Source]
    #: The most references that this corpus affords.
    most: int
    #: False for a writer who has no forgeries where others do, and is only searched for.
    verified: bool

    def draw(self, references: int, number: int) -> Draw:
        """Draw at random. A larger draw of the same number contains a smaller one."""
        generator = _generator(self.protocol, self.writer, number + 1)
        own, forged = self.enrolled.genuine, self.enrolled.forged
        order = generator.permutation(_enrollable(self.protocol, len(own))).tolist()
        chosen = order[: max(1, min(references, self.most, len(own) - 1))]
        known = generator.permutation(len(forged)).tolist()
        known = known[: min(self.protocol.known_forgeries, len(forged) - 1)]
        genuine = self._others(self.writer.genuine, own, chosen)
        if self.protocol.across_sittings:
            first = _enrollable(self.protocol, len(self.writer.genuine))
            genuine = [index for index in genuine if index >= first]
        return Draw(chosen, known, genuine, self._others(self.writer.forged, forged, known))

    def _others(self, questioned: list[Source], pool: list[Source], taken: list[int]) -> list[int]:
        """Leave out what was enrolled. In paired corpora, one act has one file name in both."""
        if questioned is pool:
            return [index for index in range(len(pool)) if index not in taken]
        acts = {_act(pool[index], index) for index in taken}
        return [index for index, each in enumerate(questioned) if _act(each, index) not in acts]


def plan(corpora: Sequence[Corpus], protocol: Protocol, paired: Corpus | None = None) -> list[Case]:
    """One case for each writer. With `paired`, references come from its writer of the same name."""
    if len({corpus.name for corpus in corpora}) < len(corpora):
        raise BadInput("Each corpus needs a name of its own.")
    cases = [case for corpus in corpora for case in _cases(corpus, protocol, paired)]
    if not cases:
        raise BadInput("There is no corpus to evaluate.")
    return cases


def _cases(corpus: Corpus, protocol: Protocol, paired: Corpus | None) -> list[Case]:
    twins = {writer.name: writer for writer in (paired or corpus).writers if writer.genuine}
    writers = [writer for writer in corpus.writers if writer.genuine and writer.name in twins]
    writers = sorted(writers, key=lambda writer: not writer.forged)[: protocol.writers]
    if paired and not writers:
        raise BadInput(f"No writer of {corpus.name} has the same name in {paired.name}.")
    if all(len(writer.genuine) < 2 for writer in writers):
        raise BadInput(f"No writer of {corpus.name} has two genuine signatures to compare.")
    verified = [writer for writer in writers if writer.forged] or writers
    typical = median_low(len(twins[writer.name].genuine) for writer in verified)
    most = max(1, min(_enrollable(protocol, typical), typical - _LEFT_TO_QUESTION))
    return [
        Case(
            protocol,
            corpus.name,
            writer,
            twins[writer.name] if paired else writer,
            _strangers(protocol, writers, index),
            most,
            verified=index < len(verified),
        )
        for index, writer in enumerate(writers)
    ]


def _strangers(protocol: Protocol, writers: list[Writer], own: int) -> list[Source]:
    generator = _generator(protocol, writers[own], 0)
    picks = generator.choice(len(writers) - 1, min(len(writers) - 1, MAX_STRANGERS), replace=False)
    others = (writers[pick + (pick >= own)].genuine for pick in sorted(picks.tolist()))
    return [genuine[generator.integers(len(genuine))] for genuine in others]


def _enrollable(protocol: Protocol, count: int) -> int:
    return max(1, count // 2) if protocol.across_sittings else count


def _generator(protocol: Protocol, writer: Writer, stream: int) -> np.random.Generator:
    return np.random.default_rng([protocol.seed, zlib.crc32(ascii(writer.name).encode()), stream])


def _act(source: Source, index: int) -> str | int:
    return Path(source).stem if isinstance(source, str | Path) else index
