"""Fitting a judge, with a score for every trial from a judge that never saw its writer."""

import math

import numpy as np
from numpy.typing import NDArray

from paraph.kinds import Floats
from paraph.neural import Network
from paraph.training.trials import GENUINE, Trials
from paraph.verification.judge import Judge
from paraph.verification.policy import SCORE_LIMIT
from paraph.verification.screen import Bounds

Weights = NDArray[np.float64]

_FOLDS = 6
_HIDDEN = 24
_BATCH = 256
_STEPS = 1500
_RATES = (3e-3, 1e-3, 2e-4)
#: Weight decay times the number of writers: the fewer they are, the simpler the judge.
_DECAY = 0.3


def fit_judge(
    evidence: Floats,
    trials: Trials,
    shares: tuple[float, float, float],
    seed: int,
    start: Judge | None,
) -> tuple[Judge, Floats]:
    """A calibrated judge, and the held-out scores. `shares` weighs the three truths."""
    bounds = start.bounds if start else Bounds.of(evidence)
    genuine = trials.truth == GENUINE
    weights = _balanced(trials, shares)
    decay = _DECAY / max(len(np.unique(trials.writer[weights * ~genuine > 0])), 30)

    def fit(rows: NDArray[np.bool_]) -> Judge:
        network = Network(
            [evidence.shape[1], _HIDDEN, 1], "tanh", "logistic", seed=seed, start="glorot"
        )
        if start:
            network.set_weights(start.network.weights, start.network.biases)
        judge, rng = Judge(bounds, network), np.random.default_rng(seed)
        odds = weights * rows
        for rate in _RATES[-1:] if start else _RATES:
            picked = rng.choice(len(odds), _BATCH * _STEPS, p=odds / odds.sum())
            network.train(
                judge.inputs(evidence[picked]),
                genuine[picked].astype(np.float32),
                epochs=1,
                rate=rate,
                batch_size=_BATCH,
                optimizer="adam",
                loss="cross-entropy",
                weight_decay=decay / 30 if start else decay,
            )
        return judge

    logits = np.zeros(len(trials))
    for fold in np.unique(trials.lot % _FOLDS):
        held = trials.lot % _FOLDS == fold
        judge = fit(~held)
        logits[held] = judge.network.net_input(judge.inputs(evidence[held]))[:, 0]
    # The score speaks of the main impostor alone, so the other is left out of its calibration.
    main = (shares[0], shares[0] * (shares[1] > shares[2]), shares[0] * (shares[1] < shares[2]))
    slope, offset = logistic_fit(logits, genuine, _balanced(trials, main))
    judge = fit(np.ones(len(trials), bool))
    (hidden, output), (hidden_bias, output_bias) = judge.network.weights, judge.network.biases
    judge.network.set_weights([hidden, slope * output], [hidden_bias, slope * output_bias + offset])
    scores = ((slope * logits + offset) / math.log(10)).clip(-SCORE_LIMIT, SCORE_LIMIT)
    return judge, scores.astype(np.float32)


def _balanced(trials: Trials, shares: tuple[float, float, float]) -> Weights:
    weights = np.zeros(len(trials))
    for truth, share in enumerate(shares):
        rows = trials.truth == truth
        if rows.any():
            weights[rows] = share * trials[rows].weights()
    return weights


def logistic_fit(
    values: Weights, genuine: NDArray[np.bool_], weights: Weights
) -> tuple[float, float]:
    """The slope and offset that best turn values into log odds, by Newton's method."""
    design = np.stack([values, np.ones_like(values)], axis=1)
    # Softened targets keep the slope finite when the classes do not overlap.
    targets = np.where(genuine, 1 - 1e-4, 1e-4)
    fitted = np.zeros(2)
    for _ in range(25):
        odds = (1 + np.tanh(design @ fitted / 2)) / 2
        curvature = (design.T * (weights * odds * (1 - odds))) @ design + 1e-9 * np.eye(2)
        fitted += np.linalg.solve(curvature, design.T @ (weights * (targets - odds)))
    return float(fitted[0]), float(fitted[1])
