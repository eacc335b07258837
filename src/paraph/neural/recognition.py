"""Three ways to recognise people with networks, each answer with its confidence."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from paraph.neural import checks
from paraph.neural.checks import Array
from paraph.neural.errors import NetworkError, require_trained
from paraph.neural.history import History
from paraph.neural.many import train_many
from paraph.neural.network import Network
from paraph.neural.storage import Stored, pack, unpack


class Answer(NamedTuple):
    #: None for "don't know".
    person: str | None
    confidence: float


def confidence(outputs: ArrayLike, targets: ArrayLike) -> Array:
    """`1 - √(2E)`, at least 0, of each row of outputs against each class's row of targets.

    It is 1 on the target. It ranks answers, but is no probability. Returns (samples, classes).
    """
    classes = checks.samples(targets, None, name="targets")
    rows = checks.samples(outputs, classes.shape[1], name="outputs")
    return np.maximum(_closeness(rows, classes), 0)


def _closeness(outputs: Array, targets: Array) -> Array:
    rows = outputs.astype(np.float64)
    squares = (rows**2).sum(axis=1)[:, None] - 2 * rows @ targets.T + (targets**2).sum(axis=1)
    return np.asarray(1 - np.sqrt(np.maximum(squares, 0)))


class Recogniser(Stored):
    """Tells who a sample is from. `sizes` counts the inputs and each hidden layer's neurons."""

    def __init__(
        self, sizes: Sequence[int], *, dont_know: bool = False, seed: int | None = None
    ) -> None:
        if np.ndim(sizes) != 1 or len(sizes) == 0:
            raise NetworkError("sizes must list the inputs and the hidden layers, as in [26, 26].")
        self.sizes = tuple(checks.count(size, "A layer's size") for size in sizes)
        self.dont_know, self.seed = bool(dont_know), checks.seed_or_random(seed)
        self.people: list[str] = []
        self.networks: list[Network] = []

    def train(
        self, people: Mapping[str, ArrayLike], strangers: ArrayLike | None = None, **settings: Any
    ) -> list[History]:
        """Learn each person's samples, and that `strangers` are none of them.

        Settings are those of `Network.train`. Returns the history of each network trained.
        """
        if not isinstance(people, Mapping) or {type(name) for name in people} - {str, np.str_}:
            raise NetworkError("people must map each name, as text, to that person's samples.")
        groups = [checks.samples(x, self.sizes[0], name=repr(name)) for name, x in people.items()]
        if strangers is not None:
            groups.append(checks.samples(strangers, self.sizes[0], name="strangers"))
        if not people or len(groups) < 2:
            raise NetworkError("Training needs two people, or one person and some strangers.")
        labels = np.repeat(np.arange(len(groups)), [len(group) for group in groups])
        return self._train(list(people), np.concatenate(groups), labels, settings)

    def recognise(self, x: ArrayLike) -> list[Answer]:
        """For each sample, the class whose target is nearest to the outputs."""
        require_trained(self, bool(self.networks))
        classes, closeness = self._classify(x)
        names = [*self.people, None]
        return [
            Answer(names[index], max(0.0, near))
            for index, near in zip(classes.tolist(), closeness.tolist(), strict=True)
        ]

    def predict(self, x: ArrayLike) -> Array:
        """The outputs of all the networks, side by side."""
        require_trained(self, bool(self.networks))
        return np.hstack([network.predict(x) for network in self.networks])

    @abstractmethod
    def _train(
        self, names: list[str], x: Array, labels: Array, settings: dict[str, Any]
    ) -> list[History]:
        """Learn from samples labelled by their place in `names`, or one past it for strangers."""

    @abstractmethod
    def _classify(self, x: ArrayLike) -> tuple[Array, Array]:
        """Each sample's label, and how close the outputs are to its target."""

    def _state(self) -> dict[str, Array]:
        settings = {"sizes": self.sizes, "dont_know": self.dont_know, "seed": self.seed}
        state = {"settings": pack(settings), "people": pack(self.people)}
        for index, network in enumerate(self.networks):
            state |= network.to_arrays(f"{index}/")
        return state

    @classmethod
    def _restore(cls, arrays: Mapping[str, Array]) -> Self:
        recogniser = cls(**unpack(arrays["settings"]))
        recogniser.people = [str(name) for name in unpack(arrays["people"])]
        parts: dict[int, dict[str, Array]] = {}
        for name, array in arrays.items():
            index, _, rest = name.partition("/")
            if rest:
                parts.setdefault(int(index), {})[rest] = array
        recogniser.networks = [Network.from_arrays(parts[index]) for index in range(len(parts))]
        return recogniser


class NetworkPerPerson(Recogniser, kind="network-per-person"):
    """One network each, which says yes or no. Its "don't know" neuron fires for everyone else.

    `train` touches only the networks of the people given, so a newcomer costs one training.
    """

    @property
    def _targets(self) -> Array:
        """Yes, then no."""
        return np.eye(2)[:, : 1 + self.dont_know]

    def _train(
        self, names: list[str], x: Array, labels: Array, settings: dict[str, Any]
    ) -> list[History]:
        known = dict(zip(self.people, self.networks, strict=True))
        for name in names:
            if name not in known:
                known[name] = Network(
                    [*self.sizes, 1 + self.dont_know], seed=self.seed + len(known)
                )
        ys = [self._targets[(labels != label).astype(int)] for label in range(len(names))]
        histories = train_many([known[name] for name in names], [x] * len(names), ys, **settings)
        self.people, self.networks = list(known), list(known.values())
        return histories

    def _classify(self, x: ArrayLike) -> tuple[Array, Array]:
        both = np.array([_closeness(net.predict(x), self._targets) for net in self.networks])
        best = (both[..., 0] - both[..., 1]).argmax(axis=0)
        yes, no = both[best, np.arange(len(best))].T
        return np.where(yes > no, best, len(self.people)), np.maximum(yes, no)


class SharedNetwork(Recogniser, kind="shared-network"):
    """One network with an output for each person, and maybe one for "don't know".

    Training on the same people goes on from the last call. Any other list starts a new network.
    """

    def _targets(self, people: int) -> Array:
        return np.eye(people + self.dont_know)

    def _train(
        self, names: list[str], x: Array, labels: Array, settings: dict[str, Any]
    ) -> list[History]:
        if (labels[-1] == len(names)) != self.dont_know:
            raise NetworkError('Strangers and the "don\'t know" neuron go together: give both.')
        targets = self._targets(len(names))
        fresh = Network([*self.sizes, targets.shape[1]], seed=self.seed)
        network = self.networks[0] if names == self.people else fresh
        history = network.train(x, targets[labels], **settings)
        self.people, self.networks = names, [network]
        return [history]

    def _classify(self, x: ArrayLike) -> tuple[Array, Array]:
        closeness = _closeness(self.predict(x), self._targets(len(self.people)))
        return closeness.argmax(axis=1), closeness.max(axis=1)


class IdentityCode(SharedNetwork, kind="identity-code"):
    """One network whose outputs spell a person's number in binary. It always names someone."""

    def __init__(
        self, sizes: Sequence[int], *, dont_know: bool = False, seed: int | None = None
    ) -> None:
        if dont_know:
            raise NetworkError('An identity code has no "don\'t know" neuron.')
        super().__init__(sizes, seed=seed)

    def _targets(self, people: int) -> Array:
        bits = np.arange((people - 1).bit_length())
        return np.asarray(np.arange(people)[:, None] >> bits & 1, np.float64)
