"""Batches for learning: a few writers' signatures, distorted, and the pairs among them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from paraph.kinds import Hand
from paraph.scans.line import ROUGHLY_THIN, THIN, TREMOR, Line, rotation

SAME, IMITATED, UNRELATED = range(3)

_WRITERS, _GENUINE, _FORGED = 3, 4, 3
#: The share of signatures that are shown as a poorer scan of them.
_WORN = 0.25


class Episode(NamedTuple):
    lines: list[Line]
    #: (pairs, 4) A genuine line, another line, the first one's writer, and how they are related.
    pairs: NDArray[np.int64]


def episodes(hands: Sequence[Hand], rng: np.random.Generator) -> Iterator[Episode]:
    """Endless batches. Small corpora and writers with imitations come up more than their share."""
    sizes = Counter((hand.corpus, bool(hand.forged)) for hand in hands)
    odds = np.array(
        [
            (1 if hand.forged else 0.15) / sizes[hand.corpus, bool(hand.forged)] ** 0.5
            for hand in hands
        ]
    )
    while True:
        lines: list[Line] = []
        pairs = []
        for writer in rng.choice(
            len(hands), min(_WRITERS, len(hands)), replace=False, p=odds / odds.sum()
        ):
            genuine, forged = (
                some(hands[writer].genuine, _GENUINE, rng),
                some(hands[writer].forged, _FORGED, rng),
            )
            first, script = (
                len(lines),
                another_script(rng) if rng.random() < 0.5 else wobble(rng, 3),
            )
            for line in genuine + forged:
                scanned = line.worn if line.worn and rng.random() < _WORN else line
                lines.append(other_pen(scanned.warped(wobble(rng) @ script), rng))
            for a in range(first, first + len(genuine)):
                pairs += [
                    (a, b, writer, SAME if b < first + len(genuine) else IMITATED)
                    for b in range(a + 1, len(lines))
                ]
            if first:
                pairs.append((first, int(rng.integers(first)), writer, UNRELATED))
        yield Episode(lines, np.array(pairs))


def some(lines: Sequence[Line], count: int, rng: np.random.Generator) -> list[Line]:
    return [lines[at] for at in rng.permutation(len(lines))[:count]]


def wobble(rng: np.random.Generator, strength: float = 1) -> NDArray[np.float64]:
    """A small tilt, stretch and slant, as between two scans or two days."""
    tilt, stretch, slant = strength * rng.normal(size=3) * (0.05, 0.05, 0.03)
    return np.asarray(rotation(tilt) @ np.array([[np.exp(stretch), slant], [0, 1]]))


def other_pen(line: Line, rng: np.random.Generator) -> Line:
    """A broader pen or a coarser scan shows less of a stroke's thinning and tremor."""
    shown = np.ones(line.steps.shape[1], np.float32)
    shown[[THIN, ROUGHLY_THIN, TREMOR]] = np.exp(rng.normal(size=3) * (0.2, 0.2, 0.1))
    return replace(line, steps=line.steps * shown)


def another_script(rng: np.random.Generator) -> NDArray[np.float64]:
    """Mirror and turn a writer into a new one, so that no script can be learned by heart."""
    turn = rng.uniform(-0.6, 0.6) + np.pi * rng.integers(2)
    return np.asarray(rotation(turn) @ np.diag([rng.choice([-1.0, 1.0]), 1.0]) @ wobble(rng, 3))
