"""What one layer does with one sample, forward and back.

`work` is five rows of `row` numbers: the signals of two samples, which take turns at the offsets
`now` and `before`; net inputs; dE/dnet; and the held-back steps, -rate * dE/dnet. `live` is one
such row, with 1 for each real neuron and 0 for padding.
"""

import math
from typing import Any

import numpy as np

from paraph.neural.activations import LOGISTIC, RELU, SOFTMAX, TANH
from paraph.neural.checks import Array
from paraph.neural.kernels import part
from paraph.neural.kernels.lanes import (
    exp_minus,
    fma,
    if_above,
    keep_first,
    load,
    plain_loops,
    repeat,
    store,
    sums,
    zeros,
)
from paraph.neural.layout import GROUP, ROWS, WIDTH

NETS, DELTAS, STEPS = range(2, ROWS)


@part
def _activate(z: Any, code: int, live: Any) -> Any:
    if code == LOGISTIC:
        return live / (1.0 + exp_minus(z))
    if code == TANH:
        return (live + live) / (1.0 + exp_minus(z + z)) - live
    return if_above(0.0, z, 0.0, z) * live if code == RELU else z * live


@part
def _derivative(output: Any, code: int, scale: float) -> Any:
    """`scale` times the function's derivative, from its output."""
    if code == LOGISTIC:
        return (output * scale) * (1.0 - output)
    if code == TANH:
        return (1.0 - output * output) * scale
    return if_above(output, 0.0, scale, 0.0 if code == RELU else scale)


@part
def fetch(table: Array, sample: int, work: Array, to: int) -> None:
    """Copy one row of a table, which has no padding, into the signals."""
    plain_loops()
    width = table.shape[1]
    if sample * width + width + WIDTH > table.size:  # a whole vector would run past the end
        for i in range(width):
            work[to + i] = table[sample, i]
        return
    last = (width - 1) & -WIDTH
    for i in range(0, last, WIDTH):
        store(work, to + i, load(table, sample * width + i))
    store(work, to + last, keep_first(load(table, sample * width + last), width - last, 0.0))


@part
def sweep(
    weights: Array, place: np.record, work: Array, now: int, before: int, row: int, keep: float
) -> None:
    """Make a layer's held-back update, and sum its weighted inputs."""
    plain_loops()
    stride, new_inputs, old_inputs = place.stride, now + place.below, before + place.below
    first, above, nets, decay = place.weights, place.above, zeros(work), keep != 1
    for neuron in range(0, place.neurons, GROUP):
        start, at = first + neuron * stride, STEPS * row + above + neuron
        step0, step1 = repeat(work, at), repeat(work, at + 1)
        step2, step3 = repeat(work, at + 2), repeat(work, at + 3)
        sum0 = sum1 = sum2 = sum3 = zeros(work)
        i = 0
        while i < stride:
            old, new, at = load(work, old_inputs + i), load(work, new_inputs + i), start + i
            w0, w1 = load(weights, at), load(weights, at + stride)
            w2, w3 = load(weights, at + 2 * stride), load(weights, at + 3 * stride)
            if decay:
                w0, w1, w2, w3 = w0 * keep, w1 * keep, w2 * keep, w3 * keep
            w0, w1 = fma(step0, old, w0), fma(step1, old, w1)
            w2, w3 = fma(step2, old, w2), fma(step3, old, w3)
            store(weights, at, w0)
            store(weights, at + stride, w1)
            store(weights, at + 2 * stride, w2)
            store(weights, at + 3 * stride, w3)
            sum0, sum1 = fma(w0, new, sum0), fma(w1, new, sum1)
            sum2, sum3 = fma(w2, new, sum2), fma(w3, new, sum3)
            i += WIDTH
        # Two groups fill a vector. It is stored whole, or the load that follows would stall.
        half, found = neuron & GROUP, sums(sum0, sum1, sum2, sum3)
        nets = keep_first(nets, GROUP, found) if half else found
        store(work, NETS * row + above + neuron - half, nets)


