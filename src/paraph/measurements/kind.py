"""Describing and comparing rows of measurements."""

import json
import math
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from paraph.errors import BadInput
from paraph.kinds import Alignment, Arrays, Description, Floats
from paraph.reading.cells import quoted
from paraph.signatures.measurements import Measurements

#: A value counts as at most this many times the population's range outside it.
_REACH = 3.0
#: Rows are copies if they differ by under this share of what one writer's signatures differ by.
_COPY = 0.03
_FINGERPRINT_FEATURES = 256
_NAMES_SHOWN = 5


class MeasurementKind:
    """Compares rows by how far apart they lie, against how much one writer's rows usually vary."""

    def __init__(self, learned: Arrays) -> None:
        #: The features that the model was trained on, in the order of every array here.
        self.names: tuple[str, ...] = tuple(json.loads(learned["names"].tobytes()))
        self._low, self._span = learned["low"], learned["span"]
        self._mean, self._variation = learned["mean"], learned["variation"]
        self._projection = learned["projection"]
        self._marked = slice(None, None, -(-len(self.names) // _FINGERPRINT_FEATURES))

    def describe(self, signature: Measurements) -> Description:
        values = select(signature, self.names)
        scaled = scale(values, self._low, self._span)
        steps = ((scaled - self._mean) / self._variation).astype(np.float32)
        summary = steps @ self._projection
        rarity = np.log1p([_size(summary), _size(steps)], dtype=np.float32)
        return Description(
            summary, rarity, {"steps": steps}, values[self._marked].copy().view("u1")
        )

    def align(self, questioned: Description, reference: Description) -> Alignment:
        """The regions are the features, and a cost of 1 is one writer's usual variation."""
        costs = np.abs(questioned.detail["steps"] - reference.detail["steps"])
        first, second = questioned.summary, reference.summary
        distances = [_size(first - second), _size(_unit(first) - _unit(second)), _size(costs)]
        return Alignment(np.array(distances, np.float32), costs, costs)

    def copies(
        self, fingerprint: NDArray[np.uint8], others: NDArray[np.uint8]
    ) -> NDArray[np.bool_]:
        low, span = self._low[self._marked], self._span[self._marked]
        own, rest = (scale(each.copy().view("f8"), low, span) for each in (fingerprint, others))
        gaps = (rest - own) / self._variation[self._marked]
        return np.asarray(np.square(gaps).mean(axis=1) < _COPY**2)


def select(row: Measurements, names: tuple[str, ...]) -> NDArray[np.float64]:
    """The values of these features. Other features do no harm, but none of these may be missing."""
    if row.names == names:
        return row.values
    values = dict(zip(row.names, row.values, strict=True))
    if missing := [name for name in names if name not in values]:
        unknown = sorted(values.keys() - set(names))
        besides = f" The model does not know {_listed(unknown)}." if unknown else ""
        raise BadInput(f"The measurements lack {_listed(missing)}.{besides}")
    return np.array([values[name] for name in names])


def scale(
    values: NDArray[np.float64], low: NDArray[np.float64], span: NDArray[np.float64]
) -> NDArray[np.float64]:
    """Take the population's bounds to 0 and 1."""
    with np.errstate(over="ignore"):
        return np.asarray(((values - low) / span).clip(-_REACH, 1 + _REACH))


def _size(vector: Floats) -> float:
    return math.sqrt(vector @ vector / len(vector))


def _unit(vector: Floats) -> Floats:
    return vector / np.float32(_size(vector) + 1e-6)


def _listed(names: Iterable[str]) -> str:
    shown = [*map(quoted, names)]
    more = f" and {len(shown) - _NAMES_SHOWN} more" if shown[_NAMES_SHOWN:] else ""
    return f"the column{'s' * (len(shown) > 1)} {', '.join(shown[:_NAMES_SHOWN])}{more}"
