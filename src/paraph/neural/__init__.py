"""Small, fast neural networks, from McCulloch and Pitts to back-propagation through time."""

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
