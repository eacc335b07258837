"""Fitting a judge, with a score for every trial from a judge that never saw its writer."""

import math

import numpy as np
from numpy.typing import NDArray

from paraph.kinds import Floats
from paraph.neural import Network
from paraph.neural.activations import logistic
from paraph.training.trials import GENUINE, Trials
from paraph.verification.judge import Judge, centred
from paraph.verification.screen import Bounds

Weights = NDArray[np.float64]

_FOLDS = 6
_HIDDEN = 24
_BATCH = 256
_STEPS = 1000
_RATES = (3e-3, 1e-3, 2e-4)
#: Weight decay times the number of writers: the fewer they are, the simpler the judge.
_DECAY = 0.15
_GENUINE_SHARE = 0.25


def fit_judge(
    evidence: Floats, trials: Trials, impostor: int, seed: int, start: Judge | None
) -> tuple[Judge, Floats]:
    """A calibrated judge of genuine against one sort of impostor, and the held-out scores."""
    bounds = start.bounds if start else Bounds.of(evidence)
    inputs = centred(bounds, evidence)
    genuine, against = trials.truth == GENUINE, trials.truth == impostor
    weights = np.zeros(len(trials))
    for side in (genuine, against):
        weights[side] = trials[side].weights() / 2
    # Errors matter most where signatures are accepted, so fitting meets mostly impostors.
    emphasis = np.where(genuine, _GENUINE_SHARE, 1 - _GENUINE_SHARE)
    # A judge that goes on from another is held near it by a low rate, not pulled to zero.
    decay = 0 if start else _DECAY / max(len(np.unique(trials.writer[against])), 30)

    def fit(rows: NDArray[np.bool_]) -> Network:
        sizes = [inputs.shape[1], _HIDDEN, 1]
        network = Network(sizes, "tanh", "logistic", seed=seed, start="glorot")
        if start:
            network.set_weights(start.network.weights, start.network.biases)
        rng, odds = np.random.default_rng(seed), weights * emphasis * rows
        for rate in _RATES[-1:] if start else _RATES:
            picked = rng.choice(
                len(odds), _BATCH * _STEPS // (4 if start else 1), p=odds / odds.sum()
            )
            network.train(
                inputs[picked],
                genuine[picked].astype(np.float32),
                epochs=1,
                rate=rate,
                batch_size=_BATCH,
                optimizer="adam",
                loss="cross-entropy",
                weight_decay=decay,
                shuffle=False,
            )
        return network

    logits = np.zeros(len(trials))
    for fold in np.unique(trials.lot % _FOLDS):
        held = trials.lot % _FOLDS == fold
        logits[held] = fit(~held).net_input(inputs[held])[:, 0]
    slope, offset = logistic_fit(logits, genuine, weights)
    network = fit(np.ones(len(trials), bool))
    (hidden, output), (hidden_bias, output_bias) = network.weights, network.biases
    network.set_weights([hidden, slope * output], [hidden_bias, slope * output_bias + offset])
    return Judge(bounds, network), ((slope * logits + offset) / math.log(10)).astype(np.float32)


def logistic_fit(
    values: Weights, genuine: NDArray[np.bool_], weights: Weights
) -> tuple[float, float]:
    """The slope and offset that best turn values into log odds, by Newton's method."""
    design = np.stack([values, np.ones_like(values)], axis=1)
    # Softened targets keep the slope finite when the classes do not overlap.
    targets = np.where(genuine, 1 - 1e-4, 1e-4)
    fitted = np.zeros(2)
    for _ in range(25):
        odds = logistic(design @ fitted)
        curvature = (design.T * (weights * odds * (1 - odds))) @ design + 1e-9 * np.eye(2)
        fitted += np.linalg.solve(curvature, design.T @ (weights * (targets - odds)))
    return float(fitted[0]), float(fitted[1])
