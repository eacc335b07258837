"""Back-propagation, one sample at a time, for batches too small to gain from BLAS.

Plain incremental descent reads each weight once a sample: a sample's update is held back, and made
in the same sweep that computes the next sample's net inputs. The result is that of the textbook.
"""

import numpy as np

from paraph.neural.activations import LINEAR
from paraph.neural.checks import Array
from paraph.neural.kernels import kernel, part, variable
from paraph.neural.kernels.descent import close_epoch, shuffle, update
from paraph.neural.kernels.lanes import plain_loops
from paraph.neural.kernels.layers import (
    DELTAS,
    NETS,
    STEPS,
    add_gradient,
    blame,
    fetch,
    fire,
    hand_down,
    settle,
    sweep,
)


@part
def _learn(
    weights: Array, places: Array, functions: Array, rates: Array, state: np.record,
    x: Array, y: Array, importance: Array, order: Array, last: int,
    work: Array, live: Array, gradient: Array | None,
) -> float:  # fmt: skip
    """Pass the samples from `state.position` to `last` forward and back; return their error."""
    plain_loops()
    row, top, error = len(live), len(places) - 1, 0.0
    first, entropy, out = state.position, state.entropy, places[top].above
    now, before = variable(0), row
    for at in range(STEPS * row, len(work)):
        work[at] = 0
    # Incremental descent takes one more round, to make the last held-back update.
    for position in range(first, last + (gradient is None)):
        sample = order[position if position < last else first]
        now, before = before, now
        fetch(x, sample, work, now)
        decay = state.weight_decay if gradient is None and position > first else 0.0
        for layer in range(top + 1):
            code, slope = int(functions[layer, 0]), functions[layer, 1]
            sweep(weights, places[layer], work, now, before, row, 1 - rates[layer] * decay)
            fire(weights, places[layer], code, slope, work, live, now, row)
        if position == last:
            break
        share = importance[sample]
        error += share * blame(
            y, sample, code, entropy, work, now + out, NETS * row + out, DELTAS * row + out
        )
        for layer in range(top, -1, -1):
            place, code, scale = places[layer], int(functions[layer, 0]), functions[layer, 1]
            if layer == top:
                code, scale = LINEAR if entropy else code, scale * share
            settle(place, code, scale, rates[layer] if gradient is None else 0.0, work, now, row)
            if layer:
                hand_down(weights, place, work, DELTAS * row)
            if gradient is not None:
                add_gradient(gradient, place, work, now, DELTAS * row)
    return error


@kernel
def descend(
    weights: Array, places: Array, functions: Array, rates: Array, states: Array,
    x: Array, y: Array, importance: Array, order: Array,
    work: Array, live: Array, gradient: Array | None, memory: Array, errors: Array, budget: int,
) -> int:  # fmt: skip
    """Train on `budget` samples, until `errors` is full, or until an error calls for a stop.

    Without a `gradient` to gather a batch in, each sample moves the weights by plain descent, and
    the optimisers are left out of the compiled code. Returns the number of epochs ended.
    """
    plain_loops()
    state, done = states[0], 0
    while budget > 0 and done < len(errors):
        if state.position == 0 and state.shuffle:
            shuffle(order, state.seed, state.epoch)
        start, end = 0, len(x)
        if gradient is not None:
            start = state.position - state.position % state.batch_size
            end = min(start + state.batch_size, end)
        last = end if end < state.position + budget else state.position + budget
        state.error += _learn(
            weights, places, functions, rates, state,
            x, y, importance, order, last, work, live, gradient,
        )  # fmt: skip
        state.position, budget = last, budget - (last - state.position)
        if gradient is not None:  # noqa: SIM102 - Numba prunes only a bare test for None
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
