"""A signature as the positions of a pen or a finger."""

import hashlib
import struct
import zlib
from functools import cached_property
from typing import ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from paraph.errors import BadInput, TooLarge

#: Over three minutes of signing at 1,000 points a second.
MAX_POINTS = 200_000

#: Larger numbers are no readings. Nanoseconds since 1970 stay below it.
_MAX_VALUE = 1e20

_VERSION = 1
#: Version; whether times follow, and pressures; whether it is marked, and upright.
_HEADER = struct.Struct("<B????")

Column = NDArray[np.float64]


class Trace:
    """The points at which a pen touched the surface, in the order of writing.

    Every argument has one value for each point, in any unit and from any origin.

    - `x` grows to the right. `y_up` says whether `y` grows upward or, as on a screen, downward.
      Left unsaid, the trace is drawn as on a screen and matched whichever way up fits.
    - `t` is the time, in seconds, milliseconds, microseconds or nanoseconds.
    - `pressure` is zero in the air. A constant pressure is none.
    - `stroke` changes wherever a new stroke starts.
    - `pen_down` is zero or false in the air, and overrides what `pressure` says of that.

    Points in the air only part the strokes, and are not kept. In the attributes, `y` grows downward
    and `stroke` counts from 0. `marked` tells whether the strokes were stated, or are left to be
    found from gaps, and `upright` whether the direction of `y` was.
    """

    kind: ClassVar[str] = "trace"

    def __init__(
        self,
        x: ArrayLike,
        y: ArrayLike,
        t: ArrayLike | None = None,
        pressure: ArrayLike | None = None,
        stroke: ArrayLike | None = None,
        *,
        pen_down: ArrayLike | None = None,
        y_up: bool | None = None,
    ) -> None:
        given = {"t": t, "pressure": pressure, "stroke": stroke, "pen_down": pen_down}
        columns = _columns({"x": x, "y": y} | {k: v for k, v in given.items() if v is not None})
        starts = np.zeros(len(columns["x"]), np.bool_)
        if "stroke" in columns:
            np.not_equal(columns["stroke"][1:], columns["stroke"][:-1], out=starts[1:])
        contact = columns.get("pen_down", columns.get("pressure"))
        if contact is not None and not contact.all() and (pen_down is not None or contact.any()):
            down = contact != 0
            starts[1:] |= ~down[:-1]
            starts = starts[down]
            starts[:1] = False
            columns = {name: column[down] for name, column in columns.items()}
        times, force = columns.get("t"), columns.get("pressure")

        self.x: Column = columns["x"]
        self.y: Column = 0.0 - columns["y"] if y_up else columns["y"]
        self.t: Column | None = times if times is not None and _varies(times) else None
        # A mouse reports one pressure while its button is down, and 0 as it comes up.
        sensed = force is not None and _varies(force[force != 0])
        self.pressure: Column | None = force if sensed else None
        self.stroke: NDArray[np.int64] = starts.cumsum(dtype=np.int64)
        self.marked = stroke is not None or bool(starts.any())
        self.upright = y_up is not None

    def __len__(self) -> int:
        return len(self.x)

    def __repr__(self) -> str:
        return f"<Trace of {len(self)} points, {'timed' if self.timed else 'untimed'}>"

    @property
    def timed(self) -> bool:
        return self.t is not None

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self._header() + self._body()).hexdigest()

    def to_bytes(self) -> bytes:
        return self._header() + zlib.compress(self._body(), 1)

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        try:
            version, timed, pressed, marked, upright = _HEADER.unpack_from(data)
            if version != _VERSION:
                raise BadInput(f"The stored trace has format {version}: upgrade Paraph to read it.")
            width = 3 + timed + pressed
            raw = zlib.decompressobj().decompress(data[_HEADER.size :], 8 * width * MAX_POINTS)
            x, y, stroke, *rest = np.frombuffer(raw, "<f8").reshape(width, -1)
        except (struct.error, zlib.error, ValueError) as error:
            raise BadInput("The stored trace is damaged.") from error
        t, pressure = rest[0] if timed else None, rest[-1] if pressed else None
        return cls(
            x,
            y,
            t,
            pressure,
            stroke if marked else None,
            pen_down=np.ones(len(x)),
            y_up=False if upright else None,
        )

    def _header(self) -> bytes:
        return _HEADER.pack(
            _VERSION, self.timed, self.pressure is not None, self.marked, self.upright
        )

    def _body(self) -> bytes:
        columns = (self.x, self.y, self.stroke, self.t, self.pressure)
        return np.array([each for each in columns if each is not None], "<f8").tobytes()


def check_count(points: int) -> None:
    """Refuse a trace of this many points if it is past the limit."""
    if points > MAX_POINTS:
        raise TooLarge(f"The trace has more than {MAX_POINTS:,} points, which is the limit.")


def _columns(given: dict[str, ArrayLike]) -> dict[str, Column]:
    """Checked copies of the arguments."""
    columns: list[Column] = []
    for name, values in given.items():
        try:
            columns.append(column := np.asarray(values, np.float64))
        except (TypeError, ValueError, OverflowError) as error:
            raise BadInput(f"The trace's {name} must be numbers.") from error
        if column.ndim != 1:
            raise BadInput(f"The trace's {name} must be a flat list, with a number for each point.")
        check_count(len(column))
        if len(column) != (count := len(columns[0])):
            raise BadInput(f"The trace has {count} values of x but {len(column)} of {name}.")
    table = np.array(columns)
    if not np.abs(table).max(initial=0) < _MAX_VALUE:
        row, at = np.argwhere(~(np.abs(table) < _MAX_VALUE))[0]
        fault = "NaN or missing" if np.isnan(table[row, at]) else f"out of range ({table[row, at]})"
        raise BadInput(f"The trace's {list(given)[row]} is {fault} at point {at + 1}.")
    return dict(zip(given, table, strict=True))


def _varies(column: Column) -> bool:
    """Devices with no clock or no pressure sensor fill the column with one value."""
    return len(column) > 1 and bool(column[0] != column[-1] or (column != column[0]).any())
