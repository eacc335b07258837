"""One anatomical neuron under a stimulus that is switched on, off and on again."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from paraph.neural import AnatomicalNeuron, Physiology
from paraph.reporting import COLOURS, figure

if TYPE_CHECKING:
    from matplotlib.figure import Figure

#: The body's T: without a stimulus it rests well under the level at which it fires.
_THRESHOLD = -3.0
_WEIGHT = 6.0


class Moment(NamedTuple):
    """One step. `store` is what the release left, before it is topped up."""

    stimulus: float
    potential: float
    fired: bool
    released: float
    store: float


def stimulate(physiology: Physiology, stimulus: float = 1.0, steps: int = 60) -> list[Moment]:
    """Drive a neuron through a tireless input neuron, and record its body and one terminal."""
    sender, receiver = AnatomicalNeuron(), AnatomicalNeuron()
    cell = AnatomicalNeuron(physiology, _WEIGHT / 2 if physiology.threshold_mode else _THRESHOLD)
    sender.connect(cell, _WEIGHT)
    terminal, moments = cell.connect(receiver, 1.0).source, []
    for step in range(steps):
        signal = stimulus if 0.05 <= step / steps < 0.55 or step / steps >= 0.8 else 0.0
        sender.propagate(signal)
        potential = cell.propagate()
        moments.append(
            Moment(signal, potential, cell.body.fired, terminal.released, terminal.store)
        )
        for neuron in (sender, cell, receiver):
            neuron.recover()
    return moments


def plot(moments: list[Moment], physiology: Physiology) -> "Figure":
    stimulus, potential, fired, released, store = np.array(moments).T
    picture, time = figure(8.5, 6), np.arange(len(moments))
    top, middle, bottom = picture.subplots(3, sharex=True, height_ratios=(1, 2, 2))
    picture.suptitle("An anatomical neuron")
    top.fill_between(time, stimulus, step="mid", color=COLOURS[5])
    top.set(ylabel="stimulus")
    level = (physiology.action_potential + physiology.resting_potential) / 2
    middle.plot(time, potential, color=COLOURS[0], label="potential V")
    middle.plot(time[fired > 0], potential[fired > 0], "v", color=COLOURS[1], label="fires")
    middle.axhline(level, color=COLOURS[6], linestyle=":", label="firing level")
    middle.set(ylabel="body")
    bottom.plot(time, store, color=COLOURS[2], label="store")
    bottom.bar(time, released, color=COLOURS[4], label="released")
    bottom.set(ylabel="transmitter", xlabel="step")
    for axes in (middle, bottom):
        axes.legend(loc="center left", bbox_to_anchor=(1, 0.5), frameon=False)
    return picture
