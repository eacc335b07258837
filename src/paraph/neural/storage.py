"""One save format for every kind of network: named arrays in a safetensors file."""

import json
import os
import secrets
from abc import ABC, abstractmethod
from collections.abc import Mapping
from pathlib import Path
from typing import Any, ClassVar, Self

import numpy as np

from paraph import neural
from paraph.neural.checks import Array
from paraph.neural.errors import NetworkError

VERSION = 1

_KINDS: dict[str, type["Stored"]] = {}


def pack(value: object) -> Array:
    """Names and wiring as an array: the bytes of their JSON."""
    return np.frombuffer(json.dumps(value).encode(), np.uint8)


def unpack(array: Array) -> Any:
    return json.loads(array.tobytes())


class Stored(ABC):
    """Saves and loads exactly. The array named `paraph.neural.<kind>` holds the format version."""

    _marker: ClassVar[str]

    def __init_subclass__(cls, kind: str | None = None) -> None:
        if kind:
            cls._marker = f"paraph.neural.{kind}"
            _KINDS[cls._marker] = cls

    @abstractmethod
    def _state(self) -> dict[str, Array]:
        """Everything that `_restore` needs."""

    @classmethod
    @abstractmethod
    def _restore(cls, arrays: Mapping[str, Array]) -> Self:
        """Rebuild from `_state`, checking every shape."""

    def to_arrays(self, prefix: str = "") -> dict[str, Array]:
        """Copies of the network's numbers. A prefix lets them share a file with others."""
        state = {self._marker: np.array([VERSION], np.int64), **self._state()}
        return {prefix + name: np.array(array, order="C") for name, array in state.items()}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array], prefix: str = "") -> Self:
        """The network that `to_arrays` gave these arrays."""
        if prefix:
            arrays = {k[len(prefix) :]: arrays[k] for k in arrays if k.startswith(prefix)}
        marker = next((name for name in arrays if name.startswith("paraph.neural.")), None)
        if marker is None:
            raise NetworkError("This is not a saved network.")
        if marker not in _KINDS:  # a kind enters the table when its module is imported
            for name in neural.__all__:
                getattr(neural, name)
        try:
            version, kind = arrays[marker].item(), _KINDS.get(marker)
            if version != VERSION or kind is None:
                raise NetworkError(
                    f"This network is saved as {marker!r}, format {version}, and this release "
                    f"reads only its own kinds in format {VERSION}: upgrade Paraph."
                )
            if not issubclass(kind, cls):
                raise NetworkError(f"This is a saved {kind.__name__}, not a {cls.__name__}.")
            return kind._restore(arrays)
        except NetworkError:
            raise
        except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError) as error:
            raise NetworkError(f"The saved network is damaged: {error!r}.") from error

    def to_bytes(self) -> bytes:
        from safetensors.numpy import save

        return save(self.to_arrays())

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        from safetensors import SafetensorError
        from safetensors.numpy import load as parse

        try:
            arrays = parse(data)
        except (SafetensorError, KeyError) as error:
            raise NetworkError("This is not a saved network, or it is damaged.") from error
        return cls.from_arrays(arrays)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write an owner-only file, whole or not at all."""
        data, scratch = self.to_bytes(), Path(f"{os.fspath(path)}.{secrets.token_hex(4)}.part")
        try:
            scratch.touch(0o600, exist_ok=False)
            try:
                scratch.write_bytes(data)
                scratch.replace(path)
            finally:
                scratch.unlink(missing_ok=True)
        except OSError as error:
            raise NetworkError(f"Cannot write {path}: {error.strerror}.") from error

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        try:
            return cls.from_bytes(Path(path).read_bytes())
        except OSError as error:
            raise NetworkError(f"Cannot read {path}: {error.strerror}.") from error
        except NetworkError as error:
            raise NetworkError(f"{path}: {error}") from error


def load(path: str | os.PathLike[str]) -> Stored:
    """The network in this file, of whatever kind."""
    return Stored.load(path)
