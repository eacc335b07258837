"""Check handwritten signatures: accept, review or reject, with known error rates."""

from importlib import import_module
from typing import TYPE_CHECKING

from paraph.errors import NoSignature, ParaphError

if TYPE_CHECKING:
    from paraph.intake import locate
    from paraph.registry import Registry
    from paraph.signatures import Measurements, Trace
    from paraph.verification import Decision, Model, Result, compare

__all__ = [
    "Decision",
    "Measurements",
    "Model",
    "NoSignature",
    "ParaphError",
    "Registry",
    "Result",
    "Trace",
    "compare",
    "locate",
]

# Loaded on first use, so that a program pays only for the libraries behind the names it calls.
_HOMES = {
    "Decision": "verification",
    "Measurements": "signatures",
    "Model": "verification",
    "Registry": "registry",
    "Result": "verification",
    "Trace": "signatures",
    "compare": "verification",
    "locate": "intake",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'paraph' has no attribute {name!r}")
    return getattr(import_module(f"paraph.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return list(__all__)
