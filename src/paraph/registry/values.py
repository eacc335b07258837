"""Checking what callers hand in, and making the ids and hashes that the tables hold."""

import hashlib
import re
import secrets
import unicodedata
from datetime import UTC, date, datetime

from paraph.errors import BadInput, TooLarge

#: Characters in a person's id, a caller's reference, an actor's name or a note.
MAX_TEXT = 10_000

_ID = re.compile(r"[\w.:-]{1,128}", re.ASCII)


def clean_text(value: object, what: str) -> str:
    """The text in its composed form (NFC), so that equal texts have equal bytes."""
    if not isinstance(value, str):
        raise BadInput(f"The {what} must be text, not {type(value).__name__}.")
    if not value:
        raise BadInput(f"The {what} is empty.")
    if len(value) > MAX_TEXT:
        raise TooLarge(f"The {what} is longer than {MAX_TEXT:,} characters, which is the limit.")
    try:
        value.encode()
    except UnicodeEncodeError:
        raise BadInput(f"The {what} is not valid Unicode text.") from None
    return unicodedata.normalize("NFC", value)


def optional_text(value: object, what: str) -> str | None:
    return None if value in (None, "") else clean_text(value, what)


def person_id(value: object) -> str:
    return clean_text(value, "person's id")


def signing_date(value: object) -> date | None:
    if value is None:
        return None
    if not isinstance(value, date):
        raise BadInput(f"The signing date must be a date, not {type(value).__name__}.")
    day = value.date() if isinstance(value, datetime) else value
    if (day - now().date()).days > 1:  # it is tomorrow already in some time zones
        raise BadInput(f"The signing date {day} lies in the future.")
    return day


def row_count(value: int | None, what: str) -> int | None:
    """A limit or an offset that every database can take."""
    if value is not None and value < 0:
        raise BadInput(f"The {what} must not be negative.")
    return None if value is None else min(value, 2**31 - 1)


def as_id(value: object) -> str:
    """The value if it has the form of an id or a code, else one that matches nothing."""
    return value if isinstance(value, str) and _ID.fullmatch(value) else "?"


def new_id() -> str:
    return secrets.token_hex(12)


def lookup(*parts: str | None) -> bytes:
    """A short hash to find a text by, so that no index holds the text itself."""
    framed = (b"%d:%b" % (len(data), data) for data in ((part or "").encode() for part in parts))
    return hashlib.sha256(b"".join(framed)).digest()[:16]


def now() -> datetime:
    return datetime.now(UTC)
