"""A picture of one signature."""

import hashlib
import io
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from paraph.errors import BadInput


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
    #: (height, width) True where page analysis saw print, lines or patterns, and no signature.
    clutter: NDArray[np.bool_] | None = None
    #: The share of the ink that page analysis expects to have kept or ruled out in error.
    doubt: float = 0

    @cached_property
    def digest(self) -> str:
        layers = self._layers()
        return hashlib.sha256(repr(layers.shape).encode() + layers.tobytes()).hexdigest()

    def to_bytes(self) -> bytes:
        """A PNG file, in which any clutter is half transparent."""
        buffer = io.BytesIO()
        Image.fromarray(self._layers()).save(buffer, "PNG", compress_level=1)
        return buffer.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        try:
            image = Image.open(io.BytesIO(data), formats=["PNG"])
            layers = np.asarray(image)
        except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
            raise BadInput("A stored picture is truncated or damaged.") from error
        if image.mode in ("L", "RGB"):
            return cls(layers)
        if image.mode not in ("LA", "RGBA"):
            raise BadInput(f"A stored picture has the unknown mode {image.mode}.")
        pixels = layers[..., 0] if image.mode == "LA" else layers[..., :3]
        return cls(np.ascontiguousarray(pixels), clutter=layers[..., -1] < 255)

    def _layers(self) -> NDArray[np.uint8]:
        if self.clutter is None:
            return self.pixels
        return np.dstack([self.pixels, np.where(self.clutter, 128, 255).astype(np.uint8)])
