"""A perceptron learning a logic gate or a table, step by step."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice, product
from typing import TYPE_CHECKING

import numpy as np

from paraph.errors import BadInput, TooLarge
from paraph.neural import History, Perceptron
from paraph.neural.checks import Array
from paraph.reading.cells import quoted, readings
from paraph.reading.tables import open_table
from paraph.reporting import COLOURS, figure, literal

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

#: Each gate's outputs for the inputs 00, 01, 10 and 11.
GATES = {
    "and": "0001",
    "or": "0111",
    "nand": "1110",
    "nor": "1000",
    "xor": "0110",
    "xnor": "1001",
    "implies": "1101",
    "not": "10",
}

#: The starting weights of the teaching notes' worked example, the bias's first.
WORKED_EXAMPLE = (0.7, -0.3, 0.4)

MAX_CELLS = 1_000_000
_RECORDED_CELLS = 200_000
_LINES_DRAWN = 24


@dataclass(frozen=True)
class Problem:
    """Rows of inputs, each of class 0 or 1."""

    name: str
    inputs: list[str]
    x: Array
    y: Array
    classes: tuple[str, str] = ("0", "1")


@dataclass(frozen=True)
class Lesson:
    problem: Problem
    #: Of a large table, only the first epochs' steps are recorded.
    history: History
    #: (changes, 1 + inputs) The starting weights, then each change that was recorded.
    path: Array


def gate(name: str) -> Problem | None:
    """The gate of this name, or with this column of outputs such as "0111"; None if neither."""
    outputs = GATES.get(name.lower(), name)
    inputs = len(outputs).bit_length() - 1
    if not re.fullmatch("[01]{2,1024}", outputs) or len(outputs) != 2**inputs:
        return None
    x = np.array(list(product((0.0, 1.0), repeat=inputs)))
    names = [f"x{index + 1}" for index in range(inputs)]
    return Problem(name.upper(), names, x, np.array([int(bit) for bit in outputs]))


def read_problem(path: str | os.PathLike[str], target: str | None = None) -> Problem:
    """A table of numbers, with two classes in `target`, or the column of words, or the last."""
    try:
        with open_table(path) as table:
            if all(readings(cell) for cell in table.header[:-1]):
                raise BadInput("The first row must name the columns.")
            most = MAX_CELLS // len(table.header)
            rows = list(islice(table, most + 1))
            if len(rows) > most:
                raise TooLarge(f"The table has more than {MAX_CELLS:,} cells.")
            named = [at for at, key in enumerate(table.keys) if key]
            if not rows or len(named) < 2:
                raise BadInput("The table needs rows, with inputs and a class in each.")
            words = [at for at in named if _two_words({row.cells[at].casefold() for row in rows})]
            last = (words or named)[-1] if target is None else table.column(target)
            if last is None:
                raise BadInput(f"No column is named {quoted(target or '')}.")
            if blank := next((row for row in rows if not row.cells[last]), None):
                raise BadInput(f"Line {blank.line} has no {quoted(table.header[last])}.")
            columns = [at for at in named if at != last]
            x = table.parse(rows, columns)
        y, classes = _two_classes([row.cells[last] for row in rows], table.header[last])
    except BadInput as error:
        raise type(error)(f"{path}: {error}") from error
    return Problem(os.fspath(path), [table.header[at] for at in columns], x, y, classes)


def _two_words(cells: set[str]) -> bool:
    return len(cells) == 2 and all(cell.isalpha() for cell in cells)


def _two_classes(cells: list[str], column: str) -> tuple[Array, tuple[str, str]]:
    """Class 1 is the larger number, or the later word: yes, true."""
    keys = {
        cell: (min(readings(cell).values(), default=None), cell.casefold()) for cell in {*cells}
    }
    ranks = {cell: (0.0, word) if n is None else (n, "") for cell, (n, word) in keys.items()}
    found = sorted(set(ranks.values()))
    if len(found) != 2:
        raise BadInput(f"Column {quoted(column)} must hold two classes, and holds {len(found)}.")
    low, high = (word or f"{number:g}" for number, word in found)
    return np.array([ranks[cell] == found[1] for cell in cells], int), (low, high)


def teach(
    problem: Problem,
    weights: Sequence[float] | None = None,
    rate: float = 0.1,
    epochs: int = 100,
    seed: int | None = None,
) -> Lesson:
    """Train in row order. With two inputs and no seed or weights, start as the worked example."""
    inputs = len(problem.inputs)
    if weights is None and seed is None and inputs == 2:
        weights = WORKED_EXAMPLE
    if weights is not None and len(weights) != inputs + 1:
        raise BadInput(f"Give {inputs + 1} weights: the bias's, then one for each input.")
    perceptron = Perceptron(inputs, weights=weights, seed=seed or 0)
    path = [tuple(perceptron.weights[0])]
    recorded = min(epochs, _RECORDED_CELLS // (problem.x.size + 10 * len(problem.x)))
    history = History()
    if recorded:
        history = perceptron.train(problem.x, problem.y, epochs=recorded, rate=rate, record=True)
        path += [step.weights for step in history.steps if step.output != step.target]
    if not history.converged and recorded < epochs:
        rest = perceptron.train(
            problem.x,
            problem.y,
            epochs=epochs - recorded,
            rate=rate,
            callback=lambda _: path.append(tuple(perceptron.weights[0])),
        )
        history = History(history.errors + rest.errors, stopped=rest.stopped, steps=history.steps)
    return Lesson(problem, history, np.array(path))


def plot(lesson: Lesson) -> "Figure":
    """The moving boundary, or the weights if it cannot be drawn, beside each epoch's mistakes."""
    picture = figure(9.5, 4.2)
    left, right = picture.subplots(1, 2)
    picture.suptitle(literal(f"A perceptron learns {lesson.problem.name}"))
    (_boundaries if len(lesson.problem.inputs) == 2 else _weights)(left, lesson)
    mistakes = np.array(lesson.history.errors) * len(lesson.problem.x)
    right.plot(np.arange(len(mistakes)) + 1, mistakes, ".-", color=COLOURS[0], clip_on=False)
    right.set(xlabel="epoch", ylabel="wrong answers", ylim=(0, None))
    right.locator_params(integer=True, min_n_ticks=1)
    return picture


