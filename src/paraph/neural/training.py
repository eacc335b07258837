"""The loop that every training runs in, and the settings that shape it."""

from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass
from threading import Event

import numpy as np
from numpy.typing import ArrayLike

from paraph.neural import checks
from paraph.neural.checks import Array
from paraph.neural.errors import NetworkError
from paraph.neural.history import Callback, History, guarding

#: Multiplications in one call of a kernel. Python sees Ctrl-C only between calls.
WORK_PER_CALL = 50_000_000

#: Only the main thread sees Ctrl-C. A training on another thread watches this event.
INTERRUPTED: ContextVar[Event | None] = ContextVar("interrupted", default=None)

MODES = ("incremental", "mini-batch", "batch")


def batch_size_for(
    mode: str | None, batch_size: int | None, optimizer: str | None, rows: int
) -> int:
    """How many samples make one update."""
    if mode is None:
        usual = "batch" if optimizer == "rprop" else "incremental"
        mode = usual if batch_size is None else "mini-batch"
    if checks.choice(mode, "mode", MODES) == "mini-batch":
        size = min(checks.count(32 if batch_size is None else batch_size, "batch_size"), rows)
    elif batch_size is None:
        size = rows if mode == "batch" else 1
    else:
        raise NetworkError(f"batch_size goes with mode='mini-batch', not {mode!r}.")
    if optimizer == "rprop" and size < rows:
        raise NetworkError("RPROP follows the sign of the whole gradient: use mode='batch'.")
    return size


def importance_of(sample_weight: ArrayLike | None, x: Array) -> Array:
    """The samples' weights, scaled to a mean of 1."""
    if sample_weight is None:
        return np.ones(len(x), x.dtype)
    weights = checks.shaped(sample_weight, "sample_weight", (len(x),))
    if weights.min() < 0 or weights.max() == 0:
        raise NetworkError("sample_weight must not be negative, nor all zero.")
    return np.asarray(weights / weights.mean(), x.dtype)


def pieces(rows: int, cost: int) -> list[tuple[int, int]]:
    """Cut rows of this cost into runs short enough for one call of a kernel."""
    step = max(1, WORK_PER_CALL // (cost + 10))
    return [(first, min(first + step, rows)) for first in range(0, rows, step)]


def order_of(rows: int, seed: int, epoch: int, shuffle: bool) -> Array:
    """The order of the samples in an epoch: the same for every kind of network."""
    order = np.arange(rows)
    if shuffle:
        from paraph.neural.kernels.descent import shuffle as permute

        permute(order, seed, epoch)
    return order


@dataclass
class Stopping:
    """When a training ends."""

    epochs: int
    target_error: float | None = None
    callback: Callback | None = None
    #: Measures the error on the training set while the weights stand still.
    confirm: Callable[[], float] | None = None
    validate: Callable[[], float] | None = None
    patience: int | None = None
    #: How many times the first epoch's error counts as having diverged.
    growth: float = 1e12

    def __post_init__(self) -> None:
        checks.count(self.epochs, "epochs")
        if self.target_error is not None:
            checks.within(self.target_error, "target_error", 0)
        if self.patience is not None:
            checks.count(self.patience, "patience")
            if self.validate is None:
                raise NetworkError("patience needs validation=(x, y) to watch.")

    def _ceiling(self, history: History) -> float:
        return self.growth * max([1.0, *history.errors[:1]])

    def _reached(self, error: float) -> bool:
        if self.target_error is None or error >= self.target_error:
            return False
        return self.confirm is None or self.confirm() < self.target_error

    def run(self, advance: Callable[[int], list[float]], weights: Array, *state: Array) -> History:
        """Call `advance` until it is time to stop. It moves `weights` and the rest of `state`."""
        history, watched = History(), self.callback or self.validate
        best, best_error, best_epoch = None, np.inf, 0
        with guarding(weights, *state) as check:
            while history.epochs < self.epochs and history.stopped == "epoch limit":
                if (interrupted := INTERRUPTED.get()) and interrupted.is_set():
                    raise KeyboardInterrupt
                errors = advance(1 if watched else self.epochs - history.epochs)
                history.errors += errors
                check(history.error if errors else 0.0, self._ceiling(history))
                if not errors:
                    continue
                if self.validate:
                    history.validation_errors.append(self.validate())
                if self.patience and history.validation_errors[-1] < best_error:
                    best, best_error = weights.copy(), history.validation_errors[-1]
                    best_epoch = history.epochs
                if self.callback and self.callback(history):
                    history.stopped = "callback"
                elif self._reached(history.error):
                    history.stopped = "converged"
                elif self.patience and history.epochs - best_epoch >= self.patience:
                    history.stopped = "early stopping"
        if best is not None and not history.converged:
            weights[...] = best
        return history
