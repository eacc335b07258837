"""Scans as a kind of signature."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from paraph.kinds import Alignment, Arrays, Description, Floats
from paraph.neural import Network
from paraph.scans import fingerprint
from paraph.scans.encoding import Encoding, squaring
from paraph.scans.fragments import is_fragment
from paraph.scans.line import DX, DY, ROUGHLY_THIN, THIN, Line, centre_line, rotation
from paraph.scans.matching import Registration, register, turn_between
from paraph.scans.patches import patches_of
from paraph.signatures import Scan

_CODE_LEVELS = 127
#: Tilt up to the first is left as evidence of the hand. No more than the second is undone.
_OWN_TILT, _MOST_TILT = math.radians(2), math.radians(10)

#: Added to each distance, in units of its typical size: a difference of one number can be near
#: zero by chance, and its logarithm would then say too much.
FLOORS = np.array([0, 0, 0, 0, 0, 0.5, 0.5, 0, 0.4, 0.4], np.float32)


class Recipe(NamedTuple):
    """How a model's network and its judges are shown a scan."""

    #: The column of `Line.steps` that tells how thin a stroke is.
    thin: int
    #: Which of a registration's measures are distances.
    measures: list[int]
    #: Whether complexity is the number of regions, and not the length of the strokes.
    counts_regions: bool
    #: Whether a signature that lies askew to its references is turned level.
    levels: bool

    @classmethod
    def of(cls, learned: Arrays) -> "Recipe":
        return RECIPES[int(learned["recipe"][0]) if "recipe" in learned else 0]


#: The first is that of models of format 1. Its scores move more with a scan's pixels and tilt.
RECIPES = (
    Recipe(ROUGHLY_THIN, [0, 1, 2, 3, 4, 5, 6], counts_regions=True, levels=False),
    Recipe(THIN, [0, 1, 2, 3, 7, 5, 6], counts_regions=False, levels=True),
)


def encode(network: Network, recipe: Recipe, line: Line) -> Encoding:
    patches = patches_of(line, recipe.thin)
    return Encoding.of(line, patches, network.predict(patches.features))


class ScanKind:
    """Describes a scan by learned codes of its regions, and aligns two by registering those."""

    def __init__(self, learned: Arrays) -> None:
        self._network = Network.from_arrays(learned, "network.")
        self._recipe = Recipe.of(learned)
        self._centre = learned["summary.centre"]
        self._projection = learned["summary.projection"]
        self._typical = learned["typical.distances"]
        self._trait_mean, self._trait_spread = learned["typical.traits"]

    def describe(self, signature: Scan | Line) -> Description:
        line = signature if isinstance(signature, Line) else centre_line(signature)
        return self._described(line, fingerprint.fingerprint(line))

    def levelled(
        self, questioned: Description, alignments: Sequence[Alignment]
    ) -> Description | None:
        turn = math.fsum(each.turn for each in alignments) / len(alignments)
        if (excess := min(abs(turn) - _OWN_TILT, _MOST_TILT)) <= 0:
            return None
        line = questioned.source.warped(rotation(math.copysign(excess, turn)))
        return self._described(line, questioned.fingerprint)

    def _described(self, line: Line, act: NDArray[np.uint8]) -> Description:
        encoding = encode(self._network, self._recipe, line)
        summary = (encoding.layout(line) - self._centre) @ self._projection
        length = np.hypot(line.steps[:, DX], line.steps[:, DY]).sum()
        traits = [
            math.log(len(encoding.shares) if self._recipe.counts_regions else length),
            line.elongation,
            math.log(encoding.shares @ encoding.importance),
            encoding.fluency,
        ]
        return Description(
            summary=summary / np.linalg.norm(summary),
            traits=(np.array(traits, np.float32) - self._trait_mean) / self._trait_spread,
            detail={
                "places": encoding.places,
                "codes": np.rint(encoding.codes * _CODE_LEVELS).astype(np.int8),
                "style": encoding.style,
                "room": np.array(line.room, np.float32),
                "squaring": squaring(line),
            },
            fingerprint=act,
            faults=line.faults,
            suspicions=line.suspicions,
            weights=encoding.weights,
            source=line,
        )

    def align(self, questioned: Description, reference: Description) -> Alignment:
        found, first = registered(questioned, reference), questioned.detail["places"].shape[1]
        manner = questioned.detail["style"] - reference.detail["style"]
        outline = np.abs(questioned.traits[:2] - reference.traits[:2])
        distances = np.concatenate(
            [found.measures[self._recipe.measures], [math.sqrt(manner @ manner)], outline],
            dtype=np.float32,
        )
        costs = found.costs / self._typical[0]
        distances /= self._typical
        distances += FLOORS
        turn = _turn(questioned, reference, found) if self._recipe.levels else 0.0
        return Alignment(distances, costs[:first], costs[first:], turn)

    def is_part(self, questioned: Description, reference: Description) -> bool:
        likeness = _likeness(questioned, reference)
        return is_fragment(questioned, reference, likeness, float(self._typical[0]))

    def copies(self, own: NDArray[np.uint8], others: NDArray[np.uint8], /) -> NDArray[np.bool_]:
        return fingerprint.copies(own, others)


def registered(first: Description, second: Description) -> Registration:
    assert first.weights is not None and second.weights is not None
    return register(
        _likeness(first, second),
        np.concatenate([first.detail["places"], second.detail["places"]], axis=1),
        np.concatenate([first.weights, second.weights]),
    )


def _turn(first: Description, second: Description, found: Registration) -> float:
    assert first.weights is not None and second.weights is not None
    points = [each.detail["places"] * each.detail["squaring"][:, None] for each in (first, second)]
    weights = np.concatenate([first.weights, second.weights])
    return float(turn_between(np.concatenate(points, 1), weights, found.partners, found.costs))


def _likeness(first: Description, second: Description) -> Floats:
    codes = first.detail["codes"] * np.float32(_CODE_LEVELS**-2)
    likeness: Floats = codes @ second.detail["codes"].astype(np.float32).T
    return likeness
