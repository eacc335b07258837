"""What a training reports, and the guard against its blowing up."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import numpy as np

from paraph.neural.checks import Array, finite
from paraph.neural.errors import Diverged


class Step(NamedTuple):
    """One neuron shown one sample. `weights` are those after it, the bias's first."""

    epoch: int
    sample: int
    neuron: int
    inputs: tuple[float, ...]
    target: int
    net: float
    output: int
    weights: tuple[float, ...]


@dataclass
class History:
    """The course of one call of `train`."""

    #: One for each epoch, gathered while the weights were moving.
    errors: list[float] = field(default_factory=list)
    #: One for each epoch, if validation data was given.
    validation_errors: list[float] = field(default_factory=list)
    #: Why it ended. "epoch limit" means that it did not converge.
    stopped: Literal["converged", "epoch limit", "early stopping", "callback"] = "epoch limit"
    #: A perceptron's steps, if they were recorded.
    steps: list[Step] = field(default_factory=list)

    @property
    def epochs(self) -> int:
        return len(self.errors)

    @property
    def error(self) -> float:
        """The last epoch's error."""
        return self.errors[-1]

    @property
    def converged(self) -> bool:
        return self.stopped == "converged"

    def __repr__(self) -> str:
        last = f", error={self.error:.6g}" if self.errors else ""
        return f"History(epochs={self.epochs}{last}, stopped={self.stopped!r})"


#: Called after each epoch with the history so far. A true result stops the training.
Callback = Callable[[History], object]


@contextmanager
def guarding(*state: Array) -> Iterator[Callable[[float, float], None]]:
    """Give a check that an error is under a ceiling and these arrays finite, or puts them back."""
    before = [array.copy() for array in state]

    def sound() -> bool:
        return all(finite(array) for array in state)

    def put_back() -> None:
        for array, old in zip(state, before, strict=True):
            array[...] = old

    def check(error: float, ceiling: float) -> None:
        if not (error < ceiling and sound()):
            put_back()
            raise Diverged("Training diverged: lower the rate, or scale the data.")

    try:
        with np.errstate(over="ignore", invalid="ignore"):
            yield check
    except KeyboardInterrupt:
        if not sound():
            put_back()
        raise
