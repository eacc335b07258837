"""Training a `paraph.pages.unet` plan in PyTorch, and handing its weights back as plain arrays."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from paraph.pages.unet import Plan, flow, folded
from paraph.scans.ink_paper import Plane
from paraph.training.locator.examples import Example
from paraph.training.locator.stock import Dice

_BATCH = 8


class Unet(nn.Module):
    def __init__(self, plan: Plan) -> None:
        super().__init__()
        self.plan, self.layers = plan, nn.ModuleDict()
        self(torch.zeros(2, plan.channels * plan.block**2, 16, 16))  # makes the layers

    def forward(self, x: Tensor) -> Tensor:
        def merge(coarse: Tensor, fine: Tensor) -> Tensor:
            return functional.interpolate(coarse, scale_factor=2) + fine

        return functional.pixel_shuffle(flow(self.plan, x, self._layer, merge), 2)

    def arrays(self) -> dict[str, Plane]:
        """The weights as `unet.run` takes them, with batch normalisation folded in."""
        self.eval()
        arrays = {}
        for name, layer in self.layers.items():
            steps: list[Any] = list(layer.children())
            first, *rest = steps
            plain = nn.utils.fuse_conv_bn_eval(first, rest[0]) if rest else first
            matrix = plain.weight.permute(2, 3, 1, 0).flatten(0, 2)
            arrays[f"{self.plan.name}.{name}.weight"] = matrix.detach().numpy().copy()
            arrays[f"{self.plan.name}.{name}.bias"] = plain.bias.detach().numpy().copy()
        return arrays

    def _layer(self, name: str, x: Tensor, channels: int, kernel: int, stride: int) -> Tensor:
        if name not in self.layers:
            first = nn.Conv2d(x.shape[1], channels, kernel, stride, kernel // 2, bias=kernel == 1)
            rest = [nn.BatchNorm2d(channels), nn.ReLU(inplace=True)] if kernel == 3 else []
            self.layers[name] = nn.Sequential(first, *rest)
        result: Tensor = self.layers[name](x)
        return result


def fit(
    plan: Plan,
    examples: Sequence[Example],
    window: tuple[int, int],
    steps: int,
    seed: int,
    report: Callable[[str], None],
) -> dict[str, Plane]:
    """Train on windows (height, width) cut from the examples, mostly around their handwriting."""
    torch.manual_seed(seed)
    dice, network = Dice(seed), Unet(plan)
    network.to(memory_format=torch.channels_last)
    optimizer = torch.optim.AdamW(network.parameters(), weight_decay=0.02, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimizer, 8e-3, total_steps=steps, pct_start=0.1
    )
    losses = []
    for step in range(1, steps + 1):
        cuts = [_cut(dice, plan, dice.choice(examples), window) for _ in range(_BATCH)]
        x = torch.from_numpy(np.stack([folded(plan, dark) for dark, _ in cuts])).permute(0, 3, 1, 2)
        dark, answer = (torch.from_numpy(np.stack(each)) for each in zip(*cuts, strict=True))
        loss = _loss(network(x), answer, dark)
        optimizer.zero_grad()
        torch.autograd.backward(loss)
        nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimizer.step()
        schedule.step()
        losses.append(loss.item())
        if step % 250 == 0:
            report(f"{plan.name}: step {step} of {steps}, loss {np.mean(losses[-250:]):.4f}")
    return network.arrays()


def _loss(logits: Tensor, answer: Tensor, dark: Tensor) -> Tensor:
    if logits.shape[1] > 1:
        return functional.cross_entropy(logits, answer.long(), torch.tensor([1.0, 2.0, 1.5]))
    # Bare paper may be kept or dropped alike; losing a stroke costs more than keeping clutter.
    answer = answer.float()
    weight = (dark[..., 1].float() / 100).clamp(max=1).mul(1 + 0.5 * answer) + 0.005
    return 10 * functional.binary_cross_entropy_with_logits(logits[:, 0], answer, weight)


def _cut(dice: Dice, plan: Plan, example: Example, window: tuple[int, int]) -> tuple[Plane, Plane]:
    whole = [(0, 0, *example.dark.shape[1::-1])]
    areas = dice.choices(
        [example.signatures, example.writing or example.signatures, whole], [5, 2, 2]
    )
    x, y, width, height = dice.choice(areas[0] or whole)
    centre = (y + dice.random() * height, x + dice.random() * width)
    cells = []
    for middle, size, side in zip(centre, window, example.dark.shape, strict=False):
        start = min(middle - size * dice.uniform(0.3, 0.7), side - 0.9 * size)
        first = max(int(start), 0) // plan.stride
        cells.append((first, first + size // plan.stride))
    (top, bottom), (left, right) = cells
    cuts = []
    for plane, unit in ((example.dark, plan.stride), (example.answer, 1)):
        cut = np.zeros(((bottom - top) * unit, (right - left) * unit, *plane.shape[2:]), np.uint8)
        part = plane[top * unit : bottom * unit, left * unit : right * unit]
        cut[: part.shape[0], : part.shape[1]] = part
        cuts.append(cut)
    return cuts[0], cuts[1]
