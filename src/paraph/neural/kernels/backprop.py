"""Back-propagation, one sample at a time, for networks that fit the processor's caches.

Plain incremental descent reads each weight once a sample: a sample's update is held back, and made
in the same sweep that computes the next sample's net inputs. The result is that of the textbook.

`work` is five rows of `Layout.signals` numbers, at these multiples of that length: the signals of
two samples, which take turns; net inputs; dE/dnet; and the held-back steps, -rate * dE/dnet.
"""

import math
from typing import Any

import numpy as np

from paraph.neural.activations import LOGISTIC, RELU, SOFTMAX, TANH
from paraph.neural.checks import Array
from paraph.neural.kernels import kernel, part
from paraph.neural.kernels.descent import close_epoch, shuffle
from paraph.neural.kernels.lanes import exp, fma, if_above, load, repeat, store, store_sums, zeros
from paraph.neural.layout import GROUP, WIDTH

ROWS = 5
NETS, DELTAS, STEPS = 2, 3, 4


@part
def _activate(z: Any, code: int) -> Any:
    if code == LOGISTIC:
        return 1.0 / (1.0 + exp(0.0 - z))
    if code == TANH:
        return 1.0 - 2.0 / (1.0 + exp(z + z))
    if code == RELU:
        return if_above(0.0, z, 0.0, z)
    return z


@part
def _through(gradient: Any, output: Any, code: int) -> Any:
    if code == LOGISTIC:
        return gradient * (output * (1.0 - output))
    if code == TANH:
        return gradient * (1.0 - output * output)
    if code == RELU:
        return if_above(output, 0.0, gradient, 0.0)
    return gradient


@part
def _sweep(
    weights: Array, place: np.record, work: Array, now: int, before: int, row: int, keep: float
) -> None:
    """Make a layer's held-back update, and sum its weighted inputs."""
    stride, new_inputs, old_inputs = place.stride, now + place.below, before + place.below
    for neuron in range(0, place.neurons, GROUP):
        start, at = place.weights + neuron * stride, STEPS * row + place.above + neuron
        step0, step1 = repeat(work, at), repeat(work, at + 1)
        step2, step3 = repeat(work, at + 2), repeat(work, at + 3)
        sum0 = sum1 = sum2 = sum3 = zeros(work)
        i = 0
        while i < stride:
            old, new, at = load(work, old_inputs + i), load(work, new_inputs + i), start + i
            w0, w1 = load(weights, at), load(weights, at + stride)
            w2, w3 = load(weights, at + 2 * stride), load(weights, at + 3 * stride)
            if keep != 1:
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
        store_sums(work, NETS * row + place.above + neuron, sum0, sum1, sum2, sum3)


@part
def _fire(
    weights: Array, place: np.record, code: int, slope: float, work: Array, live: Array, now: int,
    row: int,
) -> None:  # fmt: skip
    """Add the biases, after their held-back update, and apply the layer's function."""
    for neuron in range(0, place.neurons, WIDTH):
        at = place.above + neuron
        bias = load(weights, place.biases + neuron) + load(work, STEPS * row + at)
        store(weights, place.biases + neuron, bias)
        z = (load(work, NETS * row + at) + bias) * slope
        store(work, NETS * row + at, z)
        store(work, now + at, _activate(z, code) * load(live, at))


@part
def _blame(
    y: Array, sample: int, code: int, entropy: bool, work: Array, out: int, net: int, delta: int
) -> float:
    """Return the sample's error. Leave dE/doutput, or dE/dz where the loss and function pair."""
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
    for j in range(outputs):
        z, miss = work[net + j], work[out + j] - y[sample, j]
        work[delta + j] = miss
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
def _hand_down(weights: Array, place: np.record, work: Array, deltas: int) -> None:
    """Give each of a layer's inputs the weighted sum of the layer's deltas."""
    for i in range(0, place.stride, WIDTH):
        even = odd = zeros(work)
        for neuron in range(0, place.neurons, 2):
            at, delta = place.weights + neuron * place.stride + i, deltas + place.above + neuron
            even = fma(repeat(work, delta), load(weights, at), even)
            odd = fma(repeat(work, delta + 1), load(weights, at + place.stride), odd)
        store(work, deltas + place.below + i, even + odd)


@kernel
def learn(
    weights: Array, places: Array, functions: Array, rates: Array, decay: float, entropy: bool,
    x: Array, y: Array, importance: Array, order: Array, first: int, last: int,
    work: Array, live: Array, gradient: Array,
) -> float:  # fmt: skip
    """Pass the samples `order[first:last]` forward and back, and return their summed error.

    With an empty `gradient`, each sample moves the weights. Otherwise the weights stay, and the
    samples' gradients are added to it. `live` is 1 at the signals of real neurons, 0 at padding.
    """
    row, layers, error = len(live), len(places), 0.0
    incremental = len(gradient) == 0
    now, before = np.int64(0), row
    for at in range(STEPS * row, ROWS * row):
        work[at] = 0
    # One more round than there are samples, to make the last held-back update.
    for position in range(first, last + incremental):
        sample = order[position if position < last else first]
        now, before = before, now
        for i in range(x.shape[1]):
            work[np.uint64(now + i)] = x[np.uint64(sample), np.uint64(i)]
        for layer in range(layers):
            keep = 1 - rates[layer] * decay if incremental and position > first else 1.0
            code, slope = int(functions[layer, 0]), functions[layer, 1]
            _sweep(weights, places[layer], work, now, before, row, keep)
            _fire(weights, places[layer], code, slope, work, live, now, row)
        if position == last:
            break
        top, share = places[layers - 1].above, importance[sample]
        error += share * _blame(
            y, sample, code, entropy, work, now + top, NETS * row + top, DELTAS * row + top
        )
        for layer in range(layers - 1, -1, -1):
            place, code, slope = places[layer], int(functions[layer, 0]), functions[layer, 1]
            if layer == layers - 1:
                code, slope = SOFTMAX if entropy else code, slope * share
            for at in range(place.above, place.above + place.neurons, WIDTH):
                delta = _through(load(work, DELTAS * row + at), load(work, now + at), code) * slope
                store(work, DELTAS * row + at, delta)
                if incremental:
                    store(work, STEPS * row + at, delta * -rates[layer])
            if layer:
                _hand_down(weights, place, work, DELTAS * row)
            if not incremental:
                for neuron in range(place.neurons):
                    delta = repeat(work, DELTAS * row + place.above + neuron)
                    gradient[place.biases + neuron] += work[DELTAS * row + place.above + neuron]
                    for i in range(0, place.stride, WIDTH):
                        at = place.weights + neuron * place.stride + i
                        signal = load(work, now + place.below + i)
                        store(gradient, at, fma(delta, signal, load(gradient, at)))
    return error


@kernel
def descend_incrementally(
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
        last = len(x) if len(x) < first + budget else first + budget
        state.error += learn(
            weights, places, functions, rates, state.weight_decay, state.entropy,
            x, y, importance, order, first, last, work, live, gradient,
        )  # fmt: skip
        state.position, budget = last, budget - (last - first)
        if last == len(x):
            errors[done] = close_epoch(states, rates, len(x))
            done += 1
            if not state.target_error <= state.last_error < np.inf:
                break
    return done
