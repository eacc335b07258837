import numpy as np
import pytest

from paraph.neural import Activation, Elman, Hopfield, NetworkError


@pytest.mark.parametrize("hidden", ["tanh", Activation("logistic", 2), "relu", "linear"])
@pytest.mark.parametrize(
    ("output", "loss"),
    [("linear", None), ("softmax", None), (Activation("logistic", 2), "cross-entropy")],
)
@pytest.mark.parametrize("shape", [(3, 5), (3,)])
def test_elman_gradients_match_finite_differences(hidden, output, loss, shape):
    rng = np.random.default_rng(0)
    x, y = rng.normal(size=(3, 5, 2)), rng.dirichlet([1, 1], shape)
    network = Elman([2, 3, 2], hidden, output, seed=0, dtype=np.float64)
    of_weights, of_biases = network.gradients(x, y, loss)
    values = [part.copy() for part in network.weights + network.biases]
    for part, gradient in zip(values, of_weights + of_biases, strict=True):
        for place in np.ndindex(part.shape):
            errors = []
            for nudge in (1e-6, -2e-6, 1e-6):
                part[place] += nudge
                network.set_weights(values[:2], values[2:])
                errors.append(network.error(x, y, loss))
            assert gradient[place] == pytest.approx((errors[0] - errors[1]) / 2e-6, abs=1e-7)


def test_elman_predicts_as_a_plain_loop():
    x = np.random.default_rng(0).normal(size=(6, 5))
    network = Elman([5, 13, 3], output=Activation("linear", 2), seed=0)
    network.set_weights(network.weights)
    (w, v), (b, c), state = network.weights, network.biases, np.zeros(13)
    for row, output in zip(x, network.predict(x), strict=True):
        state = np.tanh(w @ np.r_[row, state] + b)
        assert output == pytest.approx(2 * (v @ state + c), abs=1e-5)


def test_elman_learns_what_needs_memory():
    bits = np.random.default_rng(0).integers(0, 2, (96, 10, 1))
    delayed = np.pad(bits, ((0, 0), (2, 0), (0, 0)))[:, :-2]
    network = Elman([1, 8, 1], seed=0)
    assert network.train(bits[:64], delayed[:64], rate=0.03, target_error=0.002).converged
    assert (network.predict(bits[64:]).round() == delayed[64:]).all()


def test_elman_clips_long_gradients():
    network = Elman([1, 3, 1], output="linear", seed=0)
    before = network.weights + network.biases
    network.train([[1], [2]], [[90], [70]], epochs=1, optimizer="sgd", rate=1, clip=0.5)
    after = zip(network.weights + network.biases, before, strict=True)
    assert sum(((new - old) ** 2).sum() for new, old in after) == pytest.approx(0.25, rel=1e-4)


def test_hopfield_recalls_from_noise_and_gaps_by_lowering_the_energy():
    rng = np.random.default_rng(0)
    patterns, memory = rng.choice([-1, 1], (5, 100)), Hopfield(100)
    assert memory.train(patterns).converged
    assert memory.weights == pytest.approx((patterns.T @ patterns - 5 * np.eye(100)) / 100)
    damaged = patterns * rng.choice([1, -1, 0], patterns.shape, p=[0.7, 0.1, 0.2])
    assert (memory.predict(damaged) == patterns).all()
    assert (memory.energy(memory.predict(damaged, sweeps=1)) < memory.energy(damaged)).all()


def test_hopfield_reports_overload_and_refuses_zero_one_patterns():
    patterns = np.random.default_rng(0).choice([-1, 1], (30, 40))
    assert Hopfield(40).train(patterns).error > 0.5
    with pytest.raises(NetworkError, match="-1 or 1"):
        Hopfield(40).train(patterns > 0)
