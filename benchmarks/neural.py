"""paraph.neural against FANN, scikit-learn and PyTorch, through the public `train`.

Peers do equal work from the same starting weights where they allow it, and each line shows both
final errors. Everything runs on one core, but for the thousand networks. FANN is Debian's libfann2.

    python benchmarks/neural.py [incremental] [mini-batch] [perceptron] [many] [others]
"""

import ctypes
import ctypes.util
import statistics
import sys
import tempfile
import time
import warnings
from functools import partial
from pathlib import Path

import numpy as np
from baseline import best_seconds, race
from threadpoolctl import threadpool_limits

from paraph.neural import Competitive, Elman, Hebbian, Hopfield, Network, Perceptron, train_many

RNG = np.random.default_rng(0)


class Fann:
    """Plain incremental back-propagation with logistic units and squared error, in C."""

    CONNECTION = np.dtype([("source", "u4"), ("target", "u4"), ("weight", "f4")])

    def __init__(self, sizes, x, y, rate):
        name = ctypes.util.find_library("floatfann") or sys.exit("Install libfann-dev first.")
        self.library, self.sizes, self.rate = ctypes.CDLL(name), sizes, rate
        self.library.fann_create_standard_array.restype = ctypes.c_void_p
        self.library.fann_read_train_from_file.restype = ctypes.c_void_p
        self.library.fann_copy.restype = ctypes.c_void_p
        layers = (ctypes.c_uint * 3)(*sizes)
        self.start = ctypes.c_void_p(self.library.fann_create_standard_array(3, layers))
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "data"
            np.savetxt(path, np.c_[x, y], header=f"{len(x)} {sizes[0]} 1", comments="")
            self.data = ctypes.c_void_p(self.library.fann_read_train_from_file(bytes(path)))

    def train(self, epochs):
        call, net = self.library, ctypes.c_void_p(self.library.fann_copy(self.start))
        call.fann_set_training_algorithm(net, 0)  # incremental
        call.fann_set_train_error_function(net, 0)  # linear
        call.fann_set_activation_function_hidden(net, 3)  # exact sigmoid
        call.fann_set_activation_function_output(net, 3)
        call.fann_set_learning_rate(net, ctypes.c_float(self.rate))
        call.fann_train_on_data(net, self.data, epochs, 0, ctypes.c_float(-1))
        return net

    def as_network(self, net):
        links = np.zeros(self.library.fann_get_total_connections(net), self.CONNECTION)
        self.library.fann_get_connection_array(net, ctypes.c_void_p(links.ctypes.data))
        inputs, hidden, _ = self.sizes
        first, second = np.split(links["weight"], [hidden * (inputs + 1)])
        layers = first.reshape(hidden, -1), second[None]
        network = Network(self.sizes)
        network.set_weights([w[:, :-1] for w in layers], [w[:, -1] for w in layers])
        return network


def against_fann(sizes, epochs, rows=40):
    x, y = RNG.random((rows, sizes[0]), np.float32), np.arange(rows) % 2
    x[y == 1, :5] *= 0.5
    fann = Fann(sizes, x, y, rate=0.2)
    start = fann.as_network(fann.start).to_arrays()

    def ours():
        network = Network.from_arrays(start)
        network.train(x, y, epochs=epochs, rate=0.2, mode="incremental", shuffle=False)
        return network

    (mine, theirs), (network, net) = race(ours, partial(fann.train, epochs), rounds=4)
    shape, unit = "-".join(map(str, sizes)), epochs * rows * 1e-6
    print(
        f"incremental {shape}, {rows} samples: {mine / unit:.2f} us a sample, FANN "
        f"{theirs / unit:.2f}: {theirs / mine:.1f}x (errors {network.error(x, y):.2e}, "
        f"{fann.as_network(net).error(x, y):.2e})"
    )
    return theirs / mine


def incremental():
    shapes = ([26, 26, 1], 500), ([128, 26, 1], 500), ([512, 64, 1], 200)
    ratios = [against_fann(*shape) for shape in shapes]
    print(f"incremental, geometric mean: {statistics.geometric_mean(ratios):.1f}x")
    # Few samples of many inputs train in the samples' span. With more, every weight is swept.
    against_fann([128, 26, 1], 50, rows=400)
    against_fann([512, 64, 1], 20, rows=400)


def mini_batch():
    for batch in (32, 128, 200):  # 200 is scikit-learn's default
        against_libraries(batch)


