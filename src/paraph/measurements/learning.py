"""Learning a table's bounds, and which combinations of its features tell writers apart."""

import json
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from paraph.errors import ModelError
from paraph.kinds import Arrays, Hand
from paraph.measurements.kind import scale, select

Matrix = NDArray[np.float64]

_SUMMARY_LENGTH = 128
_SHRINKAGE = 0.3


def learn(hands: Sequence[Hand], seed: int, start: Arrays | None = None) -> dict[str, NDArray[Any]]:
    """The arrays of a `MeasurementKind`. They follow from the rows alone, whatever the `seed`."""
    names = tuple(sorted({name for hand in hands for row in hand.genuine for name in row.names}))
    writers = [
        np.array([select(row, names) for row in hand.genuine]) for hand in hands if hand.genuine
    ]
    if all(len(rows) < 2 for rows in writers):
        raise ModelError("Training on measurements takes people with two or more genuine rows.")
    low, high = np.quantile(np.concatenate(writers), [0.001, 0.999], axis=0)
    span = np.where(high > low, high - low, np.maximum(np.abs(low), 1))
    writers = [scale(rows, low, span) for rows in writers]
    everyone = np.concatenate(writers)
    mean = everyone.mean(axis=0)
    residuals = np.concatenate([rows - rows.mean(axis=0) for rows in writers])
    variation = np.sqrt(np.square(residuals).sum(axis=0) / (len(residuals) - len(writers)) + 1e-4)
    return {
        "names": np.frombuffer(json.dumps(names).encode(), np.uint8),
        "low": low,
        "span": span,
        "mean": mean,
        "variation": variation,
        "projection": _projection((everyone - mean) / variation, residuals / variation),
    }


def _projection(everyone: Matrix, residuals: Matrix) -> NDArray[np.float32]:
    within = residuals.T @ residuals / len(residuals)
    values, vectors = np.linalg.eigh((1 - _SHRINKAGE) * within + _SHRINKAGE * np.eye(len(within)))
    whitening = vectors / np.sqrt(values)
    white = everyone @ whitening
    _, directions = np.linalg.eigh(white.T @ white / len(white))
    return np.asarray(whitening @ directions[:, ::-1][:, :_SUMMARY_LENGTH], np.float32)
