"""Teaching the spotter, on windows cut from a stream of generated pages."""

from collections import deque
from collections.abc import Iterator
from itertools import count

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy

from paraph.pages.networks import spotter
from paraph.pages.spotting import CUE, LOOK, SIDES, STRIDE, WRITTEN
from paraph.scans.ink_paper import Plane
from paraph.training.locator.dice import Dice
from paraph.training.locator.examples import Page, close_up_example, page_example
from paraph.training.locator.fitting import Report, batch, fit
from paraph.training.locator.stock import Stock
from paraph.training.locator.targets import answers_for
from paraph.training.locator.unet import Unet

_KEPT = 2500
#: How many windows make a batch, and their height and width.
_SHAPES = [(6, 256, 448)] * 2 + [(2, 448, 704)]


def fit_spotter(stock: Stock, steps: int, report: Report) -> Unet:
    torch.manual_seed(3)
    network = Unet(spotter.block**2, (32, 32, 64, 80, 96), (80, 64, 32), outputs=SIDES.stop)
    return fit(network, _losses(network, stock, min(_KEPT, steps // 20 + 4)), steps, report)


def _losses(network: Unet, stock: Stock, first: int) -> Iterator[Tensor]:
    dice = Dice(3)
    pages = deque((page_example(dice, stock) for _ in range(first)), _KEPT)
    for step in count():
        if step % 2 == 0:
            pages.append((close_up_example if dice.chance(0.2) else page_example)(dice, stock))
        windows, height, width = dice.choice(_SHAPES)
        cuts = [_cut(dice, dice.choice(pages), height, width) for _ in range(windows)]
        inputs, answers, weights = (batch(list(each)) for each in zip(*cuts, strict=True))
        yield _loss(network(inputs), answers, weights)


def _loss(outputs: Tensor, answers: Tensor, weights: Tensor) -> Tensor:
    odds = cross_entropy(outputs[:, : SIDES.start], answers[:, : SIDES.start], reduction="none")
    # As `paraph.pages.spotting` reads them.
    gaps = (STRIDE * outputs[:, SIDES].add(1).clamp(max=5).exp() - answers[:, SIDES]).abs()
    parts = (weights * torch.cat([odds, gaps], dim=1)).mean(dim=(0, 2, 3))
    losses = [parts[WRITTEN], 2 * parts[LOOK], parts[CUE] / 2, 2 * parts[SIDES].sum()]
    return 30 * torch.stack(losses)


def _cut(dice: Dice, page: Page, height: int, width: int) -> tuple[Plane, Plane, Plane]:
    """A window, most often around a signature, with its answers and their weights."""
    whole = [(0, 0, *page.dark.shape[::-1])]
    areas = dice.choices([*page[1:5], whole], [10, 5, 1, 5, 1])[0]
    x, y, across, down = dice.choice(areas or whole)
    top, left = (
        max(int(min(middle - size * dice.uniform(0.25, 0.75), side - 0.9 * size)), 0)
        for middle, size, side in (
            (y + dice.random() * down, height, len(page.dark)),
            (x + dice.random() * across, width, page.dark.shape[1]),
        )
    )
    dark = page.dark[None, top : top + height, left : left + width]
    seen = spotter.input(dark, (height, width)) * dice.scale(0.8, 1.15)
    return seen, *answers_for(page, top, left, height, width)
