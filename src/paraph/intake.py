"""From any source to the signatures that it holds."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PIL import Image

from paraph.errors import BadInput, ParaphError
from paraph.reading import Source
from paraph.reading.pictures import PictureFile, array_pixels, image_pixels, picture_format
from paraph.reading.sources import name_of, read_bytes
from paraph.signatures import Scan, Signature


@dataclass(frozen=True)
class Intake:
    """The signatures of one input, in reading order. There is at least one."""

    signatures: tuple[Signature, ...]
    #: SHA-256 of the input, in hexadecimal.
    digest: str
    #: What to call the input in a message; empty if it has no name.
    name: str


def gather(
    source: Source | Intake,
    *,
    page: int | None = None,
    box: Sequence[int] | None = None,
    name: str | None = None,
) -> Intake:
    """Read a source and find its signatures, or raise `NoSignature`."""
    if isinstance(source, Intake):
        return source
    name = name_of(source) if name is None else name
    try:
        if isinstance(source, Signature):
            return Intake((source,), source.digest, name)
        if isinstance(source, Image.Image | np.ndarray):
            scan = Scan(
                image_pixels(source) if isinstance(source, Image.Image) else array_pixels(source)
            )
            return Intake((scan,), scan.digest, name)
        data = read_bytes(source)
        return Intake(_read(data), hashlib.sha256(data).hexdigest(), name)
    except ParaphError as error:
        if not name:
            raise
        raise type(error)(f"{name}: {error}") from error


def _read(data: bytes) -> tuple[Signature, ...]:
    if file_format := picture_format(data):
        return (Scan(PictureFile(data, file_format)[0]),)
    from paraph.reading.pen import read_pen

    if (trace := read_pen(data)) is not None:
        return (trace,)
    from paraph.reading.features import read_measurements

    if rows := read_measurements(data):
        return tuple(rows)
    raise BadInput("The file is not a picture, a PDF, a pen recording or a table of measurements.")
