"""Scans as a kind of signature."""

import math

import numpy as np
from numpy.typing import NDArray

from paraph.kinds import Alignment, Arrays, Description
from paraph.neural import Network
from paraph.scans import fingerprint
from paraph.scans.encoding import Encoding
from paraph.scans.line import Line, centre_line
from paraph.scans.matching import Registration, register
from paraph.scans.patches import patches_of
from paraph.signatures import Scan

_CODE_LEVELS = 127

#: Added to each distance, in units of its typical size: a difference of one number can be near
#: zero by chance, and its logarithm would then say too much.
FLOORS = np.array([0, 0, 0, 0, 0, 0.5, 0.5, 0, 0.4, 0.4], np.float32)


def encode(network: Network, line: Line) -> Encoding:
    patches = patches_of(line)
    return Encoding.of(line, patches, network.predict(patches.features))


class ScanKind:
    """Describes a scan by learned codes of its regions, and aligns two by registering those."""

    def __init__(self, learned: Arrays) -> None:
        self._network = Network.from_arrays(learned, "network.")
        self._centre = learned["summary.centre"]
        self._projection = learned["summary.projection"]
        self._typical = learned["typical.distances"]
        self._trait_mean, self._trait_spread = learned["typical.traits"]

    def describe(self, signature: Scan | Line) -> Description:
        line = signature if isinstance(signature, Line) else centre_line(signature)
        encoding = encode(self._network, line)
        summary = (encoding.layout(line) - self._centre) @ self._projection
        traits = [
            math.log(len(encoding.shares)),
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
            },
            fingerprint=fingerprint.fingerprint(line),
            faults=line.faults,
            suspicions=line.suspicions,
            weights=encoding.weights,
        )

    def align(self, questioned: Description, reference: Description) -> Alignment:
        found, first = registered(questioned, reference), questioned.detail["places"].shape[1]
        manner = questioned.detail["style"] - reference.detail["style"]
        outline = np.abs(questioned.traits[:2] - reference.traits[:2])
        distances = np.concatenate(
            [found.measures, [math.sqrt(manner @ manner)], outline], dtype=np.float32
        )
        costs = found.costs / self._typical[0]
        distances /= self._typical
        distances += FLOORS
        return Alignment(distances, costs[:first], costs[first:])

    def copies(self, own: NDArray[np.uint8], others: NDArray[np.uint8], /) -> NDArray[np.bool_]:
        return fingerprint.copies(own, others)


def registered(first: Description, second: Description) -> Registration:
    assert first.weights is not None and second.weights is not None
    codes = first.detail["codes"] * np.float32(_CODE_LEVELS**-2)
    return register(
        codes @ second.detail["codes"].astype(np.float32).T,
        np.concatenate([first.detail["places"], second.detail["places"]], axis=1),
        np.concatenate([first.weights, second.weights]),
    )
