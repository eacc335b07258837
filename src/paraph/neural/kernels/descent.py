"""What every gradient descent shares: the order of samples, the optimisers, the epoch's end."""

import numpy as np

from paraph.neural.checks import Array
from paraph.neural.course import ADAM, MOMENTUM, RPROP
from paraph.neural.kernels import kernel, part
from paraph.neural.kernels.lanes import fma, if_above, load, sqrt, store
from paraph.neural.layout import WIDTH


@kernel
def shuffle(order: Array, seed: int, epoch: int) -> None:
    """Fill `order` with a permutation that depends on the seed and the epoch alone."""
    state = np.uint64(seed) + np.uint64(epoch) * np.uint64(0xD1342543DE82EF95)
    for place in range(len(order)):
        state += np.uint64(0x9E3779B97F4A7C15)  # SplitMix64
        bits = (state ^ (state >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
        bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
        other = ((bits >> np.uint64(32)) * np.uint64(place + 1)) >> np.uint64(32)
        order[place] = order[other]
        order[other] = place


@kernel
def close_epoch(states: Array, rates: Array, samples: int) -> float:
    """Return the epoch's mean error, adapt the rates to it, and get ready for the next."""
    state = states[0]
    error: float = state.error / samples
    gain, loss = 0.0, 0.0
    state.falls = state.falls + 1 if error < state.last_error else 0
    if error > state.last_error:
        loss = state.decrease
    elif state.falls >= state.patience:
        gain, state.falls = state.increase, 0
    for layer in range(len(rates)):
        rates[layer] += gain - loss * rates[layer]
    state.last_error, state.error, state.position = error, 0.0, 0
    state.epoch += 1
    return error


@part
def _move(
    values: Array, gradient: Array, memory: Array, state: np.record, span: tuple[int, int],
    rate: float, scale: float, decay: float,
) -> None:  # fmt: skip
    optimizer, momentum, second = state.optimizer, state.momentum, len(values)
    if optimizer == ADAM:
        rate /= 1 - 0.9 ** float(state.steps)
    unbias = 1 / (1 - 0.999 ** float(state.steps)) if optimizer == ADAM else 1.0
    for at in range(span[0], span[1], WIDTH):
        value = load(values, at)
        slope = fma(value, decay, load(gradient, at) * scale)
        if optimizer == MOMENTUM:
            slope = fma(load(memory, at), momentum, slope)
            store(memory, at, slope)
        elif optimizer == ADAM:
            mean = fma(load(memory, at), 0.9, slope * 0.1)
            square = fma(load(memory, second + at), 0.999, slope * slope * 0.001)
            store(memory, at, mean)
            store(memory, second + at, square)
            slope = mean / (sqrt(square * unbias) + 1e-8)
        elif optimizer == RPROP:
            sign = if_above(slope, 0.0, 1.0, if_above(0.0, slope, -1.0, 0.0))
            agreement = sign * load(memory, at)
            size = load(memory, second + at)
            size = if_above(size, 0.0, size, 1.0)  # in units of the rate; 0 before the first step
            size = size * if_above(agreement, 0.0, 1.2, if_above(0.0, agreement, 0.5, 1.0))
            size = if_above(
                size, 50 / rate, 50 / rate, if_above(size, 1e-6 / rate, size, 1e-6 / rate)
            )
            sign = if_above(0.0, agreement, 0.0, sign)
            store(memory, at, sign)
            store(memory, second + at, size)
            slope = sign * size
        store(values, at, fma(slope, -rate, value))


@kernel
def update(
    parameters: Array, gradient: Array, memory: Array, places: Array, rates: Array, states: Array,
    scale: float,
) -> None:  # fmt: skip
    """Take one step of the optimiser down `scale * gradient`. Biases do not decay."""
    state = states[0]
    state.steps += 1
    for half in range(2 * len(places)):
        place = places[half // 2]
        if half % 2:
            span, decay = (place.biases, place.biases + place.neurons), 0.0
        else:
            span, decay = (place.weights, place.biases), state.weight_decay
        _move(parameters, gradient, memory, state, span, rates[half // 2], scale, decay)
