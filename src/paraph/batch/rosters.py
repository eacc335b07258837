"""Whom to enrol, and with which files: from a folder per person or from a table."""

import json
import sqlite3
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from datetime import date
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from paraph.batch.listing import Document, Listing, NotAListing, cell, naming, open_listing
from paraph.errors import BadInput
from paraph.reading.cells import parse_date
from paraph.reading.features import LABEL, is_forged, read_people
from paraph.reading.folders import GENUINE, entries, folder_files
from paraph.reading.tables import NotATable, Row
from paraph.signatures import Measurements
from paraph.signatures.measurements import column_key


class Specimen(NamedTuple):
    """One signature to enrol, or one sheet of them."""

    source: Document | Measurements
    forgery: bool = False
    signed: date | None = None


#: A person with their specimens, or with what is wrong with them.
Entry = tuple[str, list[Specimen] | BadInput]


@contextmanager
def open_roster(path: Path) -> Iterator[tuple[int, Iterator[Entry]]]:
    """How many people there are, and each of them once."""
    if path.is_dir():
        folders = _folders(path)
        yield len(folders), ((folder.name, _folder_specimens(folder)) for folder in folders)
        return
    try:
        with open_listing(path):
            pass
    except NotAListing as error:
        people = _measured(path, error)
        yield len(people), iter(people)
        return
    # One person's rows may stand anywhere in the table, so they are sorted on disk.
    with open_listing(path) as listing, closing(sqlite3.connect("")) as sorter:
        sorter.execute("CREATE TABLE rows (person TEXT, line INTEGER, row TEXT)")
        rows = ((_person(listing, row), row.line, json.dumps(row)) for row in listing)
        sorter.executemany("INSERT INTO rows VALUES (?, ?, ?)", rows)
        (total,) = sorter.execute("SELECT count(DISTINCT person) FROM rows").fetchone()
        found = sorter.execute("SELECT person, row FROM rows ORDER BY person, line")
        yield (
            total,
            (
                (person, _row_specimens(listing, [Row(*json.loads(row)) for _, row in group]))
                for person, group in groupby(found, key=lambda pair: pair[0])
            ),
        )


def _folders(path: Path) -> list[Path]:
    try:
        folders = [entry for entry in entries(path.absolute()) if entry.is_dir()]
    except OSError as error:
        raise BadInput(f"Cannot read {path}: {error.strerror}.") from error
    if not folders or any(folder.name.lower() in GENUINE for folder in folders):
        raise BadInput(f"{path} must hold a folder for each person, named by their id.")
    return folders


def _folder_specimens(folder: Path) -> list[Specimen] | BadInput:
    try:
        genuine, forged = folder_files(folder)
    except BadInput as error:
        return error
    return _specimens(list(map(Document, genuine)), list(map(Document, forged)))


def _measured(path: Path, not_a_listing: BadInput) -> list[Entry]:
    try:
        with naming(path):
            people = read_people(path)
    except NotATable:
        raise not_a_listing from None
    return [(person, _specimens(*rows)) for person, rows in people.items()]


def _specimens(
    genuine: Sequence[Document | Measurements], forged: Sequence[Document | Measurements]
) -> list[Specimen]:
    return [*map(Specimen, genuine), *(Specimen(source, forgery=True) for source in forged)]


def _person(listing: Listing, row: Row) -> str:
    try:
        return unicodedata.normalize("NFC", listing.person(row))
    except BadInput:
        return f"(line {row.line})"  # it is reported under this name, and never enrolled


def _row_specimens(listing: Listing, rows: list[Row]) -> list[Specimen] | BadInput:
    label, signed = listing.column(*LABEL), listing.column("signed", "signed on", "signing date")
    heading = "" if label is None else column_key(listing.header[label])
    specimens = []
    for row in rows:
        try:
            listing.person(row)
            day = cell(row, signed)
            specimen = Specimen(listing.document(row), signed=parse_date(day) if day else None)
        except BadInput as error:
            return BadInput(f"Line {row.line}: {error}")
        # An empty label means genuine, unless it is the column for genuine that is left empty.
        if label is not None and (row.cells[label] or "genuine" in heading):
            try:
                forgery = is_forged(row, label, heading)
            except BadInput as error:
                return error
            specimen = specimen._replace(forgery=forgery)
        specimens.append(specimen)
    return specimens
