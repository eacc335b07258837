"""A signature as its writer intends it: a made-up name, in a made-up style."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from paraph.synthetic.letters import CAPITALS, SMALL, Glyph

Values = NDArray[np.float64]

#: x, y, bend, and whether the pen travels there in the air.
Target = tuple[float, float, float, bool]


class Plan(NamedTuple):
    """One entry for each move of the hand. The first move only brings the pen to the paper."""

    #: Where each move ends, as x + iy with y up.
    targets: NDArray[np.complex128]
    bends: Values
    in_air: NDArray[np.bool_]
    seconds: Values
    #: How long each move lingers into the next: the deviation of its lognormal speed.
    spreads: Values
    pressures: Values


def invent(rng: np.random.Generator) -> Plan:
    """Make up a name and the habits of the hand that signs it."""
    targets = _name(rng)
    x, y, bends, in_air = np.array(targets).T
    count = len(targets)
    x += rng.normal(0, 0.1, count) + rng.uniform(-0.15, 0.6) * y
    y += rng.normal(0, 0.12, count)
    places = (x * rng.uniform(0.8, 1.4) + 1j * y) * np.exp(1j * rng.uniform(-0.05, 0.25))
    moves = np.diff(places, prepend=places[0] - 1)
    # Long moves are quick ones, so their times differ far less than their lengths.
    seconds = rng.uniform(0.07, 0.12) * np.abs(moves) ** 0.35 * rng.lognormal(0, 0.2, count)
    return Plan(
        targets=places,
        bends=bends * rng.uniform(0.8, 1.15) + rng.normal(0, 0.2, count),
        in_air=in_air > 0,
        seconds=(0.02 + seconds) * np.where(in_air, rng.uniform(1.2, 2.2), 1),
        spreads=rng.uniform(0.2, 0.3) * rng.lognormal(0, 0.12, count),
        pressures=(0.55 - 0.15 * np.sin(np.angle(moves)) + rng.normal(0, 0.1, count)).clip(0.15),
    )


def _name(rng: np.random.Generator) -> list[Target]:
    """Initials or a first name, a surname that may trail off, and often a flourish."""
    targets: list[Target] = []
    lifts, cursor = rng.uniform(0, 0.3), 0.0
    lengths = [int(rng.choice([0, 0, 2, 3, 4])) for _ in range(rng.choice([0, 1, 1, 1]))]
    for length in [*lengths, int(rng.integers(4, 8))]:
        height, fading = rng.uniform(0.9, 1.5), rng.uniform(0.88, 1)
        cursor = _write(targets, _pick(rng, CAPITALS), cursor, height, height, lift=True)
        for place in range(length):
            lift = rng.random() < (0.5 if place == 0 else lifts)
            width, height = rng.uniform(0.85, 1.2), fading**place * rng.uniform(0.85, 1.15)
            cursor = _write(targets, _pick(rng, SMALL), cursor, width, height, lift=lift)
        cursor += rng.uniform(0.1, 0.9)
    return targets + _flourish(rng, cursor)


def _pick(rng: np.random.Generator, glyphs: dict[str, Glyph]) -> Glyph:
    return list(glyphs.values())[rng.integers(len(glyphs))]


def _write(
    targets: list[Target], glyph: Glyph, left: float, width: float, height: float, *, lift: bool
) -> float:
    """Add a letter, and return where the next one starts."""
    for index, (x, y, bend) in enumerate(glyph):
        targets.append((left + x * width, y * height, bend, lift and index == 0))
    return left + width * max(x for x, _, _ in glyph) + 0.25


def _flourish(rng: np.random.Generator, end: float) -> list[Target]:
    back, under = rng.uniform(-0.1, 0.5) * end, rng.uniform(-1.8, -0.7)
    tail: Target = (end + rng.uniform(0, 2), rng.uniform(0.3, 1.5), 0.6, False)
    choices: list[list[Target]] = [
        [tail],
        [tail, (back, under, -0.5, False)],
        [tail, (back, under, -0.4, False), (end, under - 0.3, -0.2, False)],
        [tail, (back, under, 0, True), (end + 1, under + 0.5, -0.25, False)],
        [tail, (back, 1.5, 1.6, False), (end, under, 1.2, False)],
        [(end, 2.5, 1.2, False), (end - 1, -2.5, 0.3, False)],
    ]
    return choices[rng.integers(len(choices))]
