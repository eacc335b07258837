"""Elman's network: two layers, the first of which reads its own last output after the inputs."""

from paraph.neural.activations import LINEAR
from paraph.neural.checks import Array
from paraph.neural.kernels import kernel, variable
from paraph.neural.kernels.layers import (
    DELTAS,
    NETS,
    add_gradient,
    blame,
    fire,
    hand_down,
    settle,
    sweep,
)


@kernel
def unroll(
    weights: Array, places: Array, functions: Array, entropy: bool, x: Array, y: Array,
    order: Array, work: Array, live: Array, nets: Array, gradient: Array,
) -> float:  # fmt: skip
    """Run the sequences `x[order]`, write the output layer's `nets`, and return the error.

    `y` holds the targets of each sequence's last steps, maybe of none. Their gradient is added to
    `gradient`. `work` has one line for each step.
    """
    hidden, top = places[0], places[1]
    steps, inputs, row, zero = x.shape[1], x.shape[2], len(live), variable(0)
    code, top_code, out = int(functions[0, 0]), int(functions[1, 0]), top.above
    deltas, unscored, error = DELTAS * row, steps - y.shape[1], 0.0
    for sequence in order:
        for step in range(steps):
            line = work[step]
            for i in range(inputs):
                line[i] = x[sequence, step, i]
            for j in range(hidden.neurons):
                line[inputs + j] = work[step - 1, hidden.above + j] if step else 0.0
            for layer in range(2):
                place, slope = places[layer], functions[layer, 1]
                sweep(weights, place, line, zero, zero, row, 1.0)
                fire(weights, place, int(functions[layer, 0]), slope, line, live, zero, row)
            for j in range(top.neurons):
                nets[sequence, step, j] = line[NETS * row + out + j] / functions[1, 1]
        for step in range(steps - 1 if y.shape[1] else -1, -1, -1):
            line = work[step]
            for j in range(hidden.neurons):
                line[deltas + hidden.above + j] = 0
            if step >= unscored:
                error += blame(
                    y[sequence], step - unscored, top_code, entropy, line,
                    out, NETS * row + out, deltas + out,
                )  # fmt: skip
                settle(top, LINEAR if entropy else top_code, functions[1, 1], 0.0, line, zero, row)
                hand_down(weights, top, line, deltas)
                add_gradient(gradient, top, line, zero, deltas)
            for j in range(hidden.neurons if step + 1 < steps else 0):
                line[deltas + hidden.above + j] += work[step + 1, deltas + inputs + j]
            settle(hidden, code, functions[0, 1], 0.0, line, zero, row)
            hand_down(weights, hidden, line, deltas)
            add_gradient(gradient, hidden, line, zero, deltas)
    return error
