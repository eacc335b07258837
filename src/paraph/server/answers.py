"""What the API returns. A field that is not listed here cannot leave the server."""

import base64
from collections.abc import Iterable
from datetime import date, datetime
from typing import Annotated, Any, Self

from pydantic import BaseModel, ConfigDict, Field

from paraph import registry, verification
from paraph.verification import INPUT_FAULTS, Decision

DataUrl = Annotated[str, Field(description="A PNG, as a data: URL.")]


def data_url(png: bytes) -> str:
    return "data:image/png;base64," + base64.b64encode(png).decode()


class Answer(BaseModel):
    model_config = ConfigDict(from_attributes=True)


class Reason(Answer):
    code: str
    message: str


def faults_among(reasons: Iterable[verification.Reason]) -> list[Reason]:
    return [Reason.model_validate(reason) for reason in reasons if reason.code in INPUT_FAULTS]


class Box(Answer):
    x: int
    y: int
    width: int
    height: int


class Place(Answer):
    page: int
    box: Box


class Thresholds(Answer):
    accept: float | None
    reject: float | None


class Result(Answer):
    """One input against one person's references."""

    decision: Decision
    score: float = Field(description="log10 likelihood ratio, genuine against a skilled imitation.")
    confidence: float = Field(description="Probability of genuine, at even prior odds.")
    stage: int
    reasons: list[Reason]
    compared_as: str
    thresholds: Thresholds
    model: str
    references: list[str] = Field(description="Ids of the references used, the closest first.")
    page: int | None
    box: Box | None
    signatures: list["Result"] = Field(description="Each signature, if the input held several.")


class Signatory(Answer):
    person: str | None
    result: Result | None


class JointResult(Answer):
    """Several people, of whom some number must have signed."""

    decision: Decision
    required: int
    score: float | None = Field(description="The weakest signature that counted.")
    reasons: list[Reason]
    signatories: list[Signatory]


class Verdict(Answer):
    """All that a key with the verify role learns from a check."""

    check_id: str
    decision: Decision
    faults: list[Reason] = Field(description="What is wrong with the input, if anything.")

    @classmethod
    def of(cls, result: verification.Result | registry.JointResult) -> Self:
        return cls.model_validate(result.to_dict() | {"faults": faults_among(result.reasons)})


class FullVerdict(Result, Verdict):
    """A check as review and admin keys see it."""


class JointVerdict(JointResult, Verdict):
    """A check of several signatories as review and admin keys see it."""


class Outcome(Answer):
    """What became of a check. This is all that a key with the verify role sees."""

    check_id: str
    decision: Decision | None = Field(description="Paraph's own. Null if nothing was signed.")
    faults: list[Reason]
    outcome: Decision | None = Field(description="The reviewer's decision, or else Paraph's.")
    waiting: bool = Field(description="Whether a reviewer may still change the outcome.")

    @classmethod
    def of(cls, check: registry.Check) -> Self:
        derived = {"outcome": check.outcome, "faults": faults_among(check.reasons)}
        return cls.model_validate(check.to_dict() | derived | {"check_id": check.id})


class Review(Answer):
    decision: Decision
    reviewer: str | None
    note: str | None
    time: datetime


class Check(Outcome):
    """A check in the audit trail, as review and admin keys see it."""

    time: datetime
    actor: str | None
    people: list[str | None] = Field(description="Null stands for a person who was erased.")
    reference: str | None
    batch: str | None
    row: int | None
    score: float | None
    reasons: list[Reason]
    result: Result | JointResult | None
    spot_check: bool
    review: Review | None


class Batch(Answer):
    id: str
    name: str
    waiting: int


class QueueSummary(Answer):
    waiting: int
    reasons: dict[str, int] = Field(description="How many wait with each reason code.")
    batches: list[Batch]
    spot_share: float = Field(description="The share of accepts that are queued as spot checks.")
    keep_days: float = Field(description="How long a questioned image is kept after its review.")


class Queue(Answer):
    waiting: int = Field(description="How many pass the filters, on all pages.")
    checks: list[Check]


class Explanation(Answer):
    """The questioned signature over a reference, with the regions that differ marked."""

    picture: DataUrl
    caption: str


class Candidate(Answer):
    person: str | None
    score: float


class Identification(Answer):
    person: str | None = Field(description="Null for a stranger.")
    candidates: list[Candidate]
    check_id: str


class Offered(Answer):
    name: str
    id: str | None
    status: str = Field(description="active, held or duplicate.")
    forgery: bool
    place: Place | None


class Enrolment(Answer):
    person: str
    offered: list[Offered]
    total: int = Field(description="Usable genuine references that the person now has.")


class Reference(Answer):
    id: str
    kind: str
    forgery: bool
    status: str = Field(description="active, held or confirmed.")
    signed: date | None
    added: datetime


class Person(Answer):
    id: str
    enrolled: datetime
    model: str
    references: list[Reference]
    checks: int


class Event(Answer):
    id: str
    time: datetime
    action: str
    actor: str | None
    person: str | None
    reference: str | None
    input: str | None = Field(description="SHA-256 of the input.")
    decision: str | None
    about: str | None = Field(description="The check that a review concerns.")
    note: str | None
    batch: str | None
    row: int | None
    detail: dict[str, Any]


class Me(Answer):
    name: str
    role: str


class Key(Me):
    created: datetime
    revoked: datetime | None


class NewKey(Me):
    key: str = Field(description="Shown only this once.")
