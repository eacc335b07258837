"""McCulloch-Pitts neurons, and circuits of them that run over time."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from paraph.neural import checks
from paraph.neural.checks import Array
from paraph.neural.errors import NetworkError
from paraph.neural.storage import Stored, pack, unpack


def _names(names: Sequence[str], what: str) -> tuple[str, ...]:
    if not isinstance(names, list | tuple) or not all(isinstance(name, str) for name in names):
        raise NetworkError(f"{what} must be a list of names, not {names!r}.")
    return tuple(names)


@dataclass(frozen=True)
class McCullochPitts:
    """Fires when at least `threshold` excitatory synapses are active and no inhibitory one is.

    Synapses are listed by the name of their source. A name listed twice is two synapses.
    """

    threshold: int
    excite: Sequence[str] = ()
    inhibit: Sequence[str] = ()

    def __post_init__(self) -> None:
        object.__setattr__(self, "threshold", checks.count(self.threshold, "threshold", 0))
        object.__setattr__(self, "excite", _names(self.excite, "excite"))
        object.__setattr__(self, "inhibit", _names(self.inhibit, "inhibit"))

    def fires(self, signals: Mapping[str, int]) -> bool:
        """Whether it fires in the step after its sources had these values."""
        for name in (*self.excite, *self.inhibit):
            if signals.get(name) not in (0, 1):
                raise NetworkError(f"The signal {name!r} must be given, as 0 or 1.")
        blocked = any(signals[name] for name in self.inhibit)
        return not blocked and sum(signals[name] for name in self.excite) >= self.threshold


class Circuit(Stored, kind="circuit"):
    """Named inputs and neurons with fixed wiring, loops allowed. Each synapse takes one step."""

    def __init__(self, inputs: Sequence[str], neurons: Mapping[str, McCullochPitts]) -> None:
        self.inputs, self.neurons = _names(inputs, "inputs"), dict(neurons)
        names = {*self.inputs, *_names(list(neurons), "neurons")}
        if not (inputs and neurons) or len(names) < len(inputs) + len(neurons):
            raise NetworkError("A circuit needs inputs and neurons, each with a name of its own.")
        for name, neuron in neurons.items():
            if unknown := {*neuron.excite, *neuron.inhibit} - names:
                raise NetworkError(f"{name!r} is wired to {min(unknown)!r}, which does not exist.")

    def predict(self, x: ArrayLike, active: Sequence[str] = ()) -> Array:
        """Every neuron's output (steps, neurons) for inputs (steps, inputs) of 0 and 1.

        Row t is what the neurons answer, one step later, to row t of x. At the start only the
        `active` neurons are firing.
        """
        rows = checks.samples(x, len(self.inputs))
        if ((rows != 0) & (rows != 1)).any():
            raise NetworkError("A circuit's inputs must be 0 or 1.")
        if unknown := set(_names(active, "active")) - set(self.neurons):
            raise NetworkError(f"No neuron is named {min(unknown)!r}.")
        firing, outputs = {name: int(name in active) for name in self.neurons}, []
        for row in rows.tolist():
            signals = firing | dict(zip(self.inputs, row, strict=True))
            firing = {name: int(neuron.fires(signals)) for name, neuron in self.neurons.items()}
            outputs.append(list(firing.values()))
        return np.array(outputs)

    def run(self, x: ArrayLike, active: Sequence[str] = ()) -> dict[str, list[int]]:
        """The columns of `predict`, by name."""
        return dict(zip(self.neurons, self.predict(x, active).T.tolist(), strict=True))

    def _state(self) -> dict[str, Array]:
        neurons = {name: vars(neuron) for name, neuron in self.neurons.items()}
        return {"wiring": pack({"inputs": self.inputs, "neurons": neurons})}

    @classmethod
    def _restore(cls, arrays: Mapping[str, Array]) -> Self:
        wiring = unpack(arrays["wiring"])
        neurons = {name: McCullochPitts(**fields) for name, fields in wiring["neurons"].items()}
        return cls(wiring["inputs"], neurons)
