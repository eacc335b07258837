"""The feed-forward network, against finite differences and plain NumPy versions."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from paraph.neural import (
    Activation,
    Adaptive,
    Custom,
    Network,
    NetworkError,
    engines,
    neurons_to_memorise,
    train_many,
)

XOR = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]
SOFTSIGN = Custom(lambda z: z / (1 + abs(z)), lambda z: 1 / (1 + abs(z)) ** 2)
SMOOTH = [Activation(name, 1.5) for name in ("linear", "logistic", "tanh", "relu")]
ENDS = [(function, "squared") for function in (*SMOOTH, Activation("softmax", 1.5))]
ENDS += [(Activation(name, 1.5), "cross-entropy") for name in ("logistic", "softmax")]


def examples(rows, inputs, outputs, seed=0):
    rng = np.random.default_rng(seed)
    return rng.random((rows, inputs)), rng.dirichlet(np.ones(outputs + (outputs == 1)), rows)[
        :, :outputs
    ]


def flat(network):
    return np.concatenate([part.ravel() for part in network.weights + network.biases])


@pytest.fixture(params=["compiled", "blas"])
def engine(request, monkeypatch):
    chosen = getattr(engines, f"_{request.param}")
    monkeypatch.setattr(engines, "engine_for", chosen)


@pytest.mark.parametrize("hidden", [*SMOOTH, SOFTSIGN])
@pytest.mark.parametrize(("output", "loss"), [*ENDS, (SOFTSIGN, "squared")])
def test_gradients_match_finite_differences(hidden, output, loss):
    x, y = examples(5, 3, 2)
    network = Network([3, 4, 3, 2], hidden, output, seed=1, dtype=np.float64)
    found = network.inspect(x, y, loss)
    values = [part.copy() for part in network.weights + network.biases]
    for part, gradient in zip(values, found.weight_gradients + found.bias_gradients, strict=True):
        for place in np.ndindex(part.shape):
            errors = []
            for nudge in (1e-6, -2e-6, 1e-6):
                part[place] += nudge
                network.set_weights(values[:3], values[3:])
                errors.append(network.error(x, y, loss))
            assert gradient[place] == pytest.approx((errors[0] - errors[1]) / 2e-6, abs=1e-7)


@given(
    sizes=st.lists(st.integers(1, 37), min_size=2, max_size=4),
    decay=st.sampled_from([0.0, 0.05]),
    seed=st.integers(0, 99),
)
def test_incremental_updates_are_the_textbooks(sizes, decay, seed):
    x, y = examples(7, sizes[0], sizes[-1], seed)
    network, rates = Network(sizes, seed=seed), [0.9, 0.3, 0.1][: len(sizes) - 1]
    weights = [w.astype(float) for w in network.weights]
    biases = [b.astype(float) for b in network.biases]
    error = 0.0
    for inputs, wanted in [*zip(x, y, strict=True)] * 2:
        signals = [inputs]
        for w, b in zip(weights, biases, strict=True):
            signals.append(1 / (1 + np.exp(-(w @ signals[-1] + b))))
        blame = wanted - signals[-1]
        error += 0.5 * blame @ blame / len(x)
        for layer in reversed(range(len(weights))):
            delta = blame * signals[layer + 1] * (1 - signals[layer + 1])
            blame = delta @ weights[layer]
            weights[layer] += rates[layer] * (
                np.outer(delta, signals[layer]) - decay * weights[layer]
            )
            biases[layer] += rates[layer] * delta
    history = network.train(x, y, epochs=2, rate=rates, shuffle=False, weight_decay=decay)
    assert flat(network) == pytest.approx(
        np.concatenate([p.ravel() for p in weights + biases]), abs=2e-5
    )
    assert sum(history.errors) == pytest.approx(error, rel=1e-4)


@pytest.mark.parametrize("batch_size", [1, 9])
@pytest.mark.parametrize("hidden", SMOOTH)
@pytest.mark.parametrize(("output", "loss"), ENDS)
def test_a_step_goes_down_the_inspected_gradient(engine, hidden, output, loss, batch_size):
    x, y = examples(batch_size, 11, 3)
    network = Network([11, 9, 3], hidden, output, seed=2)
    before, found = flat(network), network.inspect(x, y, loss)
    history = network.train(x, y, epochs=1, rate=0.1, loss=loss, batch_size=batch_size)
    gradient = np.concatenate([g.ravel() for g in found.weight_gradients + found.bias_gradients])
    assert flat(network) == pytest.approx(before - 0.1 * gradient, abs=1e-5)
    assert history.error == pytest.approx(found.error, rel=1e-4)


def plain_optimizer(name, rate):
    mean = square = last = 0.0
    size, steps = rate, 0

    def move(gradient):
        nonlocal mean, square, last, size, steps
        steps += 1
        if name == "momentum":
            mean = 0.9 * mean + gradient
            return rate * mean
        if name == "adam":
            mean, square = 0.9 * mean + 0.1 * gradient, 0.999 * square + 0.001 * gradient**2
            return rate * mean / (1 - 0.9**steps) / (np.sqrt(square / (1 - 0.999**steps)) + 1e-8)
        if name == "rprop":
            agreement = np.sign(gradient * last)
            size = np.clip(size * np.choose(agreement.astype(int) + 1, [0.5, 1, 1.2]), 1e-6, 50)
            last = np.where(agreement < 0, 0, gradient)
            return size * np.sign(last)
        return rate * gradient

    return move


@pytest.mark.parametrize("optimizer", ["sgd", "momentum", "adam", "rprop"])
def test_optimizers_match_plain_versions(engine, optimizer):
    x, y = examples(10, 5, 2)
    size = 10 if optimizer == "rprop" else 4
    network, plain = (Network([5, 6, 2], "tanh", seed=3, dtype=np.float64) for _ in range(2))
    moves = [plain_optimizer(optimizer, 0.05) for _ in range(4)]
    for first in [*range(0, 10, size)] * 12:
        found = plain.inspect(x[first : first + size], y[first : first + size])
        decayed = [g + 0.01 * w for g, w in zip(found.weight_gradients, plain.weights, strict=True)]
        parts = zip(
            plain.weights + plain.biases, moves, decayed + found.bias_gradients, strict=True
        )
        moved = [value - move(gradient) for value, move, gradient in parts]
        plain.set_weights(moved[:2], moved[2:])
    network.train(
        x,
        y,
        epochs=12,
        rate=0.05,
        optimizer=optimizer,
        batch_size=size,
        weight_decay=0.01,
        shuffle=False,
    )
    assert flat(network) == pytest.approx(flat(plain), abs=1e-9)


def test_a_step_on_an_outside_loss_equals_training_on_it():
    x, y = examples(6, 4, 2)
    ours, theirs = Network([4, 5, 2], seed=0), Network([4, 5, 2], seed=0)
    ours.train(x, y, epochs=5, mode="batch", optimizer="adam")
    for _ in range(5):
        passed = theirs.forward(x)
        theirs.step(passed, (passed.output - y) / len(x))
    assert theirs.predict(x) == pytest.approx(ours.predict(x), abs=1e-6)


def test_sample_weights_count_as_repeats(engine):
    x, y = examples(4, 3, 1)
    weighted, repeated, counts = (
        Network([3, 4, 1], seed=0),
        Network([3, 4, 1], seed=0),
        [3, 0, 1, 2],
    )
    weighted.train(x, y, epochs=20, mode="batch", sample_weight=counts)
    repeated.train(x.repeat(counts, 0), y.repeat(counts, 0), epochs=20, mode="batch")
    assert flat(weighted) == pytest.approx(flat(repeated), abs=1e-5)


@pytest.mark.parametrize(
    "settings", [{"weight_decay": 0.01}, {"batch_size": 7, "optimizer": "adam"}]
)
def test_pauses_for_ctrl_c_do_not_change_the_result(engine, monkeypatch, settings):
    x, y = examples(20, 5, 1)
    whole, paused = Network([5, 3, 1], seed=0), Network([5, 3, 1], seed=0)
    whole.train(x, y, epochs=3, **settings)
    monkeypatch.setattr(engines, "WORK_PER_CALL", 6)
    assert paused.train(x, y, epochs=3, **settings).epochs == 3
    assert flat(paused) == pytest.approx(flat(whole), abs=1e-6)


@pytest.mark.parametrize(
    "settings", [{"adaptive": True}, {"momentum": 0.8}, {"optimizer": "rprop"}]
)
def test_a_second_training_continues_the_first(settings):
    once, twice = Network([2, 4, 1], seed=0), Network([2, 4, 1], seed=0)
    errors = twice.train(*XOR, epochs=13, **settings).errors
    errors += twice.train(*XOR, epochs=17, **settings).errors
    assert errors == once.train(*XOR, epochs=30, **settings).errors
    assert (flat(once) == flat(twice)).all()
    assert twice.epochs == 30


def test_training_in_the_span_of_few_samples_makes_the_same_updates(monkeypatch):
    x, y = examples(12, 130, 2)
    x[3], x[4] = x[2], 0
    turned, direct = (Network([130, 9, 5, 2], seed=0, dtype=np.float64) for _ in range(2))
    with monkeypatch.context() as patch:
        patch.setattr(engines, "engine_for", engines._compiled)
        errors = direct.train(x, y, epochs=40).errors
    assert turned.train(x, y, epochs=40).errors == pytest.approx(errors, abs=1e-12)
    assert 0 < abs(flat(turned) - flat(direct)).max() < 1e-12


def test_every_epoch_has_a_new_order_of_all_the_samples():
    from paraph.neural.training import order_of

    orders = [tuple(order_of(3, 5, epoch, True)) for epoch in range(600)]
    assert {tuple(sorted(order)) for order in orders} == {(0, 1, 2)}
    assert all(70 < orders.count(order) < 130 for order in set(orders))


def test_xor_is_learned_to_the_target_error():
    network = Network([2, 4, 1], seed=0)
    history = network.train(*XOR, epochs=20_000, rate=2.0, target_error=0.001)
    assert history.converged
    assert network.error(*XOR) < 0.001
    assert network.predict(XOR[0]).round().ravel().tolist() == XOR[1]


def test_not_converging_is_reported():
    history = Network([2, 1], seed=0).train(*XOR, epochs=50, target_error=0.001)
    assert (history.converged, history.stopped, history.epochs) == (False, "epoch limit", 50)


def test_the_adaptive_rate_follows_its_rule():
    network = Network([2, 4, 1], seed=0)
    errors = network.train(*XOR, epochs=60, rate=[2, 1], adaptive=Adaptive(0.3, 0.1, 2)).errors
    rates, falls = np.array([2.0, 1.0]), 0
    for change in np.diff(errors):
        falls = falls + 1 if change < 0 else 0
        rates *= 0.9 if change > 0 else 1
        if falls == 2:
            rates, falls = rates + 0.3, 0
    assert {*np.sign(np.diff(errors))} == {-1, 1}
    assert network.rates == pytest.approx(rates)


def test_early_stopping_keeps_the_best_weights():
    (x, y), held = examples(20, 8, 1), examples(50, 8, 1, seed=1)
    network = Network([8, 20, 1], seed=0)
    history = network.train(x, y, epochs=5000, rate=2, validation=held, patience=30)
    assert history.stopped == "early stopping"
    assert np.argmin(history.validation_errors) == history.epochs - 31
    assert network.error(*held) == min(history.validation_errors)


def test_a_callback_sees_every_epoch_and_can_stop():
    network, seen = Network([2, 3, 1], seed=0), []
    history = network.train(*XOR, callback=lambda h: seen.append(flat(network)) or h.epochs == 4)
    assert (history.stopped, len({weights.tobytes() for weights in seen})) == ("callback", 4)


def test_a_custom_function_trains_as_the_built_in_one():
    custom = Custom(np.tanh, lambda z: 1 - np.tanh(z) ** 2)
    first, second = (Network([2, 3, 1], f, "logistic", seed=0) for f in (custom, "tanh"))
    assert first.train(*XOR, epochs=5).errors == pytest.approx(
        second.train(*XOR, epochs=5).errors, rel=1e-5
    )
    with pytest.raises(NetworkError, match="cannot be saved"):
        first.to_bytes()


def test_starting_weights_follow_nguyen_widrow_and_russo():
    centred = Network([10, 26, 5], seed=0, input_range=(-1, 1))
    unit, length = Network([10, 26, 5], seed=0), 0.7 * 26**0.1
    assert np.linalg.norm(centred.weights[0], axis=1) == pytest.approx(length)
    assert 0.8 * length < abs(centred.biases[0]).max() <= length
    assert 0.9 * 2.4 / 26 < abs(centred.weights[1]).max() <= 2.4 / 26
    x = examples(5, 10, 1)[0]
    assert unit.forward(x).nets[0] == pytest.approx(centred.forward(2 * x - 1).nets[0], abs=1e-5)


def test_the_bounds_on_size():
    assert (neurons_to_memorise(40), neurons_to_memorise(40, 2)) == (39, 23)


def test_functions_have_their_slopes():
    assert Activation("tanh", 2)(0.3) == pytest.approx(np.tanh(0.6))
    assert Activation("logistic", 2)([-1e9, 0.5, 1e9]) == pytest.approx(
        [0, 1 / (1 + np.exp(-1)), 1]
    )
    assert Activation("linear", 3)(2) == 6
    assert Activation("step")([-1, 0, 1]).tolist() == [0, 0, 1]


def test_weights_are_read_as_copies_and_set_whole_or_not_at_all():
    network = Network([2, 2, 1], "step")
    network.set_weights([[[1, 1], [1, 1]], [[1, -1]]], [[-0.5, -1.5], [-0.5]])
    with pytest.raises(NetworkError, match=r"weights\[1\] has shape"):
        network.set_weights([np.zeros((2, 2)), [[1]]])
    with pytest.raises(ValueError, match="read-only"):
        network.weights[0][0, 0] = 5
    assert network.predict(XOR[0]).ravel().tolist() == XOR[1]


def test_many_networks_train_as_they_would_alone():
    xs, ys = zip(*(examples(9, 4, 1, seed) for seed in range(70)), strict=True)
    together, alone = ([Network([4, 3, 1], seed=seed) for seed in range(70)] for _ in range(2))
    histories = train_many(together, xs, ys, workers=2, epochs=5)
    for network, history, twin, x, y in zip(together, histories, alone, xs, ys, strict=True):
        assert history == twin.train(x, y, epochs=5)
        assert (flat(network) == flat(twin)).all()
    with pytest.raises(NetworkError, match="Network 1: x holds NaN"):
        train_many(together[:2], [xs[0], xs[1] * np.nan], ys[:2])


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"epochs": 0}, "epochs"),
        ({"epochs": 2.5}, "epochs"),
        ({"rate": -1}, "rate"),
        ({"rate": float("nan")}, "rate"),
        ({"rate": [1, 1, 1]}, "each of the 2 layers"),
        ({"mode": "online"}, "incremental"),
        ({"mode": "batch", "batch_size": 2}, "batch_size"),
        ({"optimizer": "rprop", "mode": "incremental"}, "RPROP"),
        ({"optimizer": "adam", "momentum": 0.5}, "momentum"),
        ({"sample_weight": [1, 1, 1, -1]}, "negative"),
        ({"sample_weight": [1, 1]}, "shape"),
        ({"patience": 3}, "validation"),
        ({"validation": XOR[0]}, "validation"),
        ({"loss": "hinge"}, "loss"),
    ],
)
def test_bad_settings_are_named(settings, cause):
    with pytest.raises(NetworkError, match=cause):
        Network([2, 2, 1]).train(*XOR, **settings)


@pytest.mark.parametrize("sizes", [[], [3], [3, 0], [3, 1.5], 3, [10**6, 10**6]])
def test_bad_sizes_are_refused(sizes):
    with pytest.raises(NetworkError, match=r"size|weights"):
        Network(sizes)


@pytest.mark.parametrize(
    ("optimizer", "name", "options"),
    [("momentum", "SGD", {"momentum": 0.9}), ("adam", "Adam", {}), ("rprop", "Rprop", {})],
)
def test_updates_match_pytorch(optimizer, name, options):
    torch = pytest.importorskip("torch")
    x, y = examples(10, 5, 3)
    network = Network([5, 6, 3], "tanh", "softmax", seed=0, dtype=np.float64)
    theirs = [torch.tensor(part, requires_grad=True) for part in network.weights + network.biases]
    (w0, w1, b0, b1), stepper = theirs, getattr(torch.optim, name)(theirs, lr=0.05, **options)
    for _ in range(15):
        stepper.zero_grad()
        logits = torch.tanh(torch.tensor(x) @ w0.T + b0) @ w1.T + b1
        torch.nn.functional.cross_entropy(logits, torch.tensor(y)).backward()
        stepper.step()
    network.train(x, y, epochs=15, rate=0.05, mode="batch", optimizer=optimizer)
    assert flat(network) == pytest.approx(torch.cat([p.detach().ravel() for p in theirs]).numpy())
