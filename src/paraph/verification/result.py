"""The answer to a check."""

from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any, NamedTuple, Self

from paraph.signatures import Place


class Decision(StrEnum):
    """Genuine, don't know, or forged."""

    ACCEPT = "accept"
    REVIEW = "review"
    REJECT = "reject"


class Reason(NamedTuple):
    """A stable code for programs and a short sentence for people."""

    code: str
    message: str

    def __str__(self) -> str:
        return self.message


class Thresholds(NamedTuple):
    """Accept at or above one score and reject below another. None means never."""

    accept: float | None
    reject: float | None


@dataclass(frozen=True)
class Result:
    """The outcome of checking one input against one person's references."""

    decision: Decision
    #: log10 likelihood ratio, genuine against a skilled imitation.
    score: float
    #: Which stage decided: 1, the screen, or 2, the judge.
    stage: int
    #: The deciding reason comes first.
    reasons: tuple[Reason, ...]
    #: How it was compared: "scan", "trace", "measurements", or "drawn" for a trace drawn as a scan.
    compared_as: str
    thresholds: Thresholds
    model: str
    #: Ids of the references used, the closest first.
    references: tuple[str, ...]
    #: Where the signature was found, if it was on a page.
    place: Place | None = None
    #: The result for each signature, when the input held several.
    signatures: tuple["Result", ...] = ()
    #: The check's id in a registry's audit trail.
    check_id: str | None = None
    #: Recognises this act of signing if it is presented again; see `Verifier.reused`.
    fingerprint: bytes = field(default=b"", repr=False, compare=False)

    @property
    def confidence(self) -> float:
        """Probability that the signature is genuine, at even prior odds."""
        return float(1 / (1 + 10**-self.score))

    def for_review(self, reason: Reason) -> Self:
        """The same result, sent to review for this reason."""
        return replace(self, decision=Decision.REVIEW, reasons=(reason, *self.reasons))

    def to_dict(self) -> dict[str, Any]:
        """The result as JSON values."""
        return {
            "decision": self.decision.value,
            "score": self.score,
            "confidence": self.confidence,
            "stage": self.stage,
            "reasons": [reason._asdict() for reason in self.reasons],
            "compared_as": self.compared_as,
            "thresholds": self.thresholds._asdict(),
            "model": self.model,
            "references": list(self.references),
            "page": self.place and self.place.page,
            "box": self.place and self.place.box._asdict(),
            "signatures": [each.to_dict() for each in self.signatures],
            "check_id": self.check_id,
        }


class Candidate(NamedTuple):
    """A person who may have written a signature."""

    person: str
    #: log10 likelihood ratio, this person against a stranger.
    score: float


@dataclass(frozen=True)
class Identification:
    """Whose signature this is, or None for a stranger, with the candidates best first."""

    person: str | None
    candidates: tuple[Candidate, ...]
    check_id: str | None = None

    def to_dict(self) -> dict[str, Any]:
        """The identification as JSON values."""
        candidates = [candidate._asdict() for candidate in self.candidates]
        return {"person": self.person, "candidates": candidates, "check_id": self.check_id}
