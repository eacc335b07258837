"""The trained networks of page analysis. OpenCV runs the convolutional ones."""

import threading
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import cv2
import numpy as np

from paraph.neural import Network
from paraph.scans.ink_paper import Plane

SHIPPED = Path(__file__).with_name("weights")
CHOOSER = SHIPPED / "chooser.safetensors"
#: Marks wider than this many pixels are paper to the convolutional networks.
REACH = 25

_LEVELS = np.sqrt(np.arange(256, dtype=np.float32) / 255)  # lifts pencil toward ink


class Convolutions:
    """A network in an ONNX file.

    Its input has each square of `block` pixels stacked into channels, which OpenCV runs several
    times as fast as a wide first kernel. The sides must be multiples of `unit`.
    """

    def __init__(self, path: Path, block: int, unit: int) -> None:
        self.path, self.block, self.unit = path, block, unit
        self._own = threading.local()  # an OpenCV network holds its own working memory

    def __call__(self, planes: Plane) -> Plane:
        """From (channels, height, width) bytes to (outputs, rows, columns), padding included."""
        if not hasattr(self._own, "network"):
            self._own.network = cv2.dnn.readNetFromONNX(np.fromfile(self.path, np.uint8))
        self._own.network.setInput(self.input(planes, planes.shape[1:])[None])
        outputs: Plane = self._own.network.forward()[0]
        return outputs

    def moved_to(self, folder: Path) -> "Convolutions":
        """The network of the same name and shape in another folder."""
        return Convolutions(folder / self.path.name, self.block, self.unit)

    def input(self, planes: Plane, shape: Sequence[int]) -> Plane:
        """Planes of darkness as the network takes them, padded with paper to at least `shape`."""
        block, half = self.block, self.block // 2
        rows, columns = (-(-side // self.unit) * self.unit // block + 1 for side in shape)
        padded = np.zeros((len(planes), rows * block, columns * block), np.uint8)
        padded[:, half : half + planes.shape[1], half : half + planes.shape[2]] = planes
        stacked = padded.reshape(-1, rows, block, columns, block).transpose(0, 2, 4, 1, 3)
        return cv2.LUT(stacked.reshape(-1, columns), _LEVELS).reshape(-1, rows, columns)


spotter = Convolutions(SHIPPED / "spotter.onnx", block=4, unit=64)
reader = Convolutions(SHIPPED / "reader.onnx", block=2, unit=8)
cleaner = Convolutions(SHIPPED / "cleaner.onnx", block=2, unit=16)


@cache
def chooser() -> Network:
    return Network.load(CHOOSER)
