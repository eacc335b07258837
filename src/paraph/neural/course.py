"""The settings of a gradient descent, and what it carries from one call of `train` to the next."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from paraph.neural import checks
from paraph.neural.checks import Array
from paraph.neural.errors import NetworkError
from paraph.neural.layout import aligned_zeros

OPTIMIZERS = ("sgd", "momentum", "adam", "rprop")
SGD, MOMENTUM, ADAM, RPROP = range(len(OPTIMIZERS))
DEFAULT_RATES = {"sgd": 0.5, "momentum": 0.1, "adam": 0.001, "rprop": 0.01}

#: The record that the kernels read their settings from, and keep their place in.
STATE = np.dtype(
    [
        *((name, np.int64) for name in ("optimizer", "batch_size", "patience", "seed")),
        *((name, np.int64) for name in ("epoch", "position", "steps", "falls")),
        *((name, np.float64) for name in ("momentum", "weight_decay", "increase", "decrease")),
        *((name, np.float64) for name in ("target_error", "error", "last_error")),
        *((name, np.bool_) for name in ("shuffle", "entropy")),
    ],
    align=True,
)


@dataclass(frozen=True)
class Adaptive:
    """A rate that gains `increase` after `patience` falls of the error in a row, and loses the
    share `decrease` of itself on a rise."""

    increase: float = 0.05
    decrease: float = 0.2
    patience: int = 3

    def __post_init__(self) -> None:
        checks.within(self.increase, "increase", 0)
        checks.within(self.decrease, "decrease", 0, 0.99)
        checks.count(self.patience, "patience")


FIXED = Adaptive(0, 0)


class Course:
    """An optimiser's memory and the rates in use."""

    def __init__(self, parameters: Array, layers: int) -> None:
        self.states = np.zeros(1, STATE)
        self.rates = np.zeros(layers)
        self.memory = aligned_zeros(2 * len(parameters), parameters.dtype)
        self._asked: tuple[list[float], Adaptive] | None = None

    def set(
        self,
        optimizer: str | None,
        rate: float | Sequence[float] | None,
        momentum: float | None,
        weight_decay: float,
        adaptive: Adaptive | bool = False,
    ) -> None:
        """Take new settings. Memory outlasts a change of rate; adapted rates last until one."""
        optimizer = optimizer or ("momentum" if momentum else "sgd")
        code = OPTIMIZERS.index(checks.choice(optimizer, "optimizer", OPTIMIZERS))
        if momentum and code != MOMENTUM:
            raise NetworkError(f"momentum goes with optimizer='momentum', not {optimizer!r}.")
        rates = self._per_layer(DEFAULT_RATES[optimizer] if rate is None else rate)
        if not isinstance(adaptive, Adaptive):
            adaptive = Adaptive() if adaptive else FIXED
        state = self.states[0]
        state["momentum"] = 0.9 if momentum is None else checks.within(momentum, "momentum", 0, 1)
        state["weight_decay"] = checks.within(weight_decay, "weight_decay", 0)
        if code != state["optimizer"]:
            self.memory[:], state["steps"], state["optimizer"] = 0, 0, code
        if (rates, adaptive) != self._asked:
            self._asked, self.rates[:] = (rates, adaptive), rates
            state["increase"], state["decrease"] = adaptive.increase, adaptive.decrease
            state["patience"], state["falls"], state["last_error"] = adaptive.patience, 0, np.nan

    def _per_layer(self, rate: float | Sequence[float]) -> list[float]:
        layers = len(self.rates)
        if not (isinstance(rate, list | tuple) or np.ndim(rate)):
            return [checks.positive(rate, "rate")] * layers
        rates = np.asarray(rate, object).ravel()
        if len(rates) != layers:
            raise NetworkError(f"Give one rate, or one for each of the {layers} layers.")
        return [checks.positive(each, "rate") for each in rates]

    def begin(
        self, seed: int, epoch: int, batch: int, shuffle: bool, entropy: bool, target: float | None
    ) -> None:
        """Stand at the start of an epoch."""
        state = self.states[0]
        state["seed"], state["epoch"], state["position"], state["error"] = seed, epoch, 0, 0
        state["batch_size"], state["shuffle"], state["entropy"] = batch, shuffle, entropy
        state["target_error"] = -np.inf if target is None else target
