"""What the registry's calls take and return."""

from dataclasses import dataclass, fields
from datetime import date, datetime
from typing import Any, NamedTuple

from paraph.signatures import Place
from paraph.verification.result import Decision, Reason, Result


class Once(NamedTuple):
    """Makes a call act once, however often it is repeated."""

    #: The caller's idempotency key.
    key: str
    #: Any text that differs when the request does. Reusing a key with another one is refused.
    request: str = ""


class Throttle(NamedTuple):
    """After this many failed checks of one person in this time, an accept goes to review."""

    failures: int = 5
    seconds: float = 900


@dataclass(frozen=True)
class Record:
    def to_dict(self) -> dict[str, Any]:
        """The record as JSON values."""
        return {field.name: _plain(getattr(self, field.name)) for field in fields(self)}


def _plain(value: Any) -> Any:
    if isinstance(value, Record | Result):
        return value.to_dict()
    if hasattr(value, "_asdict"):
        return {name: _plain(each) for name, each in value._asdict().items()}
    if isinstance(value, tuple):
        return [_plain(each) for each in value]
    return value.isoformat() if isinstance(value, date) else value


@dataclass(frozen=True)
class Offered(Record):
    """What became of one signature at enrolment."""

    #: The file that it came from; empty if it had no name.
    name: str
    #: The reference's id, or None for a duplicate.
    id: str | None
    #: "active", "held" (it looks like someone else's) or "duplicate".
    status: str
    forgery: bool
    place: Place | None = None


@dataclass(frozen=True)
class Enrolment(Record):
    person: str
    offered: tuple[Offered, ...]
    #: The genuine references in use now.
    total: int
    #: The enrolment's id in the audit trail.
    id: str

    @property
    def added(self) -> tuple[Offered, ...]:
        """Those that were stored, the held ones too."""
        return tuple(each for each in self.offered if each.status != "duplicate")

    @property
    def held(self) -> tuple[Offered, ...]:
        return tuple(each for each in self.offered if each.status == "held")

    @property
    def duplicates(self) -> tuple[Offered, ...]:
        return tuple(each for each in self.offered if each.status == "duplicate")


@dataclass(frozen=True)
class ReferenceInfo(Record):
    id: str
    kind: str
    forgery: bool
    #: "active", "held", or "confirmed" as another style.
    status: str
    signed: date | None
    added: datetime


@dataclass(frozen=True)
class Person(Record):
    id: str
    #: Stands for the person in the audit trail.
    token: str
    enrolled: datetime
    #: The model that the template was built for.
    model: str
    references: tuple[ReferenceInfo, ...]
    checks: int


@dataclass(frozen=True)
class Event(Record):
    """One row of the audit trail. Erasure empties `person`, `reference`, `input` and `note`."""

    id: str
    time: datetime
    action: str
    actor: str | None
    person: str | None
    token: str | None
    #: The caller's own reference.
    reference: str | None
    #: SHA-256 of the input.
    input: str | None
    decision: str | None
    #: The id of the check that this row belongs to.
    about: str | None
    note: str | None
    batch: str | None
    row: int | None
    detail: dict[str, Any]


@dataclass(frozen=True)
class Signatory(Record):
    #: None once erased.
    person: str | None
    #: For the signature that stands for this person; None if there is none left to.
    result: Result | None


@dataclass(frozen=True)
class JointResult(Record):
    """Whether enough of an account's signatories have signed."""

    decision: Decision
    required: int
    reasons: tuple[Reason, ...]
    signatories: tuple[Signatory, ...]
    #: The lowest of the `required` best scores; None with fewer signatures than that.
    score: float | None
    check_id: str | None = None


@dataclass(frozen=True)
class Review(Record):
    decision: Decision
    reviewer: str | None
    note: str | None
    time: datetime


@dataclass(frozen=True)
class Check(Record):
    """A recorded check, and what has become of it."""

    id: str
    time: datetime
    actor: str | None
    #: None stands for an erased person.
    people: tuple[str | None, ...]
    reference: str | None
    batch: str | None
    row: int | None
    #: Paraph's own decision; None if the call raised `NoSignature`.
    decision: Decision | None
    score: float | None
    reasons: tuple[Reason, ...]
    #: None if the input held no signature.
    result: Result | JointResult | None
    waiting: bool
    spot_check: bool
    review: Review | None

    @property
    def outcome(self) -> Decision | None:
        """The reviewer's decision if there is one, else Paraph's."""
        return self.review.decision if self.review else self.decision

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | {"outcome": self.outcome}


@dataclass(frozen=True)
class ReviewSettings(Record):
    #: The share of accepts that are queued as spot checks.
    spot_share: float
    #: How long a questioned signature is kept after its review.
    keep_days: float


@dataclass(frozen=True)
class BatchInfo(Record):
    id: str
    name: str | None
    started: datetime
    waiting: int


@dataclass(frozen=True)
class Key(Record):
    name: str
    role: str
    created: datetime
    revoked: datetime | None


@dataclass(frozen=True)
class Contents(Record):
    """What an archive holds."""

    people: int
    references: int
    events: int
    waiting: int
