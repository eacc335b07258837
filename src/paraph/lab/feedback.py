"""Negative against positive feedback: does a neuron settle, and does a network learn?"""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from paraph.neural import Elman, Neuron
from paraph.neural.checks import Array
from paraph.reporting import COLOURS, figure

if TYPE_CHECKING:
    from matplotlib.figure import Figure

#: The share of its state that the neuron keeps from step to step, before any feedback.
_RETENTION = 0.7
_HIDDEN = 8
_EPOCHS = 150


@dataclass(frozen=True)
class Outcome:
    """What one strength of feedback does."""

    gain: float
    #: (steps,) A leaky neuron's output after one small pulse.
    response: Array
    #: (seeds, epochs) An Elman network's error while it learns.
    errors: Array

    @property
    def settles_after(self) -> int | None:
        """Steps until the response stays under a tenth of its first value; None if never."""
        last = int(np.flatnonzero(abs(self.response) >= abs(self.response[0]) / 10)[-1])
        return None if last == len(self.response) - 1 else last + 1

    @property
    def final_error(self) -> float:
        return float(np.median(self.errors[:, -1]))


def compare(gains: list[float], seeds: int = 5) -> list[Outcome]:
    """Try each gain: the weight with which a neuron's output returns to its own input."""
    return [
        Outcome(gain, _response(gain), np.array([_learning(gain, seed) for seed in range(seeds)]))
        for gain in gains
    ]


def _response(gain: float) -> Array:
    neuron = Neuron([1.0, gain], "tanh", memory=_RETENTION)
    outputs = [neuron.step([0.2, 0.0])]
    for _ in range(29):
        outputs.append(neuron.step([0.0, outputs[-1]]))
    return np.array(outputs)


def _learning(gain: float, seed: int) -> list[float]:
    """Learn to repeat a random signal, through hidden neurons whose feedback is held fixed.

    Each returns its output with the retention plus the gain, as the leaky neuron does near rest.
    """
    x = np.random.default_rng(seed).uniform(-1, 1, (16, 20, 1))
    network = Elman([1, _HIDDEN, 1], output="linear", seed=seed)

    def hold_feedback(*_: object) -> None:
        hidden, output = network.weights
        loops = (_RETENTION + gain) * np.eye(_HIDDEN)
        network.set_weights([np.hstack([hidden[:, :1], loops]), output])

    hold_feedback()
    history = network.train(
        x, x, epochs=_EPOCHS, optimizer="sgd", rate=0.05, callback=hold_feedback
    )
    return history.errors


def plot(outcomes: list[Outcome]) -> "Figure":
    picture = figure(9.5, 4)
    left, right = picture.subplots(1, 2)
    for index, outcome in enumerate(outcomes):
        colour = COLOURS[index % len(COLOURS)]
        left.plot(outcome.response, ".-", color=colour, label=f"gain {outcome.gain:+g}")
        right.semilogy(np.median(outcome.errors, axis=0), color=colour)
    left.set(title="A neuron after one pulse", xlabel="step", ylabel="output")
    right.set(title="A network learning to repeat its input", xlabel="epoch", ylabel="median error")
    picture.legend(loc="outside lower center", ncols=min(len(outcomes), 6), frameon=False)
    return picture
