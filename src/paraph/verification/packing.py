"""The stored form of models and templates: JSON values and arrays in one safetensors file."""

import json
from typing import Any

import numpy as np
import safetensors.numpy
from numpy.typing import NDArray
from safetensors import SafetensorError

from paraph.errors import ModelError

_INDEX = "index"
_ARRAY = "@array"


def pack(what: str, version: int, tree: dict[str, Any]) -> bytes:
    """Store a tree whose leaves are JSON values or arrays. The same tree gives the same bytes."""
    arrays: dict[str, NDArray[Any]] = {}

    def set_aside(array: NDArray[Any]) -> dict[str, str]:
        name = str(len(arrays))
        arrays[name] = np.array(array, order="C")
        return {_ARRAY: name}

    document = {"format": f"paraph {what}", "version": version, "content": tree}
    index = json.dumps(document, default=set_aside, separators=(",", ":"))
    return safetensors.numpy.save({**arrays, _INDEX: np.frombuffer(index.encode(), np.uint8)})


def unpack(what: str, version: int, data: bytes) -> dict[str, Any]:
    """Read what `pack` stored, refusing anything else and any later version."""
    try:
        arrays = safetensors.numpy.load(data)
        document = json.loads(
            arrays[_INDEX].tobytes(),
            object_hook=lambda node: arrays[node[_ARRAY]] if _ARRAY in node else node,
        )
        found, newer = document["format"], document["version"] > version
        content: dict[str, Any] = document["content"]
    except (SafetensorError, KeyError, TypeError, ValueError) as error:
        raise ModelError(f"This is not a Paraph {what}, or it is damaged.") from error
    if found != f"paraph {what}":
        raise ModelError(f"This is not a Paraph {what}.")
    if newer:
        raise ModelError(
            f"This {what} has format version {document['version']}, and this Paraph reads up to "
            f"version {version}. Upgrade Paraph."
        )
    return content
