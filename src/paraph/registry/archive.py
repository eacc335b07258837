"""The archive format: a ZIP file of a manifest, any custom model, and JSON Lines files."""

import base64
from collections.abc import Callable, Mapping
from datetime import date, datetime
from typing import Any, NamedTuple

from paraph.registry.records import Contents
from paraph.signatures import TYPES

FORMAT = "paraph archive"
VERSION = 1
MANIFEST = "manifest.json"
MODEL = "model.safetensors"


class Codec(NamedTuple):
    """How one field is written as JSON and read back."""

    json_type: type
    write: Callable[[Any], Any] = lambda value: value
    read: Callable[[Any], Any] = lambda value: value
    optional: bool = False


def _optional(codec: Codec) -> Codec:
    return codec._replace(optional=True)


def _one_of(*allowed: str) -> Codec:
    return Codec(str, read=lambda value: allowed[allowed.index(value)])


_TEXT, _FLAG = Codec(str), Codec(bool)
_TIME = Codec(str, datetime.isoformat, lambda text: datetime.fromisoformat(text).astimezone())
_BYTES = Codec(str, lambda data: base64.b64encode(data).decode(), base64.b64decode)
_KIND = _one_of(*TYPES)

#: The fields of each line, by file. A release may add to these, but must go on reading them.
FILES: dict[str, dict[str, Codec]] = {
    "people": {"name": _TEXT, "token": _TEXT, "enrolled": _TIME, "template": _optional(_BYTES)},
    "references": {
        "person": _TEXT,
        "id": _TEXT,
        "kind": _KIND,
        "forgery": _FLAG,
        "status": _one_of("active", "held", "confirmed"),
        "signed": _optional(Codec(str, date.isoformat, date.fromisoformat)),
        "added": _TIME,
        "data": _BYTES,
    },
    "fingerprints": {"person": _TEXT, "seen": _BYTES, "value": _BYTES},
    "batches": {"id": _TEXT, "name": _optional(_TEXT), "started": _TIME, "model": _TEXT},
    "events": {
        "id": _TEXT,
        "time": _TIME,
        "action": _TEXT,
        "decision": _optional(_one_of("accept", "review", "reject")),
        **dict.fromkeys(["actor", "person", "reason", "about", "batch"], _optional(_TEXT)),
        **dict.fromkeys(["reference", "input", "note"], _optional(_TEXT)),
        **dict.fromkeys(["lookup", "once", "request"], _optional(_BYTES)),
        "batch_row": _optional(Codec(int)),
        "detail": Codec(dict),
    },
    "waiting": {"id": _TEXT},
    "questioned": {
        "about": _TEXT,
        "decided": _optional(_TIME),
        "person": _optional(_TEXT),
        "kind": _KIND,
        "data": _BYTES,
        **dict.fromkeys(["seen", "fingerprint"], _optional(_BYTES)),
    },
}


def contents(counts: Mapping[str, int]) -> Contents:
    return Contents(counts["people"], counts["references"], counts["events"], counts["waiting"])


def encode(file: str, row: Mapping[Any, Any]) -> dict[str, Any]:
    return {
        name: None if row[name] is None else codec.write(row[name])
        for name, codec in FILES[file].items()
    }


def decode(file: str, line: Mapping[str, Any]) -> dict[str, Any]:
    row: dict[str, Any] = {}
    for name, codec in FILES[file].items():
        value = line.get(name)
        if not (isinstance(value, codec.json_type) or (value is None and codec.optional)):
            raise ValueError(f"a line of {file}.jsonl has no usable {name}")
        row[name] = None if value is None else codec.read(value)
    return row
