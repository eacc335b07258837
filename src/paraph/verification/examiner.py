"""Describing and aligning with one model's describers, with an optional memory."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress

import numpy as np
from numpy.typing import NDArray

from paraph.errors import BadInput, NoSignature
from paraph.kinds import Alignment, Croppable, Description, Floats, Tiltable
from paraph.signatures import Scan, Signature, Trace
from paraph.verification.evidence import Panel, weigh
from paraph.verification.model import Describer, Model
from paraph.verification.reference import Reference

#: The kind whose describer serves each space. Only descriptions of one kind can be aligned.
KIND_OF: Mapping[str, str] = {
    "scan": "scan",
    "drawn": "scan",
    "trace": "trace",
    "measurements": "measurements",
}


def spaces_of(signature: Signature) -> tuple[str, ...]:
    """The ways in which a signature can be described, the most telling first."""
    if isinstance(signature, Trace):
        return ("trace", "drawn") if signature.timed else ("drawn",)
    return (signature.kind,)


def spaces_for(signature: Signature) -> list[str]:
    """The spaces of references that a signature can be compared with, the most telling first."""
    own = spaces_of(signature)[0]
    return [own] if own == "measurements" else [own, "scan", "drawn"]


def incomparable(signature: Signature) -> BadInput:
    given = signature.kind if signature.kind == "measurements" else f"a {signature.kind}"
    return BadInput(f"The model in use can compare none of the references with {given}.")


def route_for(signature: Signature, space: str) -> str:
    """The route that compares a signature with references of a space."""
    return "drawn" if space == "scan" and not isinstance(signature, Scan) else space


class Examiner:
    """One describer at work. If it describes scans, it draws any trace that it is given."""

    def __init__(self, describer: Describer) -> None:
        self.name = describer.name
        self.population = describer.population
        self._kind = describer.kind

    def describe(self, signature: Signature) -> Description:
        if self.name == "scan" and isinstance(signature, Trace):
            from paraph.drawing import draw

            signature = draw(signature)
        return self._kind.describe(signature)

    def align(self, questioned: Description, reference: Description) -> Alignment:
        return self._kind.align(questioned, reference)

    def weigh_level(
        self, panels: Sequence[Panel], questioned: Description, alignments: Sequence[Alignment]
    ) -> tuple[Floats, Description] | None:
        """The evidence and the description once turned level; None if the signature is level."""
        kind = self._kind
        if isinstance(kind, Tiltable) and (level := kind.levelled(questioned, alignments)):
            return weigh(panels, level, kind.align)[0], level
        return None

    def is_part(self, questioned: Description, references: Sequence[Description]) -> bool:
        """Whether it looks like what is left of the nearest reference after a cut."""
        if not isinstance(self._kind, Croppable):
            return False
        gaps = [np.linalg.norm(questioned.summary - each.summary) for each in references]
        return self._kind.is_part(questioned, references[int(np.argmin(gaps))])

    def is_copy(self, fingerprint: NDArray[np.uint8], others: list[NDArray[np.uint8]]) -> bool:
        """Whether any of the other fingerprints records the same act of signing."""
        return bool(others) and bool(self._kind.copies(fingerprint, np.array(others)).any())


class RememberingExaminer(Examiner):
    """Does each piece of work once, for runs that meet the same signatures again and again."""

    def __init__(self, describer: Describer) -> None:
        super().__init__(describer)
        self._descriptions: dict[str, Description] = {}
        self._alignments: dict[tuple[Description, Description], Alignment] = {}

    def describe(self, signature: Signature) -> Description:
        if signature.digest not in self._descriptions:
            self._descriptions[signature.digest] = super().describe(signature)
        return self._descriptions[signature.digest]

    def align(self, questioned: Description, reference: Description) -> Alignment:
        if (questioned, reference) not in self._alignments:
            self._alignments[questioned, reference] = super().align(questioned, reference)
        return self._alignments[questioned, reference]


class Examiners(dict[str, Examiner]):
    """A model's examiners by kind, each made when it is first asked for."""

    def __init__(self, model: Model, remember: bool) -> None:
        super().__init__()
        self.model = model
        self._make = RememberingExaminer if remember else Examiner

    def __missing__(self, kind: str) -> Examiner:
        self[kind] = self._make(self.model.describer(kind))
        return self[kind]

    def of(self, space: str) -> Examiner:
        return self[KIND_OF[space]]

    def usable(self, references: Iterable[Reference], space: str) -> list[Reference]:
        """Those that can be described in a space. Another model may have let in others."""
        found = []
        for reference in references:
            if space in spaces_of(reference.signature):
                with suppress(NoSignature, BadInput):
                    self.of(space).describe(reference.signature)
                    found.append(reference)
        return found
