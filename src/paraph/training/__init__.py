"""Building a model from labelled signatures."""

from paraph.training.building import train
from paraph.training.made_up import synthetic_corpora

__all__ = ["synthetic_corpora", "train"]
