"""What every kind of network promises."""

import _thread
import subprocess
import sys
import threading

import numpy as np
import pytest
from safetensors.numpy import save

import paraph
from paraph import neural
from paraph.neural import NetworkError, storage

X = np.random.default_rng(0).random((12, 3))
Y = (X[:, :1] > 0.5) * 1.0
TIRING = neural.Physiology(capacity=2, production=0.3, refractory_period=1)


def supervised(network, x):
    return network.train(x, Y, epochs=3)


def unsupervised(network, x):
    return network.train(x, epochs=3)


def by_person(network, x):
    return network.train({"zoë": x, "a/b": 1 - X}, epochs=3)


#: kind: how to make one, how to train it (None if it is wired by hand), and inputs.
KINDS = {
    "network": (lambda: neural.Network([3, 4, 1], seed=1), supervised, X),
    "elman": (lambda: neural.Elman([3, 4, 1], seed=1), supervised, X),
    "perceptron": (lambda: neural.Perceptron(3, seed=1), supervised, X),
    "anatomical-network": (
        lambda: neural.AnatomicalNetwork([3, 2, 1], TIRING, seed=1),
        supervised,
        X,
    ),
    "hebbian": (lambda: neural.Hebbian(3, 2, "covariance", seed=1), unsupervised, X),
    "competitive": (lambda: neural.Competitive(3, 2, "nearest", seed=1), unsupervised, X),
    "hopfield": (lambda: neural.Hopfield(3), neural.Hopfield.train, np.sign(X - 0.5)),
    "network-per-person": (
        lambda: neural.NetworkPerPerson([3, 4], dont_know=True, seed=1),
        by_person,
        X,
    ),
    "shared-network": (lambda: neural.SharedNetwork([3, 4], seed=1), by_person, X),
    "identity-code": (lambda: neural.IdentityCode([3, 4], seed=1), by_person, X),
    "neuron": (lambda: neural.Neuron([1, -2, 3], "tanh", memory=0.5, state=1), None, X),
    "circuit": (
        lambda: neural.Circuit(["a", "b", "c"], {"n": neural.McCullochPitts(1, ["a", "n"], ["b"])}),
        None,
        X.round(),
    ),
    "min-max": (lambda: neural.MinMax.of_person(X), None, X),
}
LEARNERS = [kind for kind, (_, train, _) in KINDS.items() if train]


def ready(kind):
    make, train, x = KINDS[kind]
    network = make()
    if train:
        train(network, x)
    return network, x


def answer(network, x):
    return getattr(network, "predict", network)(x)


def test_every_kind_is_covered():
    assert all(getattr(neural, name) for name in neural.__all__)
    assert {f"paraph.neural.{kind}" for kind in KINDS} == set(storage._KINDS)


@pytest.mark.parametrize("kind", KINDS)
def test_saving_is_exact_and_seeds_repeat(kind, tmp_path):
    network, x = ready(kind)
    network.save(tmp_path / "net")
    loaded = neural.load(tmp_path / "net")
    assert type(loaded) is type(network)
    assert np.array_equal(answer(loaded, x), answer(network, x))
    assert loaded.to_bytes() == network.to_bytes() == ready(kind)[0].to_bytes()
    assert answer(loaded, x).shape[0] == len(x)
    assert [path.name for path in tmp_path.iterdir()] == ["net"]


@pytest.mark.parametrize("kind", [kind for kind in LEARNERS if kind != "elman"])
def test_training_goes_on_after_loading(kind):
    network, x = ready(kind)
    loaded = type(network).from_bytes(network.to_bytes())
    for each in (network, loaded):
        KINDS[kind][1](each, x)
    assert loaded.to_bytes() == network.to_bytes() != ready(kind)[0].to_bytes()


@pytest.mark.parametrize("kind", KINDS)
def test_damaged_arrays_are_refused_or_harmless(kind):
    network, x = ready(kind)
    arrays, refused = network.to_arrays(), 0
    for name, array in arrays.items():
        others = {key: value for key, value in arrays.items() if key != name}
        for wrong in (None, array[:-1], array[None], array * np.nan, -np.ones_like(array, int)):
            try:
                loaded = type(network).from_arrays(
                    others if wrong is None else {**others, name: wrong}
                )
                assert np.isfinite(answer(loaded, x)).all()
            except NetworkError:
                refused += 1
    assert refused >= 2 * len(arrays)


