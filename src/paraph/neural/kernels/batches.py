"""Descent by any optimiser and batch size, for networks too small to gain from BLAS."""

import numpy as np

from paraph.neural.checks import Array
from paraph.neural.kernels import kernel
from paraph.neural.kernels.backprop import learn
from paraph.neural.kernels.descent import close_epoch, shuffle, update


@kernel
def descend_in_batches(
    weights: Array, places: Array, functions: Array, rates: Array, states: Array,
    x: Array, y: Array, importance: Array, order: Array,
    work: Array, live: Array, gradient: Array, memory: Array, errors: Array, budget: int,
) -> int:  # fmt: skip
    """Train on about `budget` samples, until `errors` is full, or until one calls for a stop."""
    state, done = states[0], 0
    while budget > 0 and done < len(errors):
        if state.position == 0 and state.shuffle:
            shuffle(order, state.seed, state.epoch)
        first = state.position
        start = first - first % state.batch_size
        end = min(start + state.batch_size, len(x))
        last = min(end, first + budget)
        state.error += learn(
            weights, places, functions, rates, state.weight_decay, state.entropy,
            x, y, importance, order, first, last, work, live, gradient,
        )  # fmt: skip
        state.position, budget = last, budget - (last - first)
        if last == end:
            update(weights, gradient, memory, places, rates, states, 1 / (end - start))
            for at in range(len(gradient)):
                gradient[at] = 0
        if last == len(x):
            errors[done] = close_epoch(states, rates, len(x))
            done += 1
            if not state.target_error <= state.last_error < np.inf:
                break
    return done
