"""What each row of a batch table asks for."""

import re
from typing import NamedTuple

from paraph.batch.listing import Document, Listing, cell
from paraph.reading.places import parse_rate, whole_number
from paraph.reading.tables import Row
from paraph.verification import Policy


class Request(NamedTuple):
    """One check. With several people, `required` of them must have signed."""

    people: str | list[str]
    required: int | None
    document: Document
    reference: str | None
    policy: Policy


class Requests:
    """Reads the rows of one table. A row's own rate takes the place of the batch's."""

    def __init__(self, listing: Listing, policy: Policy) -> None:
        self._listing = listing
        self._policy = policy
        self._required = listing.column("required")
        self._reference = listing.column("reference")
        self._rate = listing.column("max false accept", "max-false-accept")

    @property
    def joint(self) -> bool:
        """Whether a row may name several signatories."""
        return self._required is not None

    def read(self, row: Row) -> Request:
        document = self._listing.document(row)
        people: str | list[str] = self._listing.person(row)
        required = None
        if how_many := cell(row, self._required):
            people = [person.strip() for person in re.split(r"[|;]", self._listing.person(row))]
            counts = {"all": len(people), "any": 1}
            required = counts.get(how_many.lower()) or whole_number(how_many, "number required")
        policy = self._policy
        if rate := cell(row, self._rate):
            policy = Policy(parse_rate(rate), policy.max_false_reject)
        return Request(people, required, document, cell(row, self._reference) or None, policy)
