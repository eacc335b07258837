"""A picture of one signature."""

import hashlib
import io
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from PIL import Image


class Box(NamedTuple):
    """A rectangle in pixels of the upright page, from its top left corner."""

    x: int
    y: int
    width: int
    height: int


class Place(NamedTuple):
    """Where a signature stands in a document. Pages count from 1."""

    page: int
    box: Box


@dataclass(frozen=True, eq=False)
class Scan:
    """The pixels of one signature: (height, width) grey or (height, width, 3) colour."""

    kind: ClassVar[str] = "scan"

    pixels: NDArray[np.uint8]
    place: Place | None = None

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(repr(self.pixels.shape).encode() + self.pixels.tobytes()).hexdigest()

    def to_bytes(self) -> bytes:
        buffer = io.BytesIO()
        Image.fromarray(self.pixels).save(buffer, "PNG", compress_level=1)
        return buffer.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        return cls(np.asarray(Image.open(io.BytesIO(data), formats=["PNG"])))
