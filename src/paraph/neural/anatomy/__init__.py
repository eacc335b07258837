"""A neuron modelled by its parts, and networks of such neurons."""

from paraph.neural.anatomy.network import AnatomicalNetwork
from paraph.neural.anatomy.parts import (
    AnatomicalNeuron,
    Axon,
    AxonTerminal,
    Body,
    Dendrite,
    DendriteTerminal,
    Membrane,
    Physiology,
    Synapse,
)

__all__ = [
    "AnatomicalNetwork",
    "AnatomicalNeuron",
    "Axon",
    "AxonTerminal",
    "Body",
    "Dendrite",
    "DendriteTerminal",
    "Membrane",
    "Physiology",
    "Synapse",
]
