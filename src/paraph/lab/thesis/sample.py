"""The signatures that the experiments use, and how each seed splits them."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain, zip_longest
from pathlib import Path
from typing import NamedTuple

import numpy as np

from paraph.errors import BadInput, NoSignature
from paraph.evaluation.corpus import Writer, find_corpora
from paraph.neural.checks import Array
from paraph.reading import Source
from paraph.synthetic import Signer
from paraph.verification import Probe, Verifier

MIN_WRITERS, MIN_GENUINE, MIN_FORGED = 6, 8, 2
#: The most signatures of each class that are read for one writer.
_MOST = 28


class Hand(NamedTuple):
    """One writer's signatures, described."""

    genuine: list[Probe]
    forged: list[Probe]


@dataclass(frozen=True)
class Sample:
    origin: str
    synthetic: bool
    hands: list[Hand]
    #: What was left out, and why.
    notes: list[str]


@dataclass(frozen=True)
class Split:
    """One person's training set, and three sets of summaries held out from it."""

    x: Array
    y: Array
    genuine: Array
    skilled: Array
    #: By people of whom the training set holds nothing.
    random: Array
    #: Signatures of other writers, for the bounds that all people share.
    population: Array


def summaries(probes: Sequence[Probe]) -> Array:
    return np.array([probe.summary for probe in probes])


def shuffled(probes: Sequence[Probe], rng: np.random.Generator) -> list[Probe]:
    return [probes[at] for at in rng.permutation(len(probes))]


def splits(sample: Sample, seed: int) -> list[Split]:
    """A third of the writers stand for the population; each of the others gets a training set.

    It has 20 genuine signatures, or as many as leave a sixth held out, and as many false ones: half
    of them imitations, and half the population's.
    """
    rng = np.random.default_rng(seed)
    hands = [sample.hands[at] for at in rng.permutation(len(sample.hands))]
    others, people = hands[: len(hands) // 3], hands[len(hands) // 3 :]
    population, found = summaries([probe for hand in others for probe in hand.genuine]), []
    for hand in people:
        genuine, forged = (summaries(shuffled(probes, rng)) for probes in hand)
        own = min(20, len(genuine) - max(2, len(genuine) // 6))
        known = min(own // 2, len(forged) // 2)
        x = np.concatenate([genuine[:own], forged[:known], rng.choice(population, own - known)])
        strangers = [shuffled(other.genuine, rng)[0] for other in people if other is not hand]
        y = np.repeat([1.0, 0.0], own)
        found.append(Split(x, y, genuine[own:], forged[known:], summaries(strangers), population))
    return found


def gather_sample(
    folders: Sequence[Path], writers: int, verifier: Verifier, progress: Callable[[int], None]
) -> Sample:
    """Describe this many writers, taken from the corpora in turn, or made up if there are none."""
    if not folders:
        hands = []
        for signer in map(Signer, range(writers)):
            genuine, forged = map(signer.scan, range(24)), map(signer.forged_scan, range(16))
            hands.append(Hand([*map(verifier.probe, genuine)], [*map(verifier.probe, forged)]))
            progress(len(hands))
        return Sample("synthetic signers", True, hands, [])
    fit, notes = _comparable(folders, verifier)
    turns = chain(*zip_longest(*([(name, each) for each in fit[name]] for name in fit)))
    hands, used, refused = [], Counter[str](), Counter[str]()
    for name, writer in filter(None, turns):
        read = partial(_describe, verifier, refused)
        hand = Hand(read(writer.genuine[:_MOST]), read(writer.forged[:_MOST]))
        if _enough(hand):
            hands.append(hand)
            used[name] += 1
            progress(len(hands))
        if len(hands) == writers:
            break
    if len(hands) < MIN_WRITERS:
        raise BadInput(
            f"The experiments need {MIN_WRITERS} writers with {MIN_GENUINE} genuine and "
            f"{MIN_FORGED} forged signatures each, and found {len(hands)}."
        )
    notes += [f"Left out: {message}" for message in refused]
    return Sample(", ".join(f"{name} ({n})" for name, n in used.items()), False, hands, notes)


def _enough(writer: Writer | Hand) -> bool:
    return len(writer.genuine) >= MIN_GENUINE and len(writer.forged) >= MIN_FORGED


def _describe(verifier: Verifier, refused: Counter[str], sources: list[Source]) -> list[Probe]:
    probes = []
    for source in sources:
        try:
            probes.append(verifier.probe(source))
        except (BadInput, NoSignature) as error:
            refused[str(error)] += 1
    if len({probe.space for probe in probes}) > 1:
        raise BadInput(f"{sources[0]!s} lies among signatures of several kinds: give one kind.")
    return probes


def _comparable(
    folders: Sequence[Path], verifier: Verifier
) -> tuple[dict[str, list[Writer]], list[str]]:
    """The usable writers of each corpus whose kind of signature is the commonest, and notes."""
    fit, kinds, sizes, refused = {}, {}, Counter[str](), Counter[str]()
    for corpus in find_corpora(folders):
        writers = [writer for writer in corpus.writers if _enough(writer)]
        if probes := _describe(verifier, refused, [each.genuine[0] for each in writers[:3]]):
            fit[corpus.name], kinds[corpus.name] = writers, probes[0].space
            sizes[probes[0].space] += len(writers)
    if refused and not fit:
        raise BadInput(next(iter(refused)))
    kind = max(sizes, key=sizes.__getitem__, default=None)
    notes = [
        f"Left out: {name}, which is not of the kind {kind}." for name in fit if kinds[name] != kind
    ]
    return {name: writers for name, writers in fit.items() if kinds[name] == kind}, notes
