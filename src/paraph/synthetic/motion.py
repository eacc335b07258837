"""Carrying out a plan, by Plamondon's sigma-lognormal model of rapid movement.

Each move follows a circular arc at a speed that is lognormal in time. Moves overlap and add up,
which rounds the corners.
"""

import numpy as np

from paraph.signatures.trace import Trace
from paraph.synthetic.plan import Plan, Values

RATE = 100
#: Tablet units in the height of a small letter.
RESOLUTION = 400
#: A move's command comes this many times its duration before its midpoint.
_LEAD = 1.4


def vary(plan: Plan, rng: np.random.Generator, *, shape: float, rhythm: float) -> Plan:
    """The same plan, a little off. `shape` and `rhythm` are 1 between two acts of one hand."""
    count = len(plan.targets)

    def scatter(deviation: float) -> Values:
        return rng.normal(0, deviation, count)

    moves = np.diff(plan.targets, prepend=0)
    # The tempo swells and slackens over the whole signature, never twice alike.
    swell = np.sin(np.linspace(0, rng.uniform(5, 14), count) + rng.uniform(0, 2 * np.pi))
    drift = np.cumsum(moves * (scatter(0.035) + 1j * scatter(0.016)))
    places = plan.targets + shape * (drift + scatter(0.06) + 1j * scatter(0.075))
    stretch, slant, tilt = shape * rng.normal(0, (0.04, 0.03, 0.015))
    places = places + stretch * places.real + slant * places.imag
    return plan._replace(
        targets=places * np.exp(1j * tilt + rng.normal(0, 0.06)),
        bends=plan.bends + scatter(0.16 * shape),
        seconds=plan.seconds
        * np.exp(rhythm * (scatter(0.15) + 0.15 * swell + rng.normal(0, 0.04))),
        spreads=plan.spreads * np.exp(scatter(0.08 * rhythm)),
        pressures=plan.pressures * np.exp(scatter(0.06 * rhythm)),
    )


def imitate(plan: Plan, rng: np.random.Generator) -> Plan:
    """What a forger makes of the look of a signature: slower, in their own rhythm, with stops."""
    seen = vary(plan, rng, shape=2.8, rhythm=1.9)
    count = len(plan.targets)
    lengths = np.abs(np.diff(plan.targets, prepend=plan.targets[0] - 1))
    hesitations = np.where(rng.random(count) < 0.12, rng.uniform(1.5, 2.5, count), 1)
    return seen._replace(
        seconds=seen.seconds * rng.uniform(1.2, 2.2) * lengths**0.15 * hesitations,
        spreads=seen.spreads * rng.uniform(0.75, 1),
        pressures=rng.normal(0.6, 0.07, count),
    )


def perform(plan: Plan, rng: np.random.Generator, *, tremor: float) -> Trace:
    """Record the movement as a tablet would. `tremor` is in heights of a small letter."""
    ends = np.cumsum(plan.seconds)
    t = np.arange(ends[0], ends[-1], 1 / RATE)
    elapsed = 1 + (t[:, None] - (ends - plan.seconds / 2)) / (_LEAD * plan.seconds)
    done = _normal_share(np.log(elapsed.clip(1e-6)) / plan.spreads)
    chords = np.diff(plan.targets, prepend=plan.targets[0])
    bends = np.where(np.abs(plan.bends) < 1e-3, 1e-3, plan.bends).clip(-4.5, 4.5)
    arcs = chords * np.expm1(1j * bends * done) / np.expm1(1j * bends)
    waves = np.sin(2 * np.pi * (t[:, None] * rng.uniform(5, 12, 6) + rng.random(6)))
    path = arcs.sum(axis=1) + tremor * (waves[:, :3].sum(axis=1) + 1j * waves[:, 3:].sum(axis=1))
    down = ~plan.in_air[np.searchsorted(ends, t, side="right").clip(max=len(ends) - 1)]
    landing = np.convolve(down, np.hanning(9) / 4, "same") ** 2
    pressure = np.interp(t, ends - plan.seconds / 2, plan.pressures) * landing
    return Trace(
        np.rint(path.real * RESOLUTION),
        np.rint(path.imag * RESOLUTION),
        np.rint((t - t[0]) * 1000),
        np.rint(pressure * 1000),
        pen_down=down,
        y_up=True,
    )


def _normal_share(z: Values) -> Values:
    """The normal distribution function, to within 0.0002."""
    return 0.5 + 0.5 * np.tanh(z * (0.7979 + 0.0357 * z * z))
