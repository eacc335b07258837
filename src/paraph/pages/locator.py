"""The trained networks of page analysis, and the file that holds them."""

import json
from collections.abc import Mapping
from functools import cache
from pathlib import Path

import numpy as np
from safetensors import safe_open
from safetensors.numpy import save

from paraph.errors import ModelError
from paraph.files import replacing
from paraph.pages.unet import Plan
from paraph.scans.ink_paper import Plane

#: Marks each part of a grey page as neither (0), a signature (1) or other handwriting (2).
SPOTTER = Plan("spotter", channels=1, block=4, widths=(16, 32, 48, 64), last_level=1, outputs=3)
#: Tells, pixel by pixel in colour, a signature's strokes from whatever else is there.
CLEANER = Plan("cleaner", channels=3, block=2, widths=(16, 24, 40, 48), last_level=0, outputs=1)
#: Names the arrays of the `paraph.neural` network that picks signatures from a page's handwriting.
CHOOSER = "chooser."
#: Marks wider than this many pixels are paper to both networks.
REACH = 25

SHIPPED = Path(__file__).with_name("locator.safetensors")
_VERSION = 1

Weights = Mapping[str, Plane]


@cache
def load_weights(path: Path = SHIPPED) -> Weights:
    with safe_open(path, "numpy") as file:
        version = json.loads(file.metadata()["paraph-locator"])["version"]
        if version != _VERSION:
            raise ModelError(f"{path} is a locator of version {version}, not {_VERSION}.")
        names = file.keys()
        return {name: file.get_tensor(name) for name in names}


def save_weights(weights: Weights, path: Path) -> None:
    arrays = {name: np.ascontiguousarray(array) for name, array in weights.items()}
    with replacing(path) as file:
        file.write(save(arrays, {"paraph-locator": json.dumps({"version": _VERSION})}))
