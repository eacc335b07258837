"""ISO/IEC 19794-7:2007, full format, as worked out from public descriptions and sample files."""

import io
import re
from typing import NamedTuple

import numpy as np

from paraph.errors import BadInput
from paraph.reading.cells import quoted
from paraph.signatures.trace import Column, Trace, check_count

START = re.compile(rb"S(?:DI|CD)\0")

_EDITION_2007 = b"SDI\0 10\0"
_CHANNELS = (
    *("X", "Y", "Z", "VX", "VY", "AX", "AY", "T"),
    *("DT", "F", "S", "TX", "TY", "AZ", "EL", "R"),
)
_SIGNED = ("X", "Y")
_SCALED, _CONSTANT = 0x80, 0x04
#: Minimum, maximum, mean and deviation: two bytes follow for each.
_STATISTICS = 0x78


class _Channel(NamedTuple):
    scale: float
    constant: bool


def read(data: bytes) -> Trace:
    file = io.BytesIO(data)
    edition = _take(file, len(_EDITION_2007))
    if edition != _EDITION_2007:
        mark = edition.replace(b"\0", b" ").decode("latin-1").strip()
        raise BadInput(
            f"This is a later edition of ISO/IEC 19794-7, marked {quoted(mark)}. "
            "Only the full format of 2007 is read."
        )
    mask = _number(file, 2)
    present = [name for bit, name in enumerate(_CHANNELS) if mask & 0x8000 >> bit]
    channels = {name: _channel(file) for name in present}
    stored = [name for name in present if not channels[name].constant]
    if not {"X", "Y"} <= set(stored):
        raise BadInput("The ISO/IEC 19794-7 record has no X or no Y channel.")
    _take(file, 2)  # reserved, and whether extended data follows the samples
    check_count(count := _number(file, 3))
    sample = np.dtype([(name, "u1" if name == "S" else ">u2") for name in stored])
    samples = np.frombuffer(_take(file, count * sample.itemsize), sample)
    values: dict[str, Column] = {
        name: (samples[name] - 32768.0 * (name in _SIGNED)) / channels[name].scale
        for name in stored
    }
    t = values.get("T")
    if t is None and "DT" in channels:
        # A constant step is given as its scale, the samples in a second.
        t = np.cumsum(values.get("DT", np.full(count, 1 / channels["DT"].scale)))
    return Trace(values["X"], values["Y"], t, values.get("F"), pen_down=values.get("S"), y_up=True)


def _channel(file: io.BytesIO) -> _Channel:
    flags = _number(file, 1)
    scale = 1.0
    if flags & _SCALED:
        exponent, fraction = divmod(_number(file, 2), 2048)
        scale = (1 + fraction / 2048) * 2.0 ** (exponent - 16)
    _take(file, 2 * (flags & _STATISTICS).bit_count())
    return _Channel(scale, bool(flags & _CONSTANT))


def _number(file: io.BytesIO, size: int) -> int:
    return int.from_bytes(_take(file, size), "big")


def _take(file: io.BytesIO, size: int) -> bytes:
    if len(data := file.read(size)) < size:
        raise BadInput("The ISO/IEC 19794-7 record is truncated.")
    return data
