"""The model: all that was learned from the training writers, as one data file."""

import hashlib
import os
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from importlib import import_module
from pathlib import Path
from typing import Any, Self

from paraph.errors import ModelError
from paraph.files import replacing
from paraph.kinds import Arrays, Kind
from paraph.neural import Network, NetworkError
from paraph.verification.judge import Gate, Judge, Route
from paraph.verification.packing import pack, unpack
from paraph.verification.policy import Calibration
from paraph.verification.screen import Bounds, Population

VERSION = 2
MAX_BYTES = 256 * 2**20
SHIPPED = Path(__file__).with_name("shipped.safetensors")

#: The package and the class of each kind. A kind's code is loaded only when it is used.
KINDS = {
    "scan": ("paraph.scans", "ScanKind"),
    "trace": ("paraph.traces", "TraceKind"),
    "measurements": ("paraph.measurements", "MeasurementKind"),
}


@dataclass(frozen=True)
class Describer:
    """What a model knows of one kind of signature."""

    name: str
    learned: Arrays
    population: Population

    @cached_property
    def kind(self) -> Kind:
        return kind_of(self.name, self.learned)


def kind_of(name: str, learned: Arrays) -> Kind:
    package, attribute = KINDS[name]
    kind: Kind = getattr(import_module(package), attribute)(learned)
    return kind


@dataclass(frozen=True, eq=False)
class Model:
    """Describers by kind, routes by what is compared, and a card that says where they came from."""

    describers: Mapping[str, Describer]
    routes: Mapping[str, Route]
    card: Mapping[str, Any]

    @staticmethod
    @cache
    def shipped() -> "Model":
        """The model that comes with Paraph."""
        return Model.load(SHIPPED)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        try:
            with Path(path).open("rb") as file:
                if os.fstat(file.fileno()).st_size > MAX_BYTES:
                    raise ModelError("This is not a Paraph model: it is far too large.")
                return cls.from_bytes(file.read())
        except OSError as error:
            raise ModelError(f"Cannot read the model {path}: {error.strerror}.") from error
        except ModelError as error:
            raise ModelError(f"{path}: {error}") from error

    def save(self, path: str | os.PathLike[str]) -> None:
        with replacing(path) as file:
            file.write(self.to_bytes())

    @cached_property
    def id(self) -> str:
        """Names the content: models with one id give the same answers."""
        return hashlib.sha256(self.to_bytes()).hexdigest()[:16]

    def describer(self, kind: str) -> Describer:
        if kind not in self.describers:
            raise _uncovered(kind)
        return self.describers[kind]

    def route(self, name: str) -> Route:
        if name not in self.routes:
            raise _uncovered(name)
        return self.routes[name]

    def to_bytes(self) -> bytes:
        return self._stored

    @cached_property
    def _stored(self) -> bytes:
        describers = {
            name: {
                "learned": dict(each.learned),
                "population": vars(each.population) | {"bounds": vars(each.population.bounds)},
            }
            for name, each in self.describers.items()
        }
        routes = {name: _route_tree(route) for name, route in self.routes.items()}
        return pack(
            "model", VERSION, {"describers": describers, "routes": routes, "card": self.card}
        )

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        tree = unpack("model", VERSION, data)
        try:
            describers = {name: _describer(name, each) for name, each in tree["describers"].items()}
            routes = {name: _route(each) for name, each in tree["routes"].items()}
            model = cls(describers, routes, tree["card"])
        except (AttributeError, LookupError, TypeError, NetworkError) as error:
            raise ModelError("This Paraph model is damaged.") from error
        vars(model)["_stored"] = data  # so that the id stays that of the file
        return model

    def __reduce__(self) -> tuple[object, tuple[bytes]]:
        return Model.from_bytes, (self.to_bytes(),)


def _uncovered(name: str) -> ModelError:
    what = {"scan": "scans", "trace": "pen traces", "drawn": "traces drawn as scans"}.get(
        name, name
    )
    return ModelError(
        f"The model in use was not trained on {what}. Build one from your own with `paraph train`."
    )


def _describer(name: str, tree: dict[str, Any]) -> Describer:
    population = tree["population"] | {"bounds": Bounds(**tree["population"]["bounds"])}
    return Describer(name, tree["learned"], Population(**population))


def _route_tree(route: Route) -> dict[str, Any]:
    judges = {
        name: {"bounds": vars(judge.bounds), "network": judge.network.to_arrays()}
        for name, judge in (("judge", route.judge), ("matcher", route.matcher))
    }
    gates = [vars(gate) for gate in route.gates]
    return vars(route) | judges | {"calibration": vars(route.calibration), "gates": gates}


def _route(tree: dict[str, Any]) -> Route:
    parts: dict[str, Any] = {
        name: Judge(Bounds(**tree[name]["bounds"]), Network.from_arrays(tree[name]["network"]))
        for name in ("judge", "matcher")
    }
    parts["calibration"] = Calibration(**tree["calibration"])
    parts["gates"] = tuple(Gate(**gate) for gate in tree["gates"])
    return Route(**tree | parts)
