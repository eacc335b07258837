"""Training writers, read once and dealt into folds."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from paraph.errors import NoSignature
from paraph.evaluation.corpus import Corpus, Writer
from paraph.intake import gather
from paraph.reading import Source
from paraph.signatures import Scan, Signature, Trace
from paraph.verification.examiner import spaces_of

#: Writers are held out in this many folds.
FOLDS = 3

#: The most signatures of each class that are taken from one writer.
_MOST = 48


@dataclass(frozen=True)
class Specimens:
    """One writer's signatures of one space, ready to describe, by the name of each act."""

    genuine: dict[str, Any] = field(default_factory=dict)
    forged: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Subject:
    """A training writer."""

    corpus: str
    name: str
    #: Decides the folds that hold this writer out. Paired corpora give a writer the same one.
    lot: int
    spaces: dict[str, Specimens]
    #: How many files held no usable signature.
    skipped: int


def dealt(corpora: Sequence[Corpus], seed: int) -> list[tuple[str, Writer, int]]:
    """Every writer with their corpus and their lot, so that each fold has some of each sort."""
    writers = []
    for corpus in corpora:
        shuffled = np.random.default_rng(seed).permutation(len(corpus.writers))
        order = sorted(shuffled, key=lambda at: not corpus.writers[at].forged)
        writers += [(corpus.name, corpus.writers[at], lot) for lot, at in enumerate(order)]
    return writers


def read_subject(job: tuple[str, Writer, int]) -> Subject:
    corpus, writer, lot = job
    spaces: dict[str, Specimens] = {}
    skipped = 0
    for label, sources in (("genuine", writer.genuine), ("forged", writer.forged)):
        seen: dict[str, str] = {}
        for index in np.unique(
            np.linspace(0, len(sources) - 1, min(len(sources), _MOST), dtype=int)
        ):
            try:
                digest, forms = _forms(sources[index])
            except NoSignature:
                skipped += 1
                continue
            if digest not in seen:
                act = source.stem if isinstance(source := sources[index], Path) else str(index)
                seen[digest] = act = f"{act}/{index}" if act in seen.values() else act
                for space, form in forms.items():
                    getattr(spaces.setdefault(space, Specimens()), label)[act] = form
    usable = {space: found for space, found in spaces.items() if len(found.genuine) > 1}
    return Subject(corpus, writer.name, lot, usable, skipped)


def _forms(source: Source) -> tuple[str, dict[str, Any]]:
    signature, *others = gather(source).signatures
    if others:
        raise NoSignature("The input holds several signatures.")
    return signature.digest, {space: _form(signature, space) for space in spaces_of(signature)}


def _form(signature: Signature, space: str) -> Any:
    """Pictures are kept as centre lines, which are far smaller and need no model."""
    from paraph.drawing import draw
    from paraph.scans import centre_line
    from paraph.scans.wear import worn

    if isinstance(signature, Trace) and space == "drawn":
        return centre_line(draw(signature))
    if not isinstance(signature, Scan):
        return signature
    line = centre_line(signature)
    with suppress(NoSignature):
        line = replace(line, worn=centre_line(worn(signature)))
    return line
