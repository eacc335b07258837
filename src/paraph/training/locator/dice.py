"""The seeded chance behind generated pages."""

import math
import random

import numpy as np


class Dice(random.Random):
    def chance(self, probability: float) -> bool:
        return self.random() < probability

    def scale(self, least: float, most: float) -> float:
        """A size whose logarithm is uniform."""
        return math.exp(self.uniform(math.log(least), math.log(most)))

    def arrays(self) -> np.random.Generator:
        return np.random.default_rng(self.getrandbits(32))
