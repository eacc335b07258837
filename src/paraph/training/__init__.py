"""Building a model from labelled signatures."""

from paraph.training.building import train
from paraph.training.made_up import train_synthetic

__all__ = ["train", "train_synthetic"]
