"""Numbers and dates as people type them in tables. What could mean two things is refused."""

import math
import re
import unicodedata
from contextlib import suppress
from datetime import date, datetime

from paraph.errors import BadInput

_SHOWN_CHARACTERS = 40
_PLAIN = str.maketrans({"\N{MINUS SIGN}": "-", "\N{RIGHT SINGLE QUOTATION MARK}": "'"})

# A number whose decimal mark is the key, with or without marks between thousands.
_NUMBER = {
    mark: re.compile(
        rf"[+-]?(?:(?:[1-9]\d{{0,2}}(?:[{group} ']\d{{3}})+|\d+)(?:[{mark}]\d*)?|[{mark}]\d+)"
        r"(?:[eE][+-]?\d+)?",
        re.ASCII,
    )
    for mark, group in (".,", ",.")
}
_DATE_FORMS = (
    *("%Y/%m/%d", "%Y.%m.%d", "%Y-%m-%d", "%d.%m.%Y"),
    *("%d/%m/%Y", "%m/%d/%Y", "%d-%m-%Y", "%m-%d-%Y"),
    *("%d %b %Y", "%d %B %Y", "%d-%b-%Y", "%b %d, %Y", "%B %d, %Y"),
)


def quoted(text: str) -> str:
    """A cell as it may appear in a message: short, on one line, with no control codes."""
    return repr(text if len(text) <= _SHOWN_CHARACTERS else text[:_SHOWN_CHARACTERS] + "...")


def readings(text: str) -> dict[str, float]:
    """The finite value of `text` under each decimal mark, "." and ",", that gives it one."""
    plain = unicodedata.normalize("NFKC", text).strip().translate(_PLAIN)
    values = {
        mark: float(re.sub(rf"[^\d{mark}eE+-]", "", plain).replace(mark, "."))
        for mark, pattern in _NUMBER.items()
        if pattern.fullmatch(plain)
    }
    return {mark: value for mark, value in values.items() if math.isfinite(value)}


def parse_number(text: str, mark: str | None = None) -> float:
    """Read a finite number. Without the decimal `mark`, 1,234 and 1.234 are ambiguous."""
    values = readings(text)
    if not values:
        raise BadInput(f"{quoted(text)} is not a number." if text else "The number is missing.")
    if mark is not None:
        if mark not in values:
            raise BadInput(f"{quoted(text)} does not use {mark!r} for decimals as the others do.")
        return values[mark]
    low, high = min(values.values()), max(values.values())
    if low != high:
        raise BadInput(
            f"{quoted(text)} could be {low:g} or {high:g}. "
            "Leave out the thousands mark, or add a zero after the decimals."
        )
    return low


def parse_date(text: str) -> date:
    """Read a date with a four-digit year. 01/02/2024 is ambiguous; 31/01/2024 is not."""
    plain = unicodedata.normalize("NFKC", text).strip()
    with suppress(ValueError):
        return datetime.fromisoformat(plain).date()
    dates = set()
    for form in _DATE_FORMS:
        with suppress(ValueError):
            dates.add(datetime.strptime(plain, form).date())
    if not dates:
        raise BadInput(f"{quoted(text)} is not a date. Write it as YYYY-MM-DD.")
    if len(dates) > 1:
        raise BadInput(
            f"{quoted(text)} could be {min(dates)} or {max(dates)}. Write it as YYYY-MM-DD."
        )
    return dates.pop()
