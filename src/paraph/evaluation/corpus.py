"""Finding labelled signatures in folders and tables."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from paraph.errors import BadInput
from paraph.reading import Source
from paraph.reading.features import read_people
from paraph.reading.folders import GENUINE, entries, person_files

_DEPTH = 3


class Writer(NamedTuple):
    """One person's signatures, and skilled imitations of them, each in order of file name."""

    name: str
    genuine: list[Source]
    forged: list[Source]


class Corpus(NamedTuple):
    """Writers whose signatures were collected in the same way."""

    name: str
    writers: list[Writer]


def find_corpora(paths: Iterable[str | os.PathLike[str]]) -> list[Corpus]:
    """The corpora in these places. No signature file is opened.

    A corpus is a table of measurements, or a folder with a folder for each writer. That holds
    `genuine/`, or the genuine files themselves, and optionally `forged/`. A folder of corpora
    gives them all.
    """
    found: dict[Path, list[Writer]] = {}
    for path in map(Path, paths):
        try:
            here = dict(_folders(path, _DEPTH)) if path.is_dir() else {path: _table(path)}
        except OSError as error:
            raise BadInput(f"Cannot read {error.filename or path}: {error.strerror}.") from error
        if not here:
            raise BadInput(
                f"{path} holds no signatures. Give each writer a folder in it, with genuine/ and "
                "optionally forged/ inside."
            )
        found |= {place.resolve(): writers for place, writers in here.items()}
    return [Corpus(name, found[place]) for place, name in _names(list(found)).items()]


def _names(places: list[Path]) -> dict[Path, str]:
    """Each place's own name, with as many of its parents' as it takes to tell them apart."""
    names: dict[Path, str] = {}
    for depth in range(max((len(place.parts) for place in places), default=0), 0, -1):
        tails = {place: "/".join(place.parts[-depth:]) for place in places}
        counts = Counter(tails.values())
        names |= {place: tail for place, tail in tails.items() if counts[tail] == 1}
    return names


def _table(path: Path) -> list[Writer]:
    path.stat()
    try:
        people = read_people(path)
    except BadInput as error:
        raise type(error)(f"{path}: {error}") from error
    return [Writer(name, [*rows.genuine], [*rows.forged]) for name, rows in people.items()]


def _folders(folder: Path, depth: int) -> Iterator[tuple[Path, list[Writer]]]:
    children = [entry for entry in entries(folder) if entry.is_dir()]
    if any(child.name.lower() in GENUINE for child in children):
        if writer := _writer(folder):
            yield folder, [writer]
        return
    writers = {child: _writer(child) for child in children}
    if found := [writer for writer in writers.values() if writer]:
        yield folder, found
    if depth > 1:
        for child in (child for child, writer in writers.items() if not writer):
            yield from _folders(child, depth - 1)


def _writer(folder: Path) -> Writer | None:
    files = person_files(folder)
    return Writer(folder.name, [*files[0]], [*files[1]]) if files else None
