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
#: Version, whether times follow, whether pressures follow, whether it is upright.
_HEADER = struct.Struct("<B???")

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

    Points in the air only part the strokes, and are not kept. In the attributes, `y` grows
    downward, `stroke` counts from 0, and `upright` tells whether the direction of `y` was stated.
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
        xs = _column("x", x)
        count = len(xs)
        force = None if pressure is None else _column("pressure", pressure, count)
        if pen_down is not None:
            down = _column("pen_down", pen_down, count) != 0
        elif force is not None and force.any():
            down = force != 0
        else:
            down = np.ones(count, np.bool_)
        starts = np.zeros(count, np.bool_)
        starts[1:] = ~down[:-1]
        if stroke is not None:
            labels = _column("stroke", stroke, count)
            starts[1:] |= labels[1:] != labels[:-1]
        starts = starts[down]
        starts[:1] = False
        ys = _column("y", y, count)[down]
        times = None if t is None else _column("t", t, count)[down]

        self.x: Column = xs[down]
        self.y: Column = 0.0 - ys if y_up else ys
        self.t: Column | None = times if times is not None and _varies(times) else None
        # A mouse reports one pressure while its button is down, and 0 as it comes up.
        sensed = force is not None and _varies(force[down & (force != 0)])
        self.pressure: Column | None = force[down] if force is not None and sensed else None
        self.stroke: NDArray[np.int64] = np.cumsum(starts, dtype=np.int64)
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
        return hashlib.sha256(self._header() + self._columns()).hexdigest()

    def to_bytes(self) -> bytes:
        return self._header() + zlib.compress(self._columns(), 1)

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        try:
            version, timed, pressed, upright = _HEADER.unpack_from(data)
            if version != _VERSION:
                raise BadInput(f"The stored trace has format {version}: upgrade Paraph to read it.")
            width = 3 + timed + pressed
            raw = zlib.decompressobj().decompress(data[_HEADER.size :], 8 * width * MAX_POINTS)
            x, y, stroke, *rest = np.frombuffer(raw, "<f8").reshape(width, -1)
        except (struct.error, zlib.error, ValueError) as error:
            raise BadInput("The stored trace is damaged.") from error
        t, pressure = rest[0] if timed else None, rest[-1] if pressed else None
        return cls(
            x, y, t, pressure, stroke, pen_down=np.ones(len(x)), y_up=False if upright else None
        )

    def _header(self) -> bytes:
        return _HEADER.pack(_VERSION, self.timed, self.pressure is not None, self.upright)

    def _columns(self) -> bytes:
        columns = (self.x, self.y, self.stroke, self.t, self.pressure)
        return np.array([each for each in columns if each is not None], "<f8").tobytes()


def check_count(points: int) -> None:
    """Refuse a trace of this many points if it is past the limit."""
    if points > MAX_POINTS:
        raise TooLarge(f"The trace has more than {MAX_POINTS:,} points, which is the limit.")


def _column(name: str, values: ArrayLike, count: int | None = None) -> Column:
    try:
        column = np.asarray(values, np.float64)
    except (TypeError, ValueError, OverflowError) as error:
        raise BadInput(f"The trace's {name} must be numbers.") from error
    if column.ndim != 1:
        raise BadInput(f"The trace's {name} must be a flat list, with one number for each point.")
    check_count(len(column))
    if count is not None and len(column) != count:
        raise BadInput(f"The trace has {count} values of x but {len(column)} of {name}.")
    usable = np.abs(column) < _MAX_VALUE
    if not usable.all():
        at = int(usable.argmin())
        value = "NaN or missing" if np.isnan(column[at]) else f"out of range ({column[at]})"
        raise BadInput(f"The trace's {name} is {value} at point {at + 1}.")
    return column


def _varies(column: Column) -> bool:
    """Devices with no clock or no pressure sensor fill the column with one value."""
    return bool((column != column[:1]).any())
