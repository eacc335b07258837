"""Pen recordings, recognised by their content. One module for each format."""

import codecs
import json
import re

from paraph.errors import BadInput, TooLarge
from paraph.reading.pen import columns, inkml, iso19794, jsignature, signature_pad, svc, topaz
from paraph.signatures.trace import MAX_POINTS, Trace

__all__ = ["MAX_BYTES", "read_pen"]

MAX_BYTES = 32 * 2**20

_JSON_START = re.compile(rb"\[\s*(?:[\[\]{]|\Z)")
#: signature_pad spends this many brackets and commas on a stroke of one point.
_MARKS_PER_POINT = 14


def read_pen(data: bytes) -> Trace | None:
    """Read a pen recording, or return None if the data is in none of their formats."""
    text = data.removeprefix(codecs.BOM_UTF8).strip()
    for start, read, content in (
        (svc.START, svc.read, text),
        (_JSON_START, _read_json, text),
        (iso19794.START, iso19794.read, data),
        (inkml.START, inkml.read, text),
        (jsignature.START, jsignature.read_base30, text),
        (topaz.START, topaz.read, text),
    ):
        if start.match(content):
            if len(data) > MAX_BYTES:
                raise TooLarge(f"The recording is larger than the limit of {MAX_BYTES >> 20} MiB.")
            return read(content)
    return columns.read(data, MAX_BYTES)


def _read_json(text: bytes) -> Trace:
    if sum(map(text.count, (b"[", b"{", b","))) > _MARKS_PER_POINT * MAX_POINTS:
        raise TooLarge(f"The JSON holds more values than {MAX_POINTS:,} points, the limit, need.")
    try:
        strokes = json.loads(text)
    except json.JSONDecodeError as error:
        raise BadInput(
            f"The JSON is truncated or damaged at line {error.lineno}, column {error.colno}."
        ) from error
    except (ValueError, RecursionError) as error:
        raise BadInput("The JSON is not UTF-8, or has absurd numbers or nesting.") from error
    if strokes and isinstance(strokes[0], dict) and "x" in strokes[0]:
        return jsignature.read_native(strokes)
    return signature_pad.read(strokes)
