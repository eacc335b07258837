"""The shape of the convolutional networks: a U of levels, each half as fine as the last."""

import warnings
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional


def _layer(inputs: int, outputs: int, size: int = 3, stride: int = 1) -> nn.Module:
    convolution = nn.Conv2d(inputs, outputs, size, stride, (size - 1) // 2, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class _Residual(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.layer = _layer(width, width)

    def forward(self, x: Tensor) -> Tensor:
        result: Tensor = x + self.layer(x)
        return result


class Unet(nn.Module):
    """`down` gives the channels of each level, and `up` those on the way back, coarsest first.

    The output is `zoom` times finer than the last level. With `pooled`, the whole picture has a
    say in which channels pass on the way up, so that one pen's colour can be followed throughout.
    """

    def __init__(
        self,
        inputs: int,
        down: tuple[int, ...],
        up: tuple[int, ...],
        outputs: int,
        zoom: int = 1,
        pooled: bool = False,
    ) -> None:
        super().__init__()
        self.inputs, self.zoom = inputs, zoom
        self.down = nn.ModuleList([_layer(inputs, down[0], 2)])
        for level in range(1, len(down)):
            across = [_Residual(down[level]) for _ in range(3 if level == len(down) - 1 else 1)]
            self.down.append(nn.Sequential(_layer(down[level - 1], down[level], 3, 2), *across))
        steps = list(zip((down[-1], *up), down[-2::-1], up, strict=False))
        self.narrow = nn.ModuleList(nn.Conv2d(coarse, fine, 1) for coarse, fine, _ in steps)
        self.up = nn.ModuleList(_layer(fine, width) for _, fine, width in steps)
        self.whole = nn.ModuleList(nn.Conv2d(down[-1], fine, 1) for _, fine, _ in steps if pooled)
        self.out = nn.Conv2d(up[-1], outputs * zoom**2, 1)

    def forward(self, x: Tensor) -> Tensor:
        levels = []
        for down in self.down:
            levels.append(x := down(x))
        whole = functional.adaptive_avg_pool2d(x, 1)
        for step, (narrow, up) in enumerate(zip(self.narrow, self.up, strict=True)):
            x = functional.interpolate(narrow(x), scale_factor=2) + levels[-2 - step]
            x = up(x * self.whole[step](whole).sigmoid() if self.whole else x)
        with torch.autocast("cpu", enabled=False):
            x = self.out(x.float())
        return functional.pixel_shuffle(x, self.zoom) if self.zoom > 1 else x

    def export(self, path: Path) -> None:
        """Write the ONNX file that `paraph.pages.networks` runs."""
        # OpenCV runs any size on a model of a fixed one, but version 4 cannot load a free one.
        example = torch.zeros(1, self.inputs, 33, 49)
        # The newer exporter writes the paths of source files into the model.
        with warnings.catch_warnings(action="ignore"):
            torch.onnx.export(self.eval(), (example,), path, dynamo=False, opset_version=13)
