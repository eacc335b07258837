"""Training on synthetic signers, for a model that owes nothing to any real signature."""

from dataclasses import replace

import numpy as np

from paraph.drawing import draw
from paraph.evaluation.corpus import Corpus, Writer
from paraph.reading import Source
from paraph.signatures import Trace
from paraph.synthetic import Signer
from paraph.training.building import Progress, train
from paraph.verification import Model

_ABOUT = "Trained on synthetic signers alone, so it is free of any corpus's terms."

_FIRST_SIGNER = 1_000_000
_ACTS = 12
_WAVES = 10


def train_synthetic(
    writers: int = 60,
    *,
    seed: int = 0,
    workers: int | None = None,
    progress: Progress | None = None,
) -> Model:
    """A model that gives scores but sends every check to review.

    Error rates measured on synthetic signers do not hold for real ones, so it promises none until
    training has gone on from it with real signatures.
    """
    hands = [_hand(_FIRST_SIGNER + number, seed) for number in range(writers)]
    scans = [Writer(name, _pictures(genuine), _pictures(forged)) for name, genuine, forged in hands]
    traces = [
        Writer(name, [*genuine], [*forged]) for name, genuine, forged in hands[: writers // 2]
    ]
    corpora = [Corpus("synthetic scans", scans), Corpus("synthetic traces", traces)]
    model = train(corpora, seed=seed, about=_ABOUT, workers=workers, progress=progress)
    routes = {}
    for name, route in model.routes.items():
        unknown = np.ones_like(route.calibration.false_accept)
        calibration = replace(route.calibration, false_accept=unknown, false_reject=unknown)
        routes[name] = replace(route, calibration=calibration)
    entries = {
        name: {"writers": entry["writers"], "imitations": "synthetic"}
        for name, entry in model.card["routes"].items()
    }
    return Model(model.describers, routes, {**model.card, "routes": entries})


def _pictures(traces: list[Trace]) -> list[Source]:
    return [draw(trace).to_bytes() for trace in traces]


def _hand(number: int, seed: int) -> tuple[str, list[Trace], list[Trace]]:
    """A signer who is steady or erratic by chance, as real ones are, and imitations of them."""
    signer, rng = Signer(number), np.random.default_rng([seed, number])
    unsteadiness = np.exp(rng.uniform(np.log(0.3), np.log(2.5)))
    genuine = [_bent(signer.trace(act), unsteadiness, rng) for act in range(_ACTS)]
    forged = [_bent(signer.forged_trace(act), 1.3 * unsteadiness, rng) for act in range(_ACTS)]
    return str(number), genuine, forged


def _bent(trace: Trace, strength: float, rng: np.random.Generator) -> Trace:
    """Add waves, long and short, to the pen's path and to its clock."""
    assert trace.t is not None
    duration = trace.t[-1] - trace.t[0]
    cycles = np.geomspace(0.5, 14, _WAVES) * rng.uniform(0.8, 1.2, (3, _WAVES))
    phases = cycles[..., None] * (trace.t - trace.t[0]) / duration + rng.random((3, _WAVES, 1))
    heights = strength * rng.normal(size=(3, _WAVES)) / np.sqrt(cycles)
    dx, dy, pace = np.einsum("aw,awp->ap", heights, np.sin(2 * np.pi * phases))
    size = 0.07 * np.sqrt(trace.x.std() * trace.y.std())
    times = np.cumsum(np.diff(trace.t, prepend=trace.t[0]) * np.exp(0.08 * pace))
    return Trace(
        trace.x + size * dx, trace.y + size * dy, times, trace.pressure, trace.stroke, y_up=False
    )
