"""The rules of single layers. Each takes the samples `x[order]` one at a time."""

import numpy as np

from paraph.neural.checks import Array
from paraph.neural.kernels import part, summing
from paraph.neural.kernels.lanes import prefetch


@part
def _look_ahead(table: Array, order: Array, step: int) -> None:
    """Ask for the start of a row that is due soon: a large table's rows come from main memory."""
    if step + 16 < len(order):
        at, line = order[step + 16] * table.shape[1], 64 // table.itemsize
        prefetch(table, at)
        if table.shape[1] > 1:
            prefetch(table, at + line)
            prefetch(table, at + 2 * line)


@summing
def perceptron(
    weights: Array, x: Array, y: Array, order: Array, rate: float, tie: float, record: Array
) -> int:
    """Return the count of samples answered wrongly. Column 0 of the weights is the bias's.

    A `record` that is not empty takes each neuron's net input and new weights at each sample.
    """
    wrong = 0
    for step in range(len(order)):
        sample, missed = order[step], False
        _look_ahead(x, order, step)
        _look_ahead(y, order, step)
        for neuron in range(len(weights)):
            net = -weights[neuron, 0]
            for i in range(x.shape[1]):
                net += weights[neuron, i + 1] * x[sample, i]
            if (net > tie) != y[sample, neuron]:
                change, missed = rate if y[sample, neuron] else -rate, True
                weights[neuron, 0] -= change
                for i in range(x.shape[1]):
                    weights[neuron, i + 1] += change * x[sample, i]
            if len(record):
                record[step, neuron, 0] = net
                for i in range(weights.shape[1]):
                    record[step, neuron, i + 1] = weights[neuron, i]
        wrong += missed
    return wrong


@summing
def hebb(weights: Array, x: Array, y: Array, order: Array, rate: float, oja: bool) -> None:
    """The outputs are `y`, or the neurons' own if `y` is empty."""
    for step, sample in enumerate(order):
        _look_ahead(x, order, step)
        for neuron in range(len(weights)):
            output = 0.0
            if len(y):
                output = y[sample, neuron]
            else:
                for i in range(x.shape[1]):
                    output += weights[neuron, i] * x[sample, i]
            forgetting = output if oja else 0.0
            for i in range(x.shape[1]):
                weights[neuron, i] += (
                    rate * output * (x[sample, i] - forgetting * weights[neuron, i])
                )


@summing
def compete(
    weights: Array, x: Array, order: Array, rate: float, nearest: bool, winners: Array
) -> float:
    """Write each sample's winner, and return the sum of half its squared distances to them."""
    error = 0.0
    for step, sample in enumerate(order):
        _look_ahead(x, order, step)
        winner, best = 0, -np.inf
        for neuron in range(len(weights)):
            strength = 0.0
            if nearest:
                for i in range(x.shape[1]):
                    strength -= (x[sample, i] - weights[neuron, i]) ** 2
            else:
                for i in range(x.shape[1]):
                    strength += weights[neuron, i] * x[sample, i]
            if strength > best:
                winner, best = neuron, strength
        winners[sample] = winner
        for i in range(x.shape[1]):
            gap = x[sample, i] - weights[winner, i]
            error += 0.5 * gap * gap
            if rate:
                weights[winner, i] += rate * gap
    return error


@summing
def relax(weights: Array, states: Array) -> int:
    """Update each state's neurons in turn, once, and return how many changed."""
    changes = 0
    for state in range(len(states)):
        for neuron in range(len(weights)):
            net = 0.0
            for i in range(len(weights)):
                net += weights[neuron, i] * states[state, i]
            # On a tie a neuron keeps its value, and an unknown one takes +1.
            if net * states[state, neuron] < 0 or states[state, neuron] == 0:
                states[state, neuron] = 1.0 if net >= 0 else -1.0
                changes += 1
    return changes
