"""Stage 2: the shared networks that turn evidence into a likelihood ratio."""

import math
from dataclasses import dataclass

import numpy as np

from paraph.kinds import Floats
from paraph.neural import Network
from paraph.verification.policy import SCORE_LIMIT, Calibration
from paraph.verification.screen import Bounds


@dataclass(frozen=True)
class Judge:
    """A network whose net input is the natural logarithm of a likelihood ratio."""

    bounds: Bounds
    network: Network

    def inputs(self, evidence: Floats) -> Floats:
        return 4 * self.bounds.scale(evidence) - 2

    def scores(self, evidence: Floats) -> Floats:
        """The log10 likelihood ratio for each row of evidence."""
        ratios: Floats = self.network.net_input(self.inputs(evidence))[:, 0] / math.log(10)
        return ratios.clip(-SCORE_LIMIT, SCORE_LIMIT)

    def score(self, evidence: Floats) -> float:
        """The score of one row, rounded past the digits in which processors differ."""
        return round(float(self.scores(evidence[None])[0]), 3)


@dataclass(frozen=True)
class Gate:
    """When the screen may reject by itself, and what its output means on the judge's scale."""

    #: Outputs below this are turned away.
    bar: float
    #: The score at the bar, and its fall for each unit of output below.
    score_at_bar: float
    slope: float

    def score(self, output: float) -> float:
        return round(max(self.score_at_bar + self.slope * (output - self.bar), -SCORE_LIMIT), 3)


@dataclass(frozen=True)
class Route:
    """All that a model knows of one way to compare signatures."""

    #: Genuine against a skilled imitation. It sees the evidence, then the screen's output.
    judge: Judge
    #: Genuine against another person's signature. It sees the evidence alone.
    matcher: Judge
    calibration: Calibration
    #: One for each row of the calibration.
    gates: tuple[Gate, ...]
    #: For each row, the matcher's score below which a signature is plainly someone else's.
    foreign: Floats
    #: The matcher's score that one stranger in 10**k passes is `stranger[0] + stranger[1] * k`.
    stranger: Floats
    #: Quantiles of the held-out scores, to show where a score stands.
    genuine: Floats
    forged: Floats


def with_screen(evidence: Floats, output: float) -> Floats:
    """The judge's inputs."""
    return np.append(evidence, np.float32(output))
