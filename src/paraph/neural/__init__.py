"""Small, fast neural networks, from McCulloch and Pitts to back-propagation through time."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from paraph.neural.activations import Activation, Custom
    from paraph.neural.anatomy import AnatomicalNetwork, AnatomicalNeuron, Physiology
    from paraph.neural.circuits import Circuit, McCullochPitts
    from paraph.neural.competitive import Competitive
    from paraph.neural.course import Adaptive
    from paraph.neural.elman import Elman
    from paraph.neural.errors import Diverged, NetworkError, NotTrained
    from paraph.neural.hebbian import Hebbian
    from paraph.neural.history import History
    from paraph.neural.hopfield import Hopfield
    from paraph.neural.many import train_many
    from paraph.neural.network import Network
    from paraph.neural.neuron import Neuron
    from paraph.neural.perceptron import Perceptron
    from paraph.neural.recognition import IdentityCode, NetworkPerPerson, SharedNetwork, confidence
    from paraph.neural.scaling import MinMax, unit_length
    from paraph.neural.starts import neurons_to_memorise
    from paraph.neural.storage import load

__all__ = [
    "Activation",
    "Adaptive",
    "AnatomicalNetwork",
    "AnatomicalNeuron",
    "Circuit",
    "Competitive",
    "Custom",
    "Diverged",
    "Elman",
    "Hebbian",
    "History",
    "Hopfield",
    "IdentityCode",
    "McCullochPitts",
    "MinMax",
    "Network",
    "NetworkError",
    "NetworkPerPerson",
    "Neuron",
    "NotTrained",
    "Perceptron",
    "Physiology",
    "SharedNetwork",
    "confidence",
    "load",
    "neurons_to_memorise",
    "train_many",
    "unit_length",
]

# Loaded on first use: all of Paraph imports this package for its errors, and most needs no more.
_MODULES = {
    "activations": ("Activation", "Custom"),
    "anatomy": ("AnatomicalNetwork", "AnatomicalNeuron", "Physiology"),
    "circuits": ("Circuit", "McCullochPitts"),
    "competitive": ("Competitive",),
    "course": ("Adaptive",),
    "elman": ("Elman",),
    "errors": ("Diverged", "NetworkError", "NotTrained"),
    "hebbian": ("Hebbian",),
    "history": ("History",),
    "hopfield": ("Hopfield",),
    "many": ("train_many",),
    "network": ("Network",),
    "neuron": ("Neuron",),
    "perceptron": ("Perceptron",),
    "recognition": ("IdentityCode", "NetworkPerPerson", "SharedNetwork", "confidence"),
    "scaling": ("MinMax", "unit_length"),
    "starts": ("neurons_to_memorise",),
    "storage": ("load",),
}


def __getattr__(name: str) -> object:
    for module, names in _MODULES.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return list(__all__)
