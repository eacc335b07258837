"""Teaching the reader, on pages of nothing but labels."""

from collections import deque
from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy

from paraph.pages.labels import ASKS, HEIGHT, NAMES, phrases, strip
from paraph.pages.networks import reader
from paraph.scans.ink_paper import Plane
from paraph.training.locator.dice import Dice
from paraph.training.locator.examples import Page, labels_example
from paraph.training.locator.fitting import Report, batch, fit
from paraph.training.locator.stock import Stock
from paraph.training.locator.unet import Unet

_BATCH, _KEPT = 24, 20_000
_WIDTH, _STRIDE = 144, 4


def fit_reader(stock: Stock, steps: int, report: Report) -> Unet:
    torch.manual_seed(6)
    network = Unet(reader.block**2, down=(16, 32, 48), up=(32,), outputs=2)
    return fit(network, _losses(network, stock), steps, report)


def _losses(network: Unet, stock: Stock) -> Iterator[Tensor]:
    dice = Dice(6)
    strips: deque[tuple[Plane, Plane]] = deque(maxlen=_KEPT)
    while True:
        while len(strips) < _BATCH or dice.chance(0.4):
            strips.extend(_strips(labels_example(dice, stock)))
        cuts = [_cut(dice, *dice.choice(strips)) for _ in range(_BATCH)]
        along = network(batch([seen for seen, _ in cuts])).mean(dim=2)
        answers = torch.from_numpy(np.stack([answer for _, answer in cuts]))
        yield 3 * cross_entropy(along, answers, reduction="none").mean(dim=(0, 2))


def _strips(page: Page) -> Iterator[tuple[Plane, Plane]]:
    """Each phrase, and for each of its columns whether it is in a word that asks or that names."""
    for box in phrases(page.dark):
        seen, scale = strip(page.dark, box)
        xs = box[0] + (np.arange(seen.shape[1] + _WIDTH) - 4) / scale
        answers = np.zeros((2, len(xs)), np.bool_)
        for kind, areas in ((ASKS, page.cues), (NAMES, page.captions)):
            for x, y, width, height in areas:
                shown = min(x + width, box[2]) - max(x, box[0])
                if box[1] < y + height / 2 < box[3] and shown > 0.6 * width:
                    answers[kind] |= (xs > x) & (xs < min(x + width, box[2]))
        yield seen, answers


def _cut(dice: Dice, seen: Plane, answers: Plane) -> tuple[Plane, Plane]:
    start = dice.randint(0, max(seen.shape[1] - _WIDTH, 0))
    planes = reader.input(seen[None, :, start : start + _WIDTH], (HEIGHT, _WIDTH))
    return planes, answers[:, start + _STRIDE // 2 : start + _WIDTH : _STRIDE].astype(np.float32)