def _boundaries(axes: "Axes", lesson: Lesson) -> None:
    problem = lesson.problem
    for label, marker in enumerate("os"):
        (x1, x2), name = problem.x[problem.y == label].T, literal(f"class {problem.classes[label]}")
        size = 80 if len(problem.x) < 50 else 10
        axes.scatter(x1, x2, s=size, c=COLOURS[label], marker=marker, label=name, zorder=3)
    low, high = problem.x.min(axis=0), problem.x.max(axis=0)
    margin = np.where(high > low, high - low, 1) * (0.75 if len(problem.x) == 4 else 0.1)
    grid = np.meshgrid(*np.linspace(low - margin, high + margin, 2).T)
    shown = np.unique(np.linspace(0, len(lesson.path) - 1, _LINES_DRAWN).astype(int))
    for rank, (bias, first, second) in enumerate(lesson.path[shown], 1):
        net, final = first * grid[0] + second * grid[1] - bias, rank == len(shown)
        if net.min() < 0 < net.max():
            shade, width = ("black", 2.2) if final else (str(0.85 - 0.5 * rank / len(shown)), 1.0)
            axes.contour(*grid, net, [0], colors=shade, linewidths=width)
        if final and net.max() > 0:
            axes.contourf(*grid, net, [0, net.max()], colors=COLOURS[1], alpha=0.1)
    axes.set(xlabel=literal(problem.inputs[0]), ylabel=literal(problem.inputs[1]))
    axes.set_title("The boundary, from pale (first) to black (last)", fontsize="medium")
    axes.legend(loc="upper right")


def _weights(axes: "Axes", lesson: Lesson) -> None:
    names = [literal(name) for name in ("bias", *lesson.problem.inputs)]
    lines = axes.plot(lesson.path, drawstyle="steps-post")
    axes.set(xlabel="change", ylabel="weight")
    axes.locator_params("x", integer=True, min_n_ticks=1)
    if len(names) <= 10:
        axes.legend(lines, names)
