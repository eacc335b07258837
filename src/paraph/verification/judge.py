"""Stage 2: the shared networks that turn evidence into a likelihood ratio."""

import math
from dataclasses import dataclass
from typing import SupportsFloat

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

    def scores(self, evidence: Floats) -> Floats:
        """The log10 likelihood ratio for each row of evidence."""
        logits = self.network.net_input(centred(self.bounds, evidence))[:, 0]
        return np.asarray(logits / math.log(10), np.float32)


@dataclass(frozen=True)
class Gate:
    """When the screen may reject by itself, and what its output means on the judge's scale."""

    #: Outputs below this are turned away.
    bar: float
    #: The score at the bar, and its fall for each unit of output below.
    score_at_bar: float
    slope: float

    def score(self, output: float) -> float:
        return rounded(max(self.score_at_bar + self.slope * (output - self.bar), -SCORE_LIMIT))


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

    def scores(self, evidence: Floats, outputs: Floats) -> Floats:
        """The score for each row of evidence, given the screen's output for each."""
        skilled = self.judge.scores(np.column_stack([evidence, outputs]))
        return against_both(skilled, self.matcher.scores(evidence))

    def kinship(self, evidence: Floats) -> float:
        """The matcher's score for one row of evidence."""
        return rounded(self.matcher.scores(evidence[None])[0])


def against_both(skilled: Floats, stranger: Floats) -> Floats:
    """The score is only as high as the better impostor's explanation allows.

    A stranger's signature is as fluent as the genuine one, which can mislead a judge of imitations.
    """
    scores: Floats = np.minimum(skilled, stranger).clip(-SCORE_LIMIT, SCORE_LIMIT)
    return scores


def rounded(score: SupportsFloat) -> float:
    """Drop the digits in which processors differ."""
    return round(float(score), 3)


def centred(bounds: Bounds, evidence: Floats) -> Floats:
    """Evidence as a network takes it: in [-2, 2], so that it has about unit spread."""
    return 4 * bounds.scale(evidence) - 2
