"""Single neurons: McCulloch and Pitts's, the general one and the anatomical one."""

import numpy as np
import pytest

from paraph.neural import (
    AnatomicalNetwork,
    AnatomicalNeuron,
    Circuit,
    Diverged,
    McCullochPitts,
    Network,
    NetworkError,
    Neuron,
    Physiology,
)

GATE = [[0, 0], [0, 1], [1, 0], [1, 1]]


def test_gates_take_one_step_for_each_synapse():
    circuit = Circuit(
        ["a", "b"],
        {
            "and": McCullochPitts(2, ["a", "b"]),
            "or": McCullochPitts(1, ["a", "b"]),
            "not a": McCullochPitts(0, inhibit=["a"]),
            "xor": McCullochPitts(1, ["or"], ["and"]),
        },
    )
    assert circuit.run([*GATE, [0, 0]]) == {
        "and": [0, 0, 0, 1, 0],
        "or": [0, 1, 1, 1, 0],
        "not a": [1, 1, 0, 0, 1],
        "xor": [0, 0, 1, 1, 0],
    }


def test_a_loop_remembers_until_it_is_inhibited():
    latch = Circuit(["set", "reset"], {"bit": McCullochPitts(1, ["set", "bit"], ["reset"])})
    assert latch.run([[0, 0], [1, 0], [0, 0], [1, 1], [0, 0]]) == {"bit": [0, 1, 1, 0, 0]}
    assert latch.run([[0, 0]], active=["bit"]) == {"bit": [1]}


def test_a_wire_to_nowhere_is_named():
    with pytest.raises(NetworkError, match="'b'"):
        Circuit(["a"], {"n": McCullochPitts(1, ["b"])})


def test_a_static_neuron_forgets_and_a_dynamic_one_does_not():
    static, dynamic = Neuron([2, -1], "linear"), Neuron([2, -1], "linear", memory=0.5)
    x = [[1, 0], [0, 0], [0, 1]]
    assert static.predict(x).ravel().tolist() == [2, 0, -1]
    assert dynamic.predict(x).ravel().tolist() == [dynamic.step(row) for row in x] == [2, 1, -0.5]
    assert Neuron([1], "linear", memory=max).predict([1, 3, 2]).ravel().tolist() == [1, 3, 3]
    with pytest.raises(Diverged):
        Neuron([1], memory=10).predict(np.ones(400))


def test_the_anatomical_network_equals_the_ordinary_one():
    rng = np.random.default_rng(0)
    x, y = rng.uniform(-1, 1, (9, 3)), rng.random((9, 2))
    anatomical = AnatomicalNetwork([3, 4, 3, 2], seed=5)
    ordinary = Network([3, 4, 3, 2], seed=5, dtype=np.float64)
    errors = [network.train(x, y, epochs=15, rate=0.5).errors for network in (anatomical, ordinary)]
    assert errors[0] == pytest.approx(errors[1], abs=1e-12)
    assert anatomical.predict(x) == pytest.approx(ordinary.predict(x), abs=1e-12)
    for ours, theirs in zip(
        anatomical.weights + anatomical.biases, ordinary.weights + ordinary.biases, strict=True
    ):
        assert ours == pytest.approx(theirs, abs=1e-12)


def drive(neuron, steps, **how):
    terminal, record = neuron.connect(AnatomicalNeuron(), 1.0).source, []
    for _ in range(steps):
        neuron.propagate(**how)
        record.append((neuron.body.fired, terminal.released))
        neuron.recover()
    return [list(column) for column in zip(*record, strict=True)]


def test_a_small_store_tires_and_refills():
    neuron = AnatomicalNeuron(Physiology(capacity=2, production=0.25))
    assert drive(neuron, 5, force=True)[1] == [1, 1, 0.5, 0.25, 0.25]
    for _ in range(20):
        neuron.recover()
    assert neuron.axon.terminals[0].store == 2


def test_a_network_tires_when_run_but_not_when_asked():
    network = AnatomicalNetwork([1, 1], Physiology(capacity=2, production=0.1), seed=0)
    network.set_weights([[[4]]], [[-2]])
    asked = network.predict(np.ones(5))
    assert asked[0] > 0.8 > 0.2 > asked[-1]
    assert (network.run(np.ones(5)) == asked).all()
    assert network.predict([1]) == pytest.approx(asked[-1:])


def test_the_body_is_silent_for_its_refractory_period():
    fired, released = drive(AnatomicalNeuron(Physiology(refractory_period=2), threshold=3), 7)
    assert fired == [True, False, False] * 2 + [True]
    assert released[1:3] == [0, 0]


@pytest.mark.parametrize(("signal", "analogue", "digital"), [(-70, 1, 1), (-45, 2, 1), (5, 4, 5)])
def test_release_is_analogue_or_digital_between_real_potentials(signal, analogue, digital):
    for mode, amount in ((False, analogue), (True, digital)):
        cell = Physiology(30, -70, digital=mode, resting_release=1, maximum_release=5)
        assert drive(AnatomicalNeuron(cell), 1, signal=signal)[1] == [amount]


def test_threshold_mode_is_all_or_nothing_and_learns_a_gate():
    inputs, neuron = (
        [AnatomicalNeuron(), AnatomicalNeuron()],
        AnatomicalNeuron(Physiology(threshold_mode=True)),
    )
    for source in inputs:
        source.connect(neuron, 0.1)
    impulses = []
    for a, b in GATE * 10:
        inputs[0].propagate(a)
        inputs[1].propagate(b)
        impulses.append(neuron.propagate())
        neuron.accommodate(a * b - impulses[-1])
        for cell in (*inputs, neuron):
            cell.recover()
    assert impulses[:2] == [0, 1]
    assert impulses[-4:] == [0, 0, 0, 1]
