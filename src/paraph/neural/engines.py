"""Ways to run the same epochs: compiled loops for small batches, BLAS for large ones."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np

from paraph.neural import passes
from paraph.neural.activations import Custom, Function, encode
from paraph.neural.checks import Array
from paraph.neural.course import SGD, Course
from paraph.neural.kernels import backprop, descent
from paraph.neural.layout import ROWS, Layout, aligned_zeros, layout_of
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
    epochs: int


class Engine(Protocol):
    def __call__(self, epochs: int, /) -> list[float]:
        """Work for a moment, and return the errors of the epochs that ended: at most `epochs`."""


def engine_for(task: Task) -> Engine:
    batch = int(task.course.states["batch_size"][0])
    large = batch >= 8 and batch * task.layout.parameters >= BLAS_FROM
    custom = any(isinstance(function, Custom) for function in task.functions)
    if large or custom:
        return _blas(task)
    samples, inputs = task.x.shape
    wide = inputs >= max(96, 2 * samples) and task.epochs >= 20 and samples <= 512
    if wide and _is_plain(task.course) and not task.course.states["weight_decay"][0]:
        return _in_span(task)
    return _compiled(task)


def _is_plain(course: Course) -> bool:
    return bool(course.states["optimizer"][0] == SGD and course.states["batch_size"][0] == 1)


def _in_span(task: Task) -> Engine:
    """Plain descent on fewer samples than inputs, at the cost of as many inputs as samples.

    Each update adds a multiple of a sample to a neuron's weights, so they move only within the
    samples' span. Training on coordinates in an orthonormal basis of it makes the same updates.
    """
    basis, coordinates = np.linalg.qr(task.x.T)
    layout = layout_of((len(task.x), *task.layout.sizes[1:]))
    narrow = aligned_zeros(layout.parameters, task.parameters.dtype)
    inner = _compiled(replace(task, parameters=narrow, layout=layout, x=coordinates.T.copy()))
    (weights, _), (turned, _) = task.layout.split(task.parameters)[0], layout.split(narrow)[0]
    rest = task.parameters[task.layout.places["biases"][0] :]
    narrow_rest = narrow[layout.places["biases"][0] :]

    def advance(epochs: int) -> list[float]:
        turned[:] = start = weights @ basis
        narrow_rest[:] = rest
        errors = inner(epochs)
        weights[:] += (turned - start) @ basis.T
        rest[:] = narrow_rest
        return errors

    return advance


def _compiled(task: Task) -> Engine:
    layout, course, dtype = task.layout, task.course, task.parameters.dtype
    functions = np.array([encode(function) for function in task.functions])
    order = np.arange(len(task.x))
    work = aligned_zeros(ROWS * layout.signals, dtype)
    gradient = None if _is_plain(course) else aligned_zeros(layout.parameters, dtype)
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