@part
def fire(
    weights: Array, place: np.record, code: int, slope: float, work: Array, live: Array, now: int,
    row: int,
) -> None:  # fmt: skip
    """Add the biases, after their held-back update, and apply the layer's function."""
    plain_loops()
    for neuron in range(0, place.neurons, WIDTH):
        at = place.above + neuron
        bias = load(weights, place.biases + neuron) + load(work, STEPS * row + at)
        store(weights, place.biases + neuron, bias)
        z = fma(load(work, NETS * row + at), slope, bias * slope)
        store(work, NETS * row + at, z)
        store(work, now + at, _activate(z, code, load(live, at)))


@part
def blame(
    y: Array, sample: int, code: int, entropy: bool, work: Array, out: int, net: int, delta: int
) -> float:
    """Return the sample's error. Leave dE/doutput, or dE/dz where the loss and function pair."""
    plain_loops()
    outputs, error, shift, shared = y.shape[1], 0.0, 0.0, 0.0
    if code == SOFTMAX:
        top, total = work[net], 0.0
        for j in range(outputs):
            top = work[net + j] if work[net + j] > top else top
        for j in range(outputs):
            total += math.exp(work[net + j] - top)
        shift = top + math.log(total)
        for j in range(outputs):
            work[out + j] = math.exp(work[net + j] - shift)
            shared += (work[out + j] - y[sample, j]) * work[out + j]
    fetch(y, sample, work, delta)
    for j in range(0, outputs, WIDTH):
        misses = load(work, out + j) - load(work, delta + j)
        store(work, delta + j, keep_first(misses, outputs - j, 0.0))
    for j in range(outputs):
        z, miss = work[net + j], work[delta + j]
        if not entropy:
            error += 0.5 * miss * miss
            if code == SOFTMAX:
                work[delta + j] = work[out + j] * (miss - shared)
        elif code == SOFTMAX:
            error += y[sample, j] * (shift - z)
        else:  # the logarithm is taken of whichever of output and 1 - output is the larger
            error -= y[sample, j] * z
            error += z - math.log(work[out + j]) if z > 0 else -math.log(1.0 - work[out + j])
    return error


@part
def hand_down(weights: Array, place: np.record, work: Array, deltas: int) -> None:
    """Give each of a layer's inputs the weighted sum of the layer's deltas."""
    plain_loops()
    for i in range(0, place.stride, WIDTH):
        even = odd = zeros(work)
        for neuron in range(0, place.neurons, 2):
            at, delta = place.weights + neuron * place.stride + i, deltas + place.above + neuron
            even = fma(repeat(work, delta), load(weights, at), even)
            odd = fma(repeat(work, delta + 1), load(weights, at + place.stride), odd)
        store(work, deltas + place.below + i, even + odd)


@part
def settle(
    place: np.record, code: int, scale: float, rate: float, work: Array, now: int, row: int
) -> None:
    """Turn a layer's dE/doutput into dE/dnet, and hold back the step that it calls for."""
    plain_loops()
    for at in range(place.above, place.above + place.neurons, WIDTH):
        slope, blamed = (
            _derivative(load(work, now + at), code, scale),
            load(work, DELTAS * row + at),
        )
        store(work, DELTAS * row + at, blamed * slope)
        store(work, STEPS * row + at, blamed * (slope * -rate))


@part
def add_gradient(gradient: Array, place: np.record, work: Array, now: int, deltas: int) -> None:
    plain_loops()
    for neuron in range(place.neurons):
        delta = repeat(work, deltas + place.above + neuron)
        gradient[place.biases + neuron] += work[deltas + place.above + neuron]
        for i in range(0, place.stride, WIDTH):
            at, signal = (
                place.weights + neuron * place.stride + i,
                load(work, now + place.below + i),
            )
            store(gradient, at, fma(delta, signal, load(gradient, at)))
