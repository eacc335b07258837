"""The bytes and the name of whatever a caller hands over."""

import base64
import binascii
import os
from pathlib import Path
from typing import IO, Any, TypeAlias
from urllib.parse import unquote_to_bytes

from numpy.typing import NDArray
from PIL import Image

from paraph.errors import BadInput
from paraph.reading.limits import MAX_BYTES, check_bytes
from paraph.signatures import Signature

#: A path, a `data:` URL, a file's bytes, an open binary file, a picture, or a signature.
Source: TypeAlias = (
    str | os.PathLike[str] | bytes | IO[bytes] | Image.Image | NDArray[Any] | Signature
)

_CHUNK = 2**20


def name_of(source: object) -> str:
    """What to call the source in a message; empty if it has no name."""
    if isinstance(source, str | os.PathLike):
        return "" if _is_data_url(source) else os.fsdecode(source)
    name = getattr(source, "name", "")
    return name if isinstance(name, str) else ""


def read_bytes(source: object) -> bytes:
    """The content of a path, a file, bytes or a `data:` URL. Bytes are never taken for a path."""
    try:
        if isinstance(source, str) and _is_data_url(source):
            data = source.encode()
        elif isinstance(source, str | os.PathLike):
            with Path(source).open("rb") as file:
                check_bytes(os.fstat(file.fileno()).st_size)
                data = _read_file(file)
        elif isinstance(source, bytes | bytearray | memoryview):
            check_bytes(len(source))
            data = bytes(source)
        elif hasattr(source, "read"):
            data = _read_file(source)
        else:
            raise BadInput(
                f"Cannot read a signature from {type(source).__name__}: "
                "give a path, bytes, a binary file or an image."
            )
    except (OSError, ValueError) as error:
        raise BadInput(f"Cannot read the file: {getattr(error, 'strerror', error)}.") from error
    check_bytes(len(data))
    if data[:5].lower() == b"data:":
        data = _unwrap(data)
    if not data:
        raise BadInput("The file is empty.")
    return data


def _is_data_url(source: object) -> bool:
    return isinstance(source, str) and source[:5].lower() == "data:"


def _read_file(file: Any) -> bytes:
    chunks: list[bytes] = []
    size = 0
    while size <= MAX_BYTES and (chunk := file.read(_CHUNK)):
        if isinstance(chunk, str):
            raise BadInput("The file is open as text: open it with mode 'rb'.")
        chunks.append(chunk)
        size += len(chunk)
    check_bytes(size)
    return b"".join(chunks)


def _unwrap(url: bytes) -> bytes:
    head, _, body = url.partition(b",")
    if head.lower().endswith(b";base30"):  # jSignature's own text, which its reader takes whole
        return url
    body = unquote_to_bytes(body)
    try:
        return base64.b64decode(body) if head.lower().endswith(b";base64") else body
    except binascii.Error as error:
        raise BadInput("The data: URL is truncated, or is not valid base64.") from error
