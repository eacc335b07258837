"""A signature as a row of named numbers from someone else's extractor."""

import hashlib
import json
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from paraph.errors import BadInput, TooLarge

MAX_FEATURES = 4096


def column_key(name: str) -> str:
    """The form in which column names are matched: case and the way words are parted are ignored."""
    return " ".join(unicodedata.normalize("NFC", name).casefold().replace("_", " ").split())


class Measurements:
    """Named features of one signature: `Measurements({"slant": 0.3})`, or names and values.

    Features are kept in the order of their names, so the order of columns never matters.
    """

    kind: ClassVar[str] = "measurements"

    def __init__(
        self, names: Iterable[str] | Mapping[str, float], values: ArrayLike | None = None
    ) -> None:
        if values is None and isinstance(names, Mapping):
            values = list(names.values())
        keys = [column_key(str(name)) for name in names]
        try:
            numbers = np.asarray(values, dtype=np.float64)
        except (TypeError, ValueError) as error:
            raise BadInput("Measurements must be numbers.") from error
        _check(keys, numbers)
        order = sorted(range(len(keys)), key=keys.__getitem__)
        self.names: tuple[str, ...] = tuple(keys[index] for index in order)
        self.values: NDArray[np.float64] = numbers[order] + 0.0  # turns -0.0 into 0.0
        self.values.flags.writeable = False

    def __repr__(self) -> str:
        return f"<Measurements of {len(self.names)} features>"

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self.to_bytes()).hexdigest()

    def to_bytes(self) -> bytes:
        features = dict(zip(self.names, self.values.tolist(), strict=True))
        return json.dumps({"version": 1, "features": features}).encode()

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        stored = json.loads(data)
        if stored["version"] != 1:
            raise BadInput(f"These measurements are in format {stored['version']}; upgrade Paraph.")
        return cls(stored["features"])


def _check(names: list[str], values: NDArray[np.float64]) -> None:
    if len(names) > MAX_FEATURES:
        raise TooLarge(f"There are {len(names):,} features; the limit is {MAX_FEATURES:,}.")
    if not names or not all(names):
        raise BadInput("Measurements need at least one feature, and a name for each.")
    if values.shape != (len(names),):
        raise BadInput(f"{len(names)} feature names came with values of shape {values.shape}.")
    if len(set(names)) < len(names):
        raise BadInput(f"The feature {Counter(names).most_common(1)[0][0]!r} is given twice.")
    if not (finite := np.isfinite(values)).all():
        raise BadInput(f"The feature {names[int(finite.argmin())]!r} is not a finite number.")
