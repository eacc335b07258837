"""Tables of features from another extractor: one signature a row, one feature a column."""

import os
import unicodedata
from collections.abc import Iterator
from itertools import chain, islice
from typing import NamedTuple

from paraph.errors import BadInput, TooLarge
from paraph.reading.cells import quoted, readings
from paraph.reading.tables import NotATable, Row, Table, open_table
from paraph.signatures.measurements import Measurements, column_key

#: Limits on a table that is enrolled or checked. One for training has none.
MAX_ROWS = 1000
MAX_WORKBOOK_BYTES = 64 << 20

PERSON = ("person", "person id", "writer", "writer id", "signer", "subject", "user", "user id")
_NEUTRAL_LABEL = ("label", "class", "target")
LABEL = (*_NEUTRAL_LABEL, "genuine", "is genuine", "forged", "is forged", "forgery")
#: Columns that may hold numbers and are still not features.
_NOTES = ("", "id", "index", "row", "sample", "file", "name", "date", "signed", "note", "notes")

_FORGED = dict.fromkeys(("genuine", "real", "original", "authentic", "g"), False) | dict.fromkeys(
    ("forged", "forgery", "fake", "skilled", "imitation", "f"), True
)
_YES = dict.fromkeys(("1", "1.0", "true", "yes", "y"), True) | dict.fromkeys(
    ("0", "0.0", "false", "no", "n"), False
)
_CHUNK_ROWS = 1024
_SAMPLED_ROWS = 50


class Sample(NamedTuple):
    """One row. `person` is empty if the table has no such column."""

    person: str
    forged: bool
    measurements: Measurements


class Rows(NamedTuple):
    """One person's rows, in the table's order."""

    genuine: list[Measurements]
    forged: list[Measurements]


def read_measurements(data: bytes) -> list[Measurements] | None:
    """The rows of one person's table, or None if `data` is not a table of numbers."""
    try:
        with open_table(data, max_workbook_bytes=MAX_WORKBOOK_BYTES) as table:
            samples = list(islice(_samples(table), MAX_ROWS + 1))
    except NotATable:
        return None
    if len(samples) > MAX_ROWS:
        raise TooLarge(f"The table has more than {MAX_ROWS:,} rows of measurements.")
    if len(people := {sample.person for sample in samples}) > 1:
        raise BadInput(f"The table has rows of {len(people)} people. Give one person's rows.")
    if len({sample.forged for sample in samples}) > 1:
        raise BadInput("The table has both genuine and forged rows. Give each in its own file.")
    return [sample.measurements for sample in samples]


def read_people(source: bytes | str | os.PathLike[str]) -> dict[str, Rows]:
    """Everybody's rows in a table with a person column. With no label column all are genuine."""
    people: dict[str, Rows] = {}
    with open_table(source) as table:
        if table.column(*PERSON) is None:
            raise BadInput("The table needs a column named person.")
        for person, forged, measurements in _samples(table):
            rows = people.setdefault(person, Rows([], []))
            (rows.forged if forged else rows.genuine).append(measurements)
    return people


def _samples(table: Table) -> Iterator[Sample]:
    rows = iter(table)
    top = list(islice(rows, _SAMPLED_ROWS))
    person, label = table.column(*PERSON), _label_column(table, top)
    features = _feature_columns(table, top)
    names = [table.keys[column] for column in features]
    rows = chain(top, rows)
    while chunk := list(islice(rows, _CHUNK_ROWS)):
        for row, values in zip(chunk, table.parse(chunk, features), strict=True):
            if column_key(row.cells[0]).rstrip(":") in ("total", "totals", "grand total"):
                raise BadInput(f"Line {row.line} is a row of totals. Remove it.")
            if person is not None and not row.cells[person]:
                raise BadInput(f"Line {row.line} names no person.")
            yield Sample(
                "" if person is None else unicodedata.normalize("NFC", row.cells[person]),
                label is not None and is_forged(row, label, table.keys[label]),
                Measurements(names, values),
            )


def _label_column(table: Table, rows: list[Row]) -> int | None:
    """The column with a label's name, or else one that says genuine or forged under any name."""
    if (named := table.column(*LABEL)) is not None:
        return named
    for column in range(len(table.keys)):
        words = {column_key(row.cells[column]) for row in rows}
        if words <= _FORGED.keys() and any(len(word) > 1 for word in words):
            return column
    return None


def _feature_columns(table: Table, rows: list[Row]) -> list[int]:
    """The named columns that hold mostly numbers. Columns of text are passed over."""
    features = []
    for column, key in enumerate(table.keys):
        if key not in PERSON + LABEL + _NOTES:
            filled = [row.cells[column] for row in rows if row.cells[column]]
            if filled and 2 * sum(bool(readings(cell)) for cell in filled) >= len(filled):
                features.append(column)
    if not features:
        raise NotATable("The table has no column of numbers.")
    # Columns may be called 0, 1, 2, but a fraction in the header means that it is a row of data.
    if any(readings(key) and not key.isdigit() for key in table.keys):
        raise BadInput("The table's first row must name its columns.")
    return features


def is_forged(row: Row, column: int, heading: str) -> bool:
    """Read a row's label. 1 and 0 need a `heading` that says which is which."""
    word = column_key(row.cells[column])
    if word in _YES and heading in LABEL and heading not in _NEUTRAL_LABEL:
        return _YES[word] == ("forge" in heading)
    if word in _FORGED:
        return _FORGED[word]
    raise BadInput(
        f"Line {row.line}: the label {quoted(row.cells[column])} is neither genuine nor forged. "
        "Use those words, or 1 and 0 in a column named genuine or forged."
    )
