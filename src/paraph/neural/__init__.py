"""Small, fast neural networks."""

from paraph.neural.activations import Activation, Custom
from paraph.neural.course import Adaptive
from paraph.neural.errors import Diverged, NetworkError, NotTrained
from paraph.neural.history import History
from paraph.neural.network import Network
from paraph.neural.storage import load

__all__ = [
    "Activation",
    "Adaptive",
    "Custom",
    "Diverged",
    "History",
    "Network",
    "NetworkError",
    "NotTrained",
    "load",
]
