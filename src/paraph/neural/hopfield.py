"""Hopfield's network: a Hebbian memory that recalls a pattern from a damaged copy."""

from collections.abc import Mapping
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from paraph.neural import checks
from paraph.neural.checks import Array
from paraph.neural.errors import NetworkError, require_trained
from paraph.neural.history import History
from paraph.neural.storage import Stored
from paraph.neural.training import pieces


class Hopfield(Stored, kind="hopfield"):
    """`size` neurons of value ±1, each joined to all others. It holds about 0.14·size patterns."""

    def __init__(self, size: int) -> None:
        self.size = checks.count(size, "size", 2)
        checks.weight_count(self.size**2)
        #: Patterns stored so far.
        self.patterns = 0
        # Whole numbers, so that a tie is exactly zero on every processor.
        self._agreements = np.zeros((self.size, self.size))

    @property
    def weights(self) -> Array:
        """A copy of the weights: symmetric, with a zero diagonal."""
        return checks.frozen(self._agreements / self.size)

    def train(self, x: ArrayLike) -> History:
        """Add patterns to the memory. The error is the share of them that it does not keep."""
        patterns = checks.samples(x, self.size)
        if (abs(patterns) != 1).any():
            raise NetworkError("A Hopfield network's patterns must be -1 or 1: try 2 * x - 1.")
        runs = [patterns[slice(*piece)] for piece in pieces(len(patterns), self.size**2 // 20)]
        total = sum((run.T @ run for run in runs), self._agreements)
        np.fill_diagonal(total, 0)
        lost = sum(int((run @ total * run < 0).any(axis=1).sum()) for run in runs)
        self._agreements, self.patterns = total, self.patterns + len(patterns)
        return History([lost / len(patterns)], stopped="epoch limit" if lost else "converged")

    def _states(self, x: ArrayLike) -> Array:
        require_trained(self, self.patterns > 0)
        states = checks.samples(x, self.size)
        if (np.sign(states) != states).any():
            raise NetworkError("A Hopfield network's states must be -1, 1, or 0 for unknown.")
        return states

    def predict(self, x: ArrayLike, sweeps: int | None = None) -> Array:
        """Update the neurons in turn until none changes, or for this many sweeps."""
        from paraph.neural.kernels.single_layer import relax

        states = self._states(x).copy()
        limit = np.inf if sweeps is None else checks.count(sweeps, "sweeps")
        for first, last in pieces(len(states), self.size**2):
            done = 0
            while done < limit and relax(self._agreements, states[first:last]):
                done += 1  # every change lowers the energy, so this ends
        return states

    def energy(self, x: ArrayLike) -> Array:
        """-½ s·W·s for each state, as (samples,)."""
        states = self._states(x)
        return np.asarray((states @ self._agreements * states).sum(axis=1) / (-2 * self.size))

    def _state(self) -> dict[str, Array]:
        return {"agreements": self._agreements, "patterns": np.array([self.patterns], np.int64)}

    @classmethod
    def _restore(cls, arrays: Mapping[str, Array]) -> Self:
        network = cls(len(arrays["agreements"]))
        sums = checks.shaped(arrays["agreements"], "agreements", network._agreements.shape)
        if (sums != np.round(sums.T)).any() or sums.diagonal().any():
            raise NetworkError("The saved network is damaged: its weights are not symmetric.")
        network._agreements[:] = sums
        network.patterns = checks.count(arrays["patterns"].item(), "patterns", 0)
        return network
