"""A stored signature of one person."""

import secrets
from dataclasses import dataclass, field
from datetime import date

from paraph.signatures import Signature

ACTIVE = "active"
#: Plainly unlike the person's other references: stored, but unused.
HELD = "held"
#: Once held, then confirmed as another style of the same person.
CONFIRMED = "confirmed"


@dataclass(frozen=True)
class Reference:
    """A genuine signature or a known forgery, with the day it was signed if that is known."""

    signature: Signature
    forgery: bool = False
    signed: date | None = None
    status: str = ACTIVE
    id: str = field(default_factory=lambda: secrets.token_hex(8))

    @property
    def is_in_use(self) -> bool:
        """Whether checks compare with it."""
        return not self.forgery and self.status != HELD