def test_newer_foreign_and_missing_files_are_named(tmp_path):
    network = ready("network")[0]
    newer = save({**network.to_arrays(), "paraph.neural.network": np.array([2])})
    for data, cause in [
        (newer, "format 2"),
        (ready("hopfield")[0].to_bytes(), "saved Hopfield, not a Network"),
        (network.to_bytes()[:-3], "damaged"),
        (save({"w": X}), "not a saved network"),
    ]:
        with pytest.raises(paraph.ParaphError, match=cause):
            neural.Network.from_bytes(data)
    with pytest.raises(NetworkError, match="Cannot read"):
        neural.load(tmp_path / "absent")
    with pytest.raises(NetworkError, match="Cannot write"):
        network.save(tmp_path / "absent" / "net")


def test_format_1_stays_readable():
    network = neural.Network.from_arrays(
        {
            "paraph.neural.network": np.array([1]),
            "progress": np.array([7, 12, 1]),
            "functions": np.array([[3.0, 2.0]]),
            "0.weights": np.array([[1, -1]], np.float32),
            "0.biases": np.array([0.5], np.float32),
        }
    )
    assert network.predict([[2, 1], [0, 1]]).tolist() == [[3], [0]]


@pytest.mark.parametrize("kind", LEARNERS)
def test_use_before_training_is_refused(kind):
    make, _, x = KINDS[kind]
    for network in (make(), storage.Stored.from_bytes(make().to_bytes())):
        with pytest.raises(neural.NotTrained, match="not trained"):
            network.predict(x)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda x: x[:, :2], "shape"),
        (lambda x: x[:0], "empty"),
        (lambda x: np.where(np.arange(3) == 1, np.nan, x), r"NaN.*\[0, 1\]"),
        (lambda x: [[1, 1, 1], [1]], "rows of one length"),
        (lambda x: x.astype(str), "real numbers"),
    ],
)
def test_bad_data_is_named_and_changes_nothing(kind, spoil, cause):
    network, x = ready(kind)
    before = network.to_bytes()
    for use in filter(None, (answer, KINDS[kind][1])):
        with pytest.raises(NetworkError, match=cause):
            use(network, spoil(x))
    assert network.to_bytes() == before


@pytest.mark.parametrize(
    ("network", "settings"),
    [
        (neural.Network([3, 4, 1], "linear", seed=0), {"rate": 50}),
        (
            neural.Network([3, 4, 1], "linear", seed=0),
            {"rate": 50, "mode": "batch", "momentum": 0.9},
        ),
        (neural.Network([3, 200, 200, 1], "linear", seed=0), {"rate": 50, "mode": "batch"}),
        (
            neural.Elman([3, 4, 1], "linear", "linear", seed=0),
            {"rate": 50, "optimizer": "sgd", "clip": None},
        ),
        (neural.Network([3, 1], "linear", seed=0), {"rate": 2, "mode": "batch", "epochs": 25}),
        (neural.Hebbian(3, 1, "oja", seed=0), {"rate": 1e30}),
    ],
)
def test_diverging_raises_and_keeps_the_weights(network, settings):
    before = network.to_bytes()
    with pytest.raises(neural.Diverged, match="rate"):
        network.train(X, Y, **settings)
    assert network.to_bytes() == before
    assert np.isfinite(network.train(X, Y, epochs=2, rate=0.001).error)


@pytest.mark.parametrize("kind", ["network", "elman", "perceptron", "competitive", "many"])
def test_ctrl_c_ends_an_endless_training(kind):
    network = ready("network" if kind == "many" else kind)[0]
    x, y = np.vstack([X, X]), np.vstack([Y, 1 - Y])
    timer = threading.Timer(0.2, _thread.interrupt_main)
    with pytest.raises(KeyboardInterrupt):
        timer.start()
        if kind == "many":
            neural.train_many([network], [x], [y], epochs=10**15)
        elif kind == "competitive":
            network.train(x, epochs=10**15)
        else:
            network.train(x, y, epochs=10**15)
    assert np.isfinite(network.predict(X)).all()


def test_loading_and_predicting_import_nothing_heavy():
    script = (
        "import sys; from paraph.neural import Network;"
        "n = Network([2, 1]); n.set_weights([[[1, 1]]]);"
        "Network.from_bytes(n.to_bytes()).predict([1, 2]);"
        "print(*{'numba', 'sklearn', 'torch'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == ""


def test_a_new_process_loads_a_kind_that_it_has_not_imported(tmp_path):
    ready("hopfield")[0].save(tmp_path / "net")
    script = "import sys; from paraph.neural import load; print(load(sys.argv[1]).patterns)"
    assert (
        subprocess.check_output([sys.executable, "-c", script, tmp_path / "net"]).strip() == b"12"
    )
