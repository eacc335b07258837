"""Checks of data and settings, shared by every kind of network."""

import math
from collections.abc import Collection
from numbers import Integral, Real
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from paraph.neural.errors import NetworkError

Array: TypeAlias = NDArray[Any]

MAX_WEIGHTS = 200_000_000


def finite(array: Array) -> bool:
    """Whether a contiguous array is free of NaN and infinity."""
    flat = array.reshape(-1)
    # One fast pass settles nearly every case: only huge numbers overflow a sum of squares.
    return math.isfinite(np.vdot(flat, flat)) or bool(np.isfinite(flat).all())


def numbers(values: ArrayLike, name: str, dtype: DTypeLike = np.float64) -> Array:
    """`values` as a contiguous array of finite numbers that is not empty."""
    try:
        array = np.asarray(values)
        if array.dtype.kind not in "biufO":
            raise TypeError(array.dtype)
        if array.dtype != dtype or not (array.flags.c_contiguous and array.flags.writeable):
            with np.errstate(over="ignore"):
                array = np.array(array, dtype, order="C")
    except (TypeError, ValueError, OverflowError) as error:
        raise NetworkError(f"{name} must hold real numbers, in rows of one length.") from error
    if array.size == 0:
        raise NetworkError(f"{name} is empty.")
    if not finite(array):
        place = [int(index) for index in np.argwhere(~np.isfinite(array))[0]]
        raise NetworkError(f"{name} holds NaN, infinity or too large a number at {place}.")
    return array


def shaped(
    values: ArrayLike, name: str, shape: tuple[int, ...], dtype: DTypeLike = np.float64
) -> Array:
    """`values` as finite numbers of exactly this shape."""
    array = numbers(values, name, dtype)
    if array.shape != shape:
        raise NetworkError(f"{name} has shape {array.shape}, but must have shape {shape}.")
    return array


def samples(
    values: ArrayLike, width: int | None, dtype: DTypeLike = np.float64, name: str = "x"
) -> Array:
    """`values` as (samples, width). A flat list is one sample, or one column if `width` is 1."""
    array = numbers(values, name, dtype)
    if array.ndim == 1 and width in (1, array.size):
        return array.reshape(-1, width or 1)
    if array.ndim != 2 or width not in (None, array.shape[1]):
        wanted = f"(samples, {width or 'features'})"
        raise NetworkError(f"{name} has shape {array.shape}, but must have shape {wanted}.")
    return array


def targets(values: ArrayLike, rows: int, width: int, dtype: DTypeLike = np.float64) -> Array:
    """`values` as one row of wanted outputs for each of `rows` samples."""
    array = samples(values, width, dtype, "y")
    if len(array) != rows:
        raise NetworkError(f"x has {rows} samples, but y has {len(array)}.")
    return array


def count(value: object, name: str, least: int = 1) -> int:
    """A whole number from `least` up."""
    if not isinstance(value, int | Integral) or not least <= int(value) < 2**63:
        raise NetworkError(f"{name} must be a whole number from {least} up, not {value!r}.")
    return int(value)


def within(value: object, name: str, low: float = -math.inf, high: float = math.inf) -> float:
    """A finite number from `low` to `high`."""
    if not isinstance(value, float | Real) or not math.isfinite(value):
        raise NetworkError(f"{name} must be a finite number, not {value!r}.")
    if not low <= float(value) <= high:
        raise NetworkError(f"{name} must lie between {low:g} and {high:g}, not {value}.")
    return float(value)


def positive(value: object, name: str) -> float:
    """A finite number above zero."""
    number = within(value, name)
    if number <= 0:
        raise NetworkError(f"{name} must be above zero, not {value}.")
    return number


def choice(value: object, name: str, options: Collection[str]) -> str:
    """One of the options."""
    if not isinstance(value, str) or value not in options:
        raise NetworkError(f"{name} must be one of {', '.join(options)}, not {value!r}.")
    return value


def weight_count(weights: int) -> None:
    """Refuse a network too large to hold, before its memory is asked for."""
    if weights > MAX_WEIGHTS:
        raise NetworkError(f"A network may have at most {MAX_WEIGHTS:,} weights.")


def seed_or_random(seed: int | None) -> int:
    """The seed given, or a fresh one. Seeds of any size are folded into 63 bits."""
    if seed is None:
        return int(np.random.default_rng().integers(2**63))
    return count(int(seed) % 2**63 if isinstance(seed, Integral) else seed, "seed", 0)


def frozen(array: Array) -> Array:
    """A read-only copy, so that an attempt to set weights through it fails aloud."""
    copy = array.copy()
    copy.flags.writeable = False
    return copy
