"""One made-up person, and those who imitate them."""

import numpy as np

from paraph.drawing import draw
from paraph.errors import BadInput
from paraph.signatures import Scan, Trace
from paraph.synthetic.motion import imitate, perform, vary
from paraph.synthetic.plan import invent

_PLAN, _GENUINE, _FORGED = range(3)


class Signer:
    """A made-up signer. The same seed and act always give the same signature.

    `scan(n)` is the picture of `trace(n)`: two records of one act.
    """

    def __init__(self, seed: int) -> None:
        self.seed = seed
        self._plan = invent(self._chance(_PLAN, 0))

    def trace(self, act: int = 0) -> Trace:
        rng = self._chance(_GENUINE, act)
        return perform(vary(self._plan, rng, shape=1, rhythm=1), rng, tremor=0.002)

    def forged_trace(self, act: int = 0) -> Trace:
        """An imitation, by another forger for each act."""
        rng = self._chance(_FORGED, act)
        return perform(imitate(self._plan, rng), rng, tremor=0.012)

    def scan(self, act: int = 0) -> Scan:
        return draw(self.trace(act))

    def forged_scan(self, act: int = 0) -> Scan:
        return draw(self.forged_trace(act))

    def _chance(self, purpose: int, act: int) -> np.random.Generator:
        if self.seed < 0 or act < 0:
            raise BadInput("A signer's seed and act must not be negative.")
        return np.random.default_rng([purpose, act, self.seed])
