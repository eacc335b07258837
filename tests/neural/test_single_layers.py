"""The perceptron, Hebbian and competitive rules, against worked examples and plain loops."""

import numpy as np
import pytest

from paraph.neural import Competitive, Hebbian, NetworkError, Perceptron

GATE = [[0, 0], [0, 1], [1, 0], [1, 1]]
X = np.random.default_rng(0).normal(size=(40, 11))


def test_the_worked_or_example():
    perceptron = Perceptron(2, weights=[0.7, -0.3, 0.4])
    history = perceptron.train(GATE, [0, 1, 1, 1], rate=0.1, record=True)
    step = history.steps[1]
    assert (step.epoch, step.inputs, step.target, step.output) == (1, (0, 1), 1, 0)
    assert (step.net, *step.weights) == pytest.approx((-0.3, 0.6, -0.3, 0.5), abs=1e-15)
    assert perceptron.weights[0] == pytest.approx([0.1, 0.2, 0.6], abs=1e-15)
    assert history.errors == [0.75, 0.25, 0.25, 0.25, 0]
    assert (history.converged, len(history.steps)) == (True, 20)


def test_xor_never_converges():
    history = Perceptron(2, seed=0).train(GATE, [0, 1, 1, 0], epochs=300)
    assert (history.stopped, history.epochs) == ("epoch limit", 300)


def test_a_net_input_of_zero_on_paper_does_not_fire():
    perceptron = Perceptron(2, weights=[0.3, 0.1, 0.2])
    assert perceptron.predict([1, 1]).item() == 0
    assert perceptron.train(GATE, [0, 0, 0, 0]).epochs == 1


def test_the_perceptron_matches_a_plain_loop():
    y, perceptron = X[:, :3] + X[:, 3:6] ** 2 > 1, Perceptron(11, 3, seed=0)
    weights = perceptron.weights.copy()
    assert -1 <= weights.min() < -0.8 < 0.8 < weights.max() <= 1
    for x, wanted in [*zip(np.c_[-np.ones(40), X], y * 1, strict=True)] * 3:
        weights += 0.2 * np.outer(wanted - (weights @ x > 0), x)
    perceptron.train(X, y, epochs=3, rate=0.2)
    assert perceptron.weights == pytest.approx(weights)


def test_the_perceptron_refuses_other_targets_and_endless_records():
    with pytest.raises(NetworkError, match="0 or 1"):
        Perceptron(2).train(GATE, [-1, 1, 1, 1])
    with pytest.raises(NetworkError, match="record"):
        Perceptron(2).train(GATE, [0, 1, 1, 0], epochs=10**9, record=True)


@pytest.mark.parametrize("rule", ["simple", "covariance", "oja"])
@pytest.mark.parametrize("held", [None, X[:, :2] + 0.5])
def test_hebbian_rules_match_plain_loops(rule, held):
    layer, data = Hebbian(11, 2, rule, seed=0), X + 1
    w = layer.weights.copy()
    for index, x in enumerate(data):
        outputs = data @ w.T if held is None else held
        y = outputs[index][:, None]
        w += (
            0.01
            * {
                "simple": y * x,
                "covariance": (x - data.mean(0)) * (y - outputs.mean(0)[:, None]),
                "oja": y * (x - y * w),
            }[rule]
        )
    layer.train(data, held, epochs=1, shuffle=False)
    assert layer.weights == pytest.approx(w)


def test_ojas_rule_finds_the_main_direction_at_length_one():
    data, layer = X * [4, *[1] * 10], Hebbian(11, seed=0)
    layer.train(data, epochs=200, rate=0.0003)
    assert abs(layer.weights[0] @ np.linalg.svd(data)[2][0]) == pytest.approx(1, abs=0.01)


@pytest.mark.parametrize("rule", ["net", "nearest"])
def test_only_the_winner_learns_and_its_weights_sum_to_one(rule):
    data, layer = abs(X) / abs(X).sum(1, keepdims=True), Competitive(11, 4, rule, seed=0)
    w = layer.weights.copy()
    for x in data:
        winner = (w @ x).argmax() if rule == "net" else ((w - x) ** 2).sum(1).argmin()
        w[winner] += 0.1 * (x - w[winner])
    layer.train(data, epochs=1, shuffle=False)
    assert layer.weights == pytest.approx(w)
    assert layer.weights.sum(1) == pytest.approx(1)
    assert (layer.predict(data) == np.eye(4)[layer.winners(data)]).all()
