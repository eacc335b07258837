"""The three ways to bring features into a network's range."""

from collections.abc import Mapping
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from paraph.neural import checks
from paraph.neural.checks import Array
from paraph.neural.errors import NetworkError
from paraph.neural.storage import Stored


def unit_length(x: ArrayLike) -> Array:
    """Scale each sample to length 1. Samples that differ only in size become the same."""
    rows = checks.samples(np.atleast_2d(checks.numbers(x, "x")), None)
    largest = abs(rows).max(axis=1, keepdims=True)
    if not largest.all():
        raise NetworkError(f"Sample {largest.argmin()} is all zeros, and has no direction.")
    rows = rows / largest
    return np.asarray(rows / np.linalg.norm(rows, axis=1, keepdims=True))


class MinMax(Stored, kind="min-max"):
    """Maps each feature's bounds to the ends of `span`, and clips what lies beyond.

    A feature whose bounds coincide goes to the middle, or to an end if it differs from them.
    """

    def __init__(
        self, low: ArrayLike, high: ArrayLike, span: tuple[float, float] = (0.0, 1.0)
    ) -> None:
        self.low = checks.numbers(low, "low").flatten()
        self.high = checks.shaped(high, "high", self.low.shape).copy()
        self.span = checks.shaped(span, "span", (2,)).copy()
        if (self.high < self.low).any() or self.span[1] <= self.span[0]:
            raise NetworkError("An upper bound lies below its lower bound.")

    @classmethod
    def of_person(cls, x: ArrayLike, span: tuple[float, float] = (0.0, 1.0)) -> Self:
        """Bounds from one person's training set. Two people's scales can then look alike."""
        rows = checks.samples(x, None)
        return cls(rows.min(axis=0), rows.max(axis=0), span)

    @classmethod
    def of_population(
        cls, x: ArrayLike, span: tuple[float, float] = (0.0, 1.0), deviations: float = 3.0
    ) -> Self:
        """Bounds for everyone: this many standard deviations around many people's mean."""
        rows = checks.samples(x, None)
        reach = checks.positive(deviations, "deviations") * rows.std(axis=0)
        return cls(rows.mean(axis=0) - reach, rows.mean(axis=0) + reach, span)

    def __call__(self, x: ArrayLike) -> Array:
        offset, width = checks.samples(x, len(self.low)) - self.low, self.high - self.low
        share = np.divide(offset, width, out=0.5 + np.sign(offset), where=width > 0)
        return np.asarray(self.span[0] + share.clip(0, 1) * (self.span[1] - self.span[0]))

    def _state(self) -> dict[str, Array]:
        return {"low": self.low, "high": self.high, "span": self.span}

    @classmethod
    def _restore(cls, arrays: Mapping[str, Array]) -> Self:
        low, high = arrays["span"]
        return cls(arrays["low"], arrays["high"], (low, high))
