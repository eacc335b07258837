"""Adding an archive's contents to a registry, in one transaction."""

import json
import os
import zlib
from collections.abc import Iterator
from functools import partial
from typing import Any
from zipfile import BadZipFile, ZipFile

from sqlalchemy import Connection, select

from paraph.errors import BadInput, Conflict, TooLarge
from paraph.intake import Progress
from paraph.registry import archive, models, people, reviews, tables
from paraph.registry.audit import Act
from paraph.registry.people import Packed
from paraph.registry.records import Contents, ReviewSettings
from paraph.registry.tables import events
from paraph.registry.templates import Templates, readable
from paraph.registry.values import person_id
from paraph.verification import Model

#: In one line, the manifest or the model. An archive as a whole has no limit.
MAX_BYTES = 256 * 2**20

_CHUNK_ROWS, _CHUNK_BYTES = 500, 16 * 2**20
_DAMAGE = (BadZipFile, zlib.error, EOFError, LookupError, TypeError, ValueError, OverflowError)

Rows = list[dict[str, Any]]


def import_(templates: Templates, path: str | os.PathLike[str], act: Act) -> Contents:
    name = os.fspath(path)
    try:
        with ZipFile(path) as zipped:
            manifest = _manifest(zipped, name)
            contents = archive.contents(manifest["counts"])
            with templates.database.change() as connection:
                importer = _Importer(connection, zipped, manifest, templates.progress)
                importer.run(act)
                act.record(connection, "import", contents.to_dict())
            return contents
    except OSError as error:
        raise BadInput(f"Cannot read {name}: {error.strerror or error}.") from error
    except (*_DAMAGE, AttributeError, RuntimeError) as error:
        raise BadInput(f"{name} is not a Paraph archive, or it is damaged ({error}).") from error


def _manifest(zipped: ZipFile, name: str) -> dict[str, Any]:
    manifest: dict[str, Any] = json.loads(_member(zipped, archive.MANIFEST))
    if manifest["format"] != archive.FORMAT:
        raise ValueError("its manifest names another format")
    if manifest["version"] > archive.VERSION:
        raise BadInput(
            f"{name} has archive version {manifest['version']}, and this version of Paraph reads "
            f"up to version {archive.VERSION}: upgrade Paraph."
        )
    return manifest


def _member(zipped: ZipFile, name: str) -> bytes:
    with zipped.open(name) as file:
        return _within_limit(file.read(MAX_BYTES + 1), name)


def _within_limit(data: bytes, name: str) -> bytes:
    if len(data) > MAX_BYTES:
        raise TooLarge(f"The archive's {name} holds an entry of over {MAX_BYTES >> 20} MiB.")
    return data


class _Importer:
    def __init__(
        self, connection: Connection, zipped: ZipFile, manifest: dict[str, Any], progress: Progress
    ) -> None:
        self._connection = connection
        self._zipped = zipped
        self._manifest = manifest
        self._progress = progress
        self._done = 0
        self._tokens: set[str] = set()

    def run(self, act: Act) -> None:
        connection = self._connection
        restoring = not people.count(connection)
        for rows in self._chunks("people"):
            self._add_people(rows)
        for file, table in (
            ("references", tables.specimens),
            ("fingerprints", tables.fingerprints),
        ):
            for rows in self._chunks(file):
                if not self._tokens.issuperset(row["person"] for row in rows):
                    raise ValueError(f"{file}.jsonl names a person who is not in it")
                connection.execute(table.insert(), rows)
        for rows in self._chunks("batches"):
            connection.execute(tables.batches.insert(), rows)
        for rows in self._chunks("events"):
            if connection.scalar(select(events.c.id).where(_among(rows)).limit(1)):
                raise Conflict("The archive's audit trail is in this registry already.")
            connection.execute(events.insert(), rows)
        for rows in self._chunks("waiting"):
            queued = select(*events.c["seq", "batch", "reason"]).where(_among(rows))
            connection.execute(tables.waiting.insert().from_select(tables.waiting.c.keys(), queued))
        for rows in self._chunks("questioned"):
            connection.execute(tables.questioned.insert(), rows)
        if restoring:
            self._adopt_model_and_settings(act)

    def _add_people(self, rows: Rows) -> None:
        known = people.names_of(self._connection, (row["token"] for row in rows))
        for row in rows:
            person, token = person_id(row["name"]), row["token"]
            if people.find(self._connection, person):
                raise Conflict(f"{person!r} is enrolled here already, so nothing was imported.")
            if token in known:
                raise Conflict(f"{person!r} has been erased here, so nothing was imported.")
            people.create(
                self._connection, person, token, row["enrolled"], _packed(row["template"])
            )
            self._tokens.add(token)

    def _adopt_model_and_settings(self, act: Act) -> None:
        custom = archive.MODEL in self._zipped.namelist()
        model = Model.from_bytes(_member(self._zipped, archive.MODEL)) if custom else None
        models.switch(self._connection, model, act)
        reviews.write_settings(self._connection, ReviewSettings(**self._manifest["settings"]))

    def _chunks(self, file: str) -> Iterator[Rows]:
        counts, name = self._manifest["counts"], f"{file}.jsonl"
        expected = self._done + counts[file]
        rows: Rows = []
        size = 0
        with self._zipped.open(name) as lines:
            for line in iter(partial(lines.readline, MAX_BYTES + 1), b""):
                rows.append(archive.decode(file, json.loads(_within_limit(line, name))))
                size += len(line)
                self._done += 1
                if len(rows) == _CHUNK_ROWS or size > _CHUNK_BYTES:
                    yield rows
                    self._progress(self._done, sum(counts.values()))
                    rows, size = [], 0
        if self._done != expected:
            raise ValueError(
                f"{name} does not have the {counts[file]} lines that the manifest states"
            )
        if rows:
            yield rows
            self._progress(self._done, sum(counts.values()))


def _among(rows: Rows) -> Any:
    return events.c.id.in_([row["id"] for row in rows])


def _packed(template: bytes | None) -> Packed:
    """A template only saves a rebuild. Without a readable one, no model matches the person's."""
    usable = readable(template)
    return Packed.of(usable) if usable else Packed(model="")
