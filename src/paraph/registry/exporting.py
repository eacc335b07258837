"""Writing one moment of a registry to an archive."""

import json
import os
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from sqlalchemy import Connection, Select, func, select

from paraph.errors import BadInput
from paraph.files import replacing
from paraph.intake import Progress
from paraph.registry import archive, reviews, tables
from paraph.registry.audit import Act
from paraph.registry.records import Contents
from paraph.registry.tables import events, fingerprints, names, people, specimens, waiting
from paraph.registry.templates import Templates
from paraph.registry.values import now

_QUERIES: dict[str, Select[Any]] = {
    "people": select(*names.c["name", "token", "enrolled"], people.c.template)
    .join(people, people.c.token == names.c.token)
    .order_by(names.c.seq),
    "references": select(specimens).order_by(specimens.c.seq),
    "fingerprints": select(fingerprints)
    .join(people, people.c.token == fingerprints.c.person)
    .order_by(fingerprints.c.seq),
    "batches": select(tables.batches).order_by(tables.batches.c.seq),
    "events": select(events).order_by(events.c.seq),
    "waiting": select(events.c.id)
    .join(waiting, waiting.c.seq == events.c.seq)
    .order_by(waiting.c.seq),
    "questioned": select(tables.questioned).order_by(tables.questioned.c.seq),
}


def export(templates: Templates, path: str | os.PathLike[str], act: Act) -> Contents:
    database = templates.database
    if os.path.realpath(path) in [database.location + side for side in ("", "-wal", "-shm")]:
        raise BadInput(f"{os.fspath(path)} is the registry itself: export to another file.")
    with (
        replacing(path) as file,
        ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as zipped,
        database.snapshot() as connection,
    ):
        counts = _write(connection, zipped, templates.progress)
    contents = archive.contents(counts)
    with database.write() as connection:
        act.record(connection, "export", contents.to_dict())
    return contents


def _write(connection: Connection, zipped: ZipFile, progress: Progress) -> dict[str, int]:
    counts = {
        name: connection.scalars(
            select(func.count()).select_from(query.order_by(None).subquery())
        ).one()
        for name, query in _QUERIES.items()
    }
    manifest = {
        "format": archive.FORMAT,
        "version": archive.VERSION,
        "created": now().isoformat(),
        "settings": reviews.read_settings(connection).to_dict(),
        "counts": counts,
    }
    zipped.writestr(archive.MANIFEST, json.dumps(manifest, indent=2))
    if model := connection.scalar(select(tables.model.c.data)):
        zipped.writestr(archive.MODEL, model)
    done, total = 0, sum(counts.values())
    for name, query in _QUERIES.items():
        with zipped.open(f"{name}.jsonl", "w", force_zip64=True) as lines:
            for rows in (
                connection.execute(query.execution_options(yield_per=64)).mappings().partitions()
            ):
                lines.writelines(
                    f"{json.dumps(archive.encode(name, row))}\n".encode() for row in rows
                )
                done += len(rows)
                progress(done, total)
    return counts
