"""The parts of a neuron.

Each part can `propagate` a signal forward, `recover` after a step and `accommodate` an error
coming back, and has a `location` for drawing.
"""

import math
from dataclasses import dataclass, field

from paraph.neural import checks
from paraph.neural.errors import NetworkError

Point = tuple[float, float]


@dataclass(frozen=True)
class Physiology:
    """A neuron's constants. With these defaults it is an ordinary logistic neuron."""

    action_potential: float = 1.0
    resting_potential: float = 0.0
    #: Steps for which the body stays silent after it fires.
    refractory_period: int = 0
    #: The body gives all or nothing: it fires when the dendrite's sum + Vr is above T.
    threshold_mode: bool = False
    #: Terminals release their maximum or their resting amount, and nothing between.
    digital: bool = False
    resting_release: float = 0.0
    maximum_release: float = 1.0
    #: The most transmitter that a terminal can store, and how much it makes in a step.
    capacity: float = 1e9
    production: float = 1e9

    def __post_init__(self) -> None:
        span = checks.within(self.action_potential, "action_potential")
        span -= checks.within(self.resting_potential, "resting_potential")
        checks.positive(span, "action_potential - resting_potential")
        checks.count(self.refractory_period, "refractory_period", 0)
        checks.within(self.resting_release, "resting_release", 0)
        checks.within(self.maximum_release, "maximum_release", self.resting_release)
        checks.within(self.capacity, "capacity", 0)
        checks.within(self.production, "production", 0)


@dataclass
class Membrane:
    """Threshold T, action potential Va, resting potential Vr and present impulse V."""

    threshold: float
    action: float
    resting: float
    impulse: float

    @classmethod
    def at_rest(cls, physiology: Physiology, threshold: float | None = None) -> "Membrane":
        """The threshold is halfway between the two potentials unless given."""
        action, resting = physiology.action_potential, physiology.resting_potential
        return cls(
            (action + resting) / 2 if threshold is None else threshold, action, resting, resting
        )

    def rest(self) -> None:
        self.impulse = self.resting


@dataclass(eq=False)
class DendriteTerminal:
    """Turns transmitter into an impulse, which reaches Va at the usable amount."""

    membrane: Membrane
    #: The inverse of the usable amount; negative if the terminal inhibits.
    weight: float
    received: float = 0.0
    #: The error of the transmitter received, for the synapse to carry back.
    error: float = 0.0
    location: Point = (0.0, 0.0)

    @property
    def usable(self) -> float:
        return 1 / abs(self.weight) if self.weight else math.inf

    def propagate(self) -> float:
        self.membrane.impulse = self.membrane.action * self.weight * self.received
        return self.membrane.impulse

    def recover(self) -> None:
        self.received = 0.0
        self.membrane.rest()

    def accommodate(self, delta: float, rate: float) -> None:
        self.error = delta * self.membrane.action * self.weight
        self.weight += rate * delta * self.membrane.action * self.received


@dataclass(eq=False)
class Dendrite:
    """Sums its terminals' impulses."""

    terminals: list[DendriteTerminal] = field(default_factory=list)
    location: Point = (0.0, 0.0)

    def propagate(self) -> float:
        return sum(terminal.propagate() for terminal in self.terminals)

    def recover(self) -> None:
        for terminal in self.terminals:
            terminal.recover()

    def accommodate(self, delta: float, rate: float) -> None:
        for terminal in self.terminals:
            terminal.accommodate(delta, rate)


@dataclass(eq=False)
class Body:
    """Turns the dendrite's sum into an impulse. Its membrane's threshold is the neuron's bias."""

    membrane: Membrane
    physiology: Physiology
    #: Steps of silence left.
    clock: int = 0
    fired: bool = False
    #: dV/du in this step.
    slope: float = 0.0
    location: Point = (0.0, 0.0)

    def propagate(self, total: float, force: bool = False) -> float:
        membrane, span = self.membrane, self.membrane.action - self.membrane.resting
        if force or self.clock:
            level, self.slope = float(force), 0.0
        elif self.physiology.threshold_mode:
            level, self.slope = float(total + membrane.resting > membrane.threshold), 1.0
        else:
            u = total + membrane.resting + membrane.threshold * membrane.action
            level = 0.5 + 0.5 * math.tanh(u / 2)  # the logistic function, safe from overflow
            self.slope = span * level * (1 - level)
        self.fired, membrane.impulse = level > 0.5, membrane.resting + span * level
        return membrane.impulse

    def recover(self) -> None:
        self.clock = self.physiology.refractory_period if self.fired else max(0, self.clock - 1)
        self.fired = False
        self.membrane.rest()

    def accommodate(self, error: float, rate: float) -> float:
        """Return δ. In threshold mode T is a bar to clear, so it moves the other way."""
        delta = error * self.slope
        self.membrane.threshold += rate * (-delta if self.physiology.threshold_mode else delta)
        return delta


