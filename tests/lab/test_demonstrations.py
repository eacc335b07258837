"""`paraph lab perceptron`, `neuron` and `feedback`."""

import numpy as np
import pytest
from PIL import Image
from typer.testing import CliRunner

from paraph.cli.lab import app
from paraph.errors import ParaphError
from paraph.lab import feedback, neuron, perceptron
from paraph.neural import Physiology


@pytest.fixture
def lab(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda *words: CliRunner().invoke(app, words, catch_exceptions=False).stdout


def test_the_worked_example_is_printed_and_plotted(lab):
    lines = [" ".join(line.split()) for line in lab("perceptron").splitlines()]
    assert "1 (0, 1) 1 -0.3 0 (0.6, -0.3, 0.5)" in lines
    assert lines[-1] == "Converged: epoch 5 had no error. Weights: (0.1, 0.2, 0.6)."
    with Image.open("paraph-perceptron.png") as plot:
        assert np.std(plot.convert("L")) > 10


def test_all_two_input_gates_but_xor_and_xnor_are_learned():
    gates = [f"{number:04b}" for number in range(16)]
    failed = [
        bits for bits in gates if not perceptron.teach(perceptron.gate(bits)).history.converged
    ]
    assert failed == [perceptron.GATES["xor"], perceptron.GATES["xnor"]]


@pytest.mark.parametrize(
    ("gate", "end"), [("XOR", "Not converged"), ("not", "Converged"), ("00010111", "Converged")]
)
def test_any_gate(lab, gate, end):
    assert lab("perceptron", gate, "-o", "plot.svg").splitlines()[-1].startswith(end)


def test_a_table_as_a_spreadsheet_saves_it(lab, tmp_path):
    rows = "Fruit\n\nripe;$weight$;hue\nNo;0,5;1\nyes;2,5;0\nno;1;1,5\nYES;3;0,5\n"
    (tmp_path / "fruit.csv").write_text(rows, encoding="utf-8-sig")
    printed = lab("perceptron", "fruit.csv", "--target", "Ripe")
    assert "Class 0 is no, and class 1 is yes." in printed
    assert "(2.5, 0)" in printed
    assert "Converged" in printed


def test_a_large_table_is_trained_past_its_record():
    x = np.random.default_rng(0).normal(size=(5000, 2))
    lesson = perceptron.teach(perceptron.Problem("", ["a", "b"], x, x.prod(1) > 0), epochs=10)
    assert (lesson.history.epochs, lesson.history.steps[-1].epoch) == (10, 3)


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("0,0,0\n0,1,1\n1,1,1\n", "must name the columns"),
        ("a,b,c\n0,0,0\n0,1,1\n1,1,2\n", "two classes"),
        ("a,b,c\n0,0,0\n0,x,1\n", "Line 3, column 'b'"),
        ("a,b,c\n0,0,0\n0,1,\n1,1,1\n", "Line 3 has no 'c'"),
        ("a,b,c\n", "needs rows"),
    ],
)
def test_a_bad_table_is_named(tmp_path, table, cause):
    (tmp_path / "t.csv").write_text(table)
    with pytest.raises(ParaphError, match=f"t.csv: .*{cause}"):
        perceptron.read_problem(tmp_path / "t.csv")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["perceptron", "maybe"], "no gate"),
        (["perceptron", "--weights", "1,2"], "Give 3 weights"),
        (["perceptron", "--rate", "0"], "rate"),
        (["neuron", "-o", "plot.doc"], "must end in"),
        (["neuron", "-o", "absent/plot.png"], "Cannot write"),
        (["feedback", "--gains", "x"], "--gains"),
        (["thesis", "--seeds", "1"], "3 seeds"),
    ],
)
def test_bad_options_are_named_and_write_nothing(lab, tmp_path, words, cause):
    with pytest.raises(ParaphError, match=cause):
        lab(*words)
    assert not list(tmp_path.iterdir())


def test_the_neuron_fires_when_stimulated_tires_and_recovers(lab):
    moments = neuron.stimulate(Physiology(refractory_period=1, capacity=4, production=0.2))
    releases = [moment.released for moment in moments if moment.fired]
    assert all(moment.stimulus for moment in moments if moment.fired)
    assert releases[14] < releases[0] / 2
    assert releases[15] == releases[0]
    assert f"fired {len(releases)} times" in lab("neuron")
    assert "fired 0 times" in lab("neuron", "--threshold-mode", "--stimulus", "0.4")


def test_negative_feedback_steadies_unless_it_overshoots(lab):
    overshooting, negative, none, positive = feedback.compare([-2.5, -0.6, 0, 0.6], seeds=3)
    assert negative.settles_after < none.settles_after
    assert positive.settles_after is overshooting.settles_after is None
    assert negative.final_error < none.final_error < positive.final_error
    assert "never" in lab("feedback", "--seeds", "1")
