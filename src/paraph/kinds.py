"""What a kind of signature supplies, so that one screen, judge and policy can serve them all."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol, runtime_checkable

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]

#: Named arrays, as stored in a model or a template.
Arrays = Mapping[str, NDArray[Any]]


@dataclass(frozen=True, eq=False)
class Description:
    """One signature, ready to be compared."""

    #: (features,) The whole signature. Euclidean distance between summaries tells people apart.
    summary: Floats
    #: (traits,) What the judge should know of one signature alone, such as how complex it is.
    traits: Floats
    #: Local detail, in whatever form `align` needs. Templates store it, so it is kept small.
    detail: Arrays
    #: (length,) Tells this one act of signing from every other, even by the same hand.
    fingerprint: NDArray[np.uint8]
    #: Codes of the reasons why this signature is too poor to judge.
    faults: tuple[str, ...] = ()
    #: Codes of faults that it may have. They keep it from being rejected, but not from passing.
    suspicions: tuple[str, ...] = ()
    #: (regions,) How much each region counts, summing to 1. None counts them all alike.
    weights: Floats | None = None
    #: What a `Tiltable` kind describes again. Templates do not store it.
    source: Any = None


class Alignment(NamedTuple):
    """How a questioned signature differs from one reference."""

    #: (distances,) Non-negative, the main one first; NaN where one cannot be measured.
    distances: Floats
    #: (regions of the questioned signature,) How badly each matches the reference.
    questioned_costs: Floats
    #: (regions of the reference,) How badly each matches the questioned signature.
    reference_costs: Floats
    #: The turn, in radians, that would lay the questioned signature along the reference.
    turn: float = 0.0

    def swapped(self) -> "Alignment":
        """The same alignment, seen from the other side."""
        return Alignment(self.distances, self.reference_costs, self.questioned_costs, -self.turn)


class Kind(Protocol):
    """Describes and aligns one kind of signature. It is built from the arrays it has learned."""

    def describe(self, signature: Any) -> Description:
        """Clean and describe a signature, or raise `NoSignature`."""

    def align(self, questioned: Description, reference: Description) -> Alignment:
        """Compare in detail. Swapping the two gives nearly the same distances."""

    def copies(
        self, fingerprint: NDArray[np.uint8], others: NDArray[np.uint8]
    ) -> NDArray[np.bool_]:
        """Tell which rows of `others` (n, length) record the same act as `fingerprint`."""


@runtime_checkable
class Croppable(Protocol):
    """A kind whose signatures can lose a part on the way."""

    def is_part(self, questioned: Description, reference: Description) -> bool:
        """Whether the questioned signature is like one end of the reference, and not the whole."""


@runtime_checkable
class Tiltable(Protocol):
    """A kind whose signatures can be captured askew."""

    def levelled(
        self, questioned: Description, alignments: Sequence[Alignment]
    ) -> Description | None:
        """The signature turned to lie as its references do; None if it does already."""


class Hand(NamedTuple):
    """One writer's signatures and skilled imitations of them, for a kind to learn from."""

    corpus: str
    genuine: list[Any]
    forged: list[Any]