def against_libraries(batch, epochs=2):
    import torch
    from sklearn.neural_network import MLPClassifier

    torch.set_num_threads(1)
    labels = RNG.integers(0, 10, 20_000)
    x = (0.1 * RNG.normal(size=(10, 784))[labels] + RNG.normal(size=(20_000, 784))).astype("f4")
    y = np.eye(10, dtype="f4")[labels]
    fresh = partial(Network, [784, 256, 10], "relu", "softmax", start="glorot", seed=0)

    def ours():
        network = fresh()
        network.train(x, y, epochs=epochs, batch_size=batch, optimizer="adam")
        return network.predict

    def scikit():
        model = MLPClassifier((256,), alpha=0, batch_size=batch, max_iter=epochs, random_state=0)
        return model.fit(x, labels).predict_proba

    def pytorch():
        model = torch.nn.Sequential(
            torch.nn.Linear(784, 256), torch.nn.ReLU(), torch.nn.Linear(256, 10)
        )
        start = fresh()
        for layer, weights, biases in zip(model[::2], start.weights, start.biases, strict=True):
            layer.weight.data, layer.bias.data = torch.tensor(weights), torch.tensor(biases)
        optimizer = torch.optim.Adam(model.parameters(), fused=True)
        inputs, wanted = torch.from_numpy(x), torch.from_numpy(labels)
        for _ in range(epochs):
            for rows in torch.randperm(len(x)).split(batch):
                optimizer.zero_grad()
                torch.nn.functional.cross_entropy(model(inputs[rows]), wanted[rows]).backward()
                optimizer.step()
        return lambda _: model(inputs).softmax(1).detach().numpy()

    with threadpool_limits(1):  # again, for the libraries just imported
        times, models = race(ours, scikit, pytorch, rounds=2)
    errors = [-np.log(model(x)[y == 1]).mean() for model in models]
    for index, peer in ((1, "scikit-learn"), (2, "PyTorch")):
        print(
            f"784-256-10, Adam, batches of {batch}: {times[0] / epochs:.2f} s an epoch, {peer} "
            f"{times[index] / epochs:.2f}: {times[index] / times[0]:.2f}x "
            f"(errors {errors[0]:.3f}, {errors[index]:.3f})"
        )


def perceptron(epochs=5):
    from sklearn.linear_model import Perceptron as Theirs

    x = RNG.normal(size=(1_000_000, 20))
    y = (x @ RNG.normal(size=20) > 0.5).astype(int)

    def ours(shuffle):
        model = Perceptron(20, weights=np.zeros(21), seed=0)
        model.train(x, y, epochs=epochs, rate=1.0, shuffle=shuffle)
        return model

    for shuffle in (False, True):
        theirs = partial(Theirs(max_iter=epochs, tol=None, shuffle=shuffle).fit, x, y)
        times, models = race(partial(ours, shuffle), theirs, rounds=2)
        wrong = [(model.predict(x).ravel() != y).mean() for model in models]
        print(
            f"perceptron, a million rows, {shuffle=}: {times[0]:.2f} s, scikit-learn "
            f"{times[1]:.2f}: {times[1] / times[0]:.1f}x (errors {wrong[0]:.4f}, {wrong[1]:.4f})"
        )


def many():
    xs, ys = RNG.random((1000, 40, 26), np.float32), [np.arange(40) % 2] * 1000

    def train(workers):
        networks = [Network([26, 26, 1], seed=seed) for seed in range(1000)]
        start = time.perf_counter()
        train_many(networks, xs, ys, workers=workers, epochs=500)
        return time.perf_counter() - start

    one, two = np.min([[train(1), train(2)] for _ in range(2)], axis=0)
    print(f"1000 networks 26-26-1: {one:.2f} s on one core, {two:.2f} on two: {one / two:.2f}x")


def others():
    x, patterns = RNG.random((100_000, 26), np.float32), RNG.choice([-1.0, 1.0], (2000, 100))
    sequences, centred = x.reshape(-1, 50, 26)[:500], x - 0.5
    network, elman, memory = Network([26, 26, 1], seed=0), Elman([26, 26, 1]), Hopfield(100)
    network.set_weights(network.weights)
    memory.train(patterns[:10])
    jobs = {
        "prediction 26-26-1": (lambda: network.predict(x), len(x)),
        "prediction of a single row": (lambda: network.predict(x[0]), 1),
        "Oja 26-8": (lambda: Hebbian(26, 8).train(centred, epochs=2), 2 * len(x)),
        "competitive 26-8": (lambda: Competitive(26, 8).train(x, epochs=2), 2 * len(x)),
        "Elman 26-26-1, a step": (
            lambda: elman.train(sequences, sequences[..., :1], epochs=2),
            50_000,
        ),
        "Hopfield 100, recall": (lambda: memory.predict(patterns), len(patterns)),
    }
    for name, (job, samples) in jobs.items():
        print(f"{name}: {best_seconds(job, 3) / samples * 1e6:.3f} us a sample")


if __name__ == "__main__":
    warnings.filterwarnings("ignore", "Stochastic Optimizer")
    parts = {
        job.__name__.replace("_", "-"): job
        for job in (incremental, mini_batch, perceptron, many, others)
    }
    with threadpool_limits(1):
        for name in sys.argv[1:] or parts:
            parts[name]()
