"""Teaching a kind to describe, and measuring the population of its summaries."""

from collections.abc import Sequence
from importlib import import_module
from typing import NamedTuple

import numpy as np

from paraph.kinds import Hand
from paraph.training.subjects import Subject
from paraph.training.trials import described
from paraph.verification.model import KINDS, Describer, kind_of
from paraph.verification.screen import Population


class Lesson(NamedTuple):
    kind: str
    hands: list[Hand]
    seed: int
    start: Describer | None


def hands_of(kind: str, subjects: Sequence[Subject]) -> list[Hand]:
    return [
        Hand(each.corpus, list(found.genuine.values()), list(found.forged.values()))
        for each in subjects
        if (found := each.spaces.get(kind))
    ]


def learn_describer(lesson: Lesson) -> Describer:
    module = import_module(KINDS[lesson.kind][0])
    learned = module.learn(lesson.hands, lesson.seed, lesson.start and lesson.start.learned)
    kind = kind_of(lesson.kind, learned)
    summaries = [
        np.array([each.summary for each in found.values()])
        for hand in lesson.hands
        if (found := described(kind, dict(enumerate(hand.genuine[:12]))))
    ]
    return Describer(lesson.kind, learned, Population.of(summaries))