@dataclass(eq=False)
class AxonTerminal:
    """Releases transmitter from a store that refills slowly."""

    membrane: Membrane
    physiology: Physiology
    store: float
    released: float = 0.0
    error: float = 0.0
    location: Point = (0.0, 0.0)

    def propagate(self, impulse: float) -> float:
        membrane, rest = self.membrane, self.physiology.resting_release
        membrane.impulse = impulse
        if self.physiology.digital:
            share = float(impulse > membrane.threshold)
        else:
            share = (impulse - membrane.resting) / (membrane.action - membrane.resting)
        self.released = min(rest + (self.physiology.maximum_release - rest) * share, self.store)
        self.store -= max(self.released, 0.0)  # an input below Vr passes as a negative amount
        return self.released

    def recover(self) -> None:
        self.store = min(self.store + self.physiology.production, self.physiology.capacity)
        self.released = self.error = 0.0
        self.membrane.rest()

    def accommodate(self, error: float) -> None:
        """Take the error of the release, and keep that of the impulse."""
        reach = self.physiology.maximum_release - self.physiology.resting_release
        self.error = error * reach / (self.membrane.action - self.membrane.resting)


@dataclass(eq=False)
class Axon:
    """Copies the body's impulse to each terminal, and sums their errors."""

    terminals: list[AxonTerminal] = field(default_factory=list)
    location: Point = (0.0, 0.0)

    def propagate(self, impulse: float) -> None:
        for terminal in self.terminals:
            terminal.propagate(impulse)

    def recover(self) -> None:
        for terminal in self.terminals:
            terminal.recover()

    def accommodate(self) -> float:
        return sum(terminal.error for terminal in self.terminals)


@dataclass(eq=False)
class Synapse:
    """Carries one axon terminal's release to one dendrite terminal, and the error back."""

    source: AxonTerminal
    target: DendriteTerminal
    location: Point = (0.0, 0.0)

    def propagate(self) -> None:
        self.target.received = self.source.released

    def recover(self) -> None:
        self.target.error = 0.0

    def accommodate(self) -> None:
        self.source.accommodate(self.target.error)


class AnatomicalNeuron:
    """A dendrite, a body and an axon, with the synapses that leave it."""

    def __init__(
        self,
        physiology: Physiology | None = None,
        threshold: float = 0.0,
        location: Point = (0.0, 0.0),
    ) -> None:
        self.physiology, self.location = physiology or Physiology(), location
        membrane = Membrane.at_rest(self.physiology, checks.within(threshold, "threshold"))
        self.dendrite = Dendrite(location=(location[0] - 0.15, location[1]))
        self.body = Body(membrane, self.physiology, location=location)
        self.axon = Axon(location=(location[0] + 0.15, location[1]))
        self.synapses: list[Synapse] = []

    def connect(self, other: "AnatomicalNeuron", weight: float) -> Synapse:
        """Grow a synapse from this neuron's axon to the other's dendrite."""
        (x0, y0), (x1, y1) = self.axon.location, other.dendrite.location
        a, b, c = ((x0 + (x1 - x0) * far, y0 + (y1 - y0) * far) for far in (0.76, 0.8, 0.84))
        ours, theirs = Membrane.at_rest(self.physiology), Membrane.at_rest(other.physiology)
        source = AxonTerminal(ours, self.physiology, self.physiology.capacity, location=a)
        target = DendriteTerminal(theirs, checks.within(weight, "weight"), location=c)
        self.axon.terminals.append(source)
        other.dendrite.terminals.append(target)
        self.synapses.append(Synapse(source, target, b))
        return self.synapses[-1]

    def propagate(self, signal: float | None = None, *, force: bool = False) -> float:
        """Return the impulse V. An input neuron is given a `signal`, and passes it through."""
        if signal is None:
            impulse = self.body.propagate(self.dendrite.propagate(), force)
        elif force:
            raise NetworkError("Give a signal or force the neuron to fire, not both.")
        else:
            impulse = self.body.membrane.impulse = checks.within(signal, "signal")
        self.axon.propagate(impulse)
        for synapse in self.synapses:
            synapse.propagate()
        return impulse

    def recover(self) -> None:
        self.dendrite.recover()
        self.body.recover()
        self.axon.recover()
        for synapse in self.synapses:
            synapse.recover()

    def accommodate(self, error: float = 0.0, rate: float = 0.5) -> None:
        """Learn from the errors at the synapses, plus `error` (wanted - V) for an output neuron."""
        for synapse in self.synapses:
            synapse.accommodate()
        delta = self.body.accommodate(error + self.axon.accommodate(), rate)
        self.dendrite.accommodate(delta, rate)
