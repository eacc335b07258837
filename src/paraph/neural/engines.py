"""Two ways to run the same epochs: compiled loops for small batches, BLAS for large ones."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from paraph.neural import passes
from paraph.neural.activations import Custom, Function, encode
from paraph.neural.checks import Array
from paraph.neural.course import SGD, Course
from paraph.neural.kernels import backprop, descent
from paraph.neural.layout import ROWS, Layout, aligned_zeros
from paraph.neural.training import WORK_PER_CALL

#: Multiplications in a batch's forward pass from which BLAS repays the Python around it.
BLAS_FROM = 400_000


@dataclass
class Task:
    """A network and checked data to train it on."""

    parameters: Array
    layout: Layout
    functions: Sequence[Function]
    course: Course
    x: Array
    y: Array
    importance: Array


class Engine(Protocol):
    def __call__(self, epochs: int, /) -> list[float]:
        """Work for a moment, and return the errors of the epochs that ended: at most `epochs`."""


def engine_for(task: Task) -> Engine:
    batch = int(task.course.states["batch_size"][0])
    large = batch >= 8 and batch * task.layout.parameters >= BLAS_FROM
    custom = any(isinstance(function, Custom) for function in task.functions)
    return _blas(task) if large or custom else _compiled(task)


def _compiled(task: Task) -> Engine:
    layout, course, dtype = task.layout, task.course, task.parameters.dtype
    plain = course.states["optimizer"][0] == SGD and course.states["batch_size"][0] == 1
    functions = np.array([encode(function) for function in task.functions])
    order = np.arange(len(task.x))
    work = aligned_zeros(ROWS * layout.signals, dtype)
    gradient = None if plain else aligned_zeros(layout.parameters, dtype)
    live = layout.live(dtype)
    budget = max(1, WORK_PER_CALL // layout.parameters)

    def advance(epochs: int) -> list[float]:
        errors = np.empty(min(epochs, budget // len(order) + 1))
        done = backprop.descend(
            task.parameters, layout.places, functions, course.rates, course.states,
            task.x, task.y, task.importance, order,
            work, live, gradient, course.memory, errors, budget,
        )  # fmt: skip
        return list(errors[:done].tolist())

    return advance


def _blas(task: Task) -> Engine:
    layout, course, state = task.layout, task.course, task.course.states[0]
    layers, samples, batch = layout.split(task.parameters), len(task.x), int(state["batch_size"])
    gradient = aligned_zeros(layout.parameters, task.parameters.dtype)
    into, order = layout.split(gradient), np.arange(samples)
    # A batch is cut into pieces that bound the memory used and the wait for Ctrl-C.
    piece = int(np.clip(40 * WORK_PER_CALL // layout.parameters, 1, 4096))
    earlier = np.zeros_like(gradient)

    def add_gradient(first: int, last: int, fresh: bool) -> None:
        rows = order[first:last] if state["shuffle"] else slice(first, last)
        passed = passes.forward(layers, task.functions, task.x[rows])
        outcome = task.functions[-1], passed, task.y[rows], bool(state["entropy"])
        state["error"] += passes.errors(*outcome) @ task.importance[rows]
        delta = passes.blame(*outcome) * task.importance[rows, None]
        if not fresh:
            earlier[:] = gradient
        passes.backward(layers, task.functions, passed, delta, into)
        if not fresh:
            gradient[:] += earlier

    def advance(epochs: int) -> list[float]:
        first = int(state["position"])
        if first == 0 and state["shuffle"]:
            descent.shuffle(order, state["seed"], state["epoch"])
        pause = min(first + piece, samples)
        while first < pause:
            start = first - first % batch
            end = min(start + batch, samples)
            last = min(end, first + piece)
            add_gradient(first, last, fresh=first == start)
            if last == end:
                descent.update(
                    task.parameters, gradient, course.memory, layout.places, course.rates,
                    course.states, 1 / (end - start),
                )  # fmt: skip
            state["position"] = first = last
        if first < samples:
            return []
        return [descent.close_epoch(course.states, course.rates, samples)]

    return advance
