"""What the learned network makes of a signature's patches."""

from typing import NamedTuple, Self

import numpy as np

from paraph.kinds import Floats
from paraph.neural.activations import logistic
from paraph.scans.line import Line
from paraph.scans.patches import Patches

# The network's outputs for one region.
IMPORTANCE, FLUENCY = 0, 1
STYLE = slice(2, 18)
CODE = slice(18, 66)
OUTPUTS = CODE.stop

#: Positions are matched after this power of the signature's proportions is taken out.
_SQUARING = 0.75

#: Codes are pooled around these spots for the summary.
_SPOTS = np.array([(x, y) for x in (-1.6, -0.8, 0, 0.8, 1.6) for y in (-1, 0, 1)], np.float32)
_SPOT_WIDTH = 0.55


class Encoding(NamedTuple):
    #: (2, regions) Positions in the frame where signatures are matched.
    places: Floats
    #: (regions, code) Unit vectors: the product of two is how alike their regions are.
    codes: Floats
    #: (regions,) How much each region shows of its writer, from 0 to 1.
    importance: Floats
    #: (regions,) Length times importance, summing to 1.
    weights: Floats
    #: (regions,) Length alone, summing to 1.
    shares: Floats
    #: The manner of the strokes, wherever they are.
    style: Floats
    #: Higher for the quick, sure strokes of a genuine signature.
    fluency: float

    @classmethod
    def of(cls, line: Line, patches: Patches, outputs: Floats) -> Self:
        codes = outputs[:, CODE]
        codes = codes / np.sqrt(np.einsum("ij,ij->i", codes, codes) + 1e-9)[:, None]
        importance = np.asarray(logistic(outputs[:, IMPORTANCE]) + 5e-5, np.float32)
        weights, shares = patches.lengths * importance, patches.lengths / patches.lengths.sum()
        places = np.ascontiguousarray((patches.points / squaring(line)).T)
        style, fluency = shares @ outputs[:, STYLE], float(shares @ outputs[:, FLUENCY])
        return cls(places, codes, importance, weights / weights.sum(), shares, style, fluency)

    def layout(self, line: Line) -> Floats:
        """Which codes lie where, coarsely, and the proportions: the summary's raw stuff."""
        gaps = ((self.places.T - _SPOTS[:, None]) ** 2).sum(axis=2)
        nearness = np.exp(gaps / (-2 * _SPOT_WIDTH**2)) * self.weights
        pooled = nearness @ self.codes / np.sqrt(nearness.sum(axis=1, keepdims=True) + 0.01)
        outline = [np.log(line.width), np.log(len(self.shares))]
        return np.concatenate([pooled.ravel(), nearness.sum(axis=1), outline], dtype=np.float32)


def squaring(line: Line) -> Floats:
    """What a line's x and y are divided by, to give places."""
    return np.array([line.width**_SQUARING, line.height**_SQUARING], np.float32)
