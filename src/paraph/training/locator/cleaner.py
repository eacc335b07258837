"""Teaching the cleaner, on a stream of generated close-ups."""

from collections import defaultdict, deque
from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy

from paraph.pages.cleaning import KEEP, SIGNED
from paraph.pages.networks import cleaner
from paraph.scans.ink_paper import Plane
from paraph.training.locator.dice import Dice
from paraph.training.locator.examples import Scene, scene_example
from paraph.training.locator.fitting import Report, batch, fit
from paraph.training.locator.stock import Stock
from paraph.training.locator.unet import Unet

_BATCH, _FRESH, _KEPT = 6, 2, 6000


def fit_cleaner(stock: Stock, steps: int, report: Report) -> Unet:
    torch.manual_seed(4)
    network = Unet(
        4 * cleaner.block**2, (16, 32, 64, 80), (32, 32, 16), outputs=2, zoom=2, pooled=True
    )
    return fit(network, _losses(network, stock, min(_KEPT, steps // 15 + _BATCH)), steps, report)


def _losses(network: Unet, stock: Stock, fresh: int) -> Iterator[Tensor]:
    dice = Dice(4)
    # A batch is drawn from one shelf of scenes of about the same shape.
    shelves: dict[int, deque[Scene]] = defaultdict(deque)
    order: deque[int] = deque()
    while True:
        for _ in range(fresh):
            scene = scene_example(dice, stock)
            order.append(round(4 * np.log(scene.planes.shape[2] / scene.planes.shape[1])))
            shelves[order[-1]].append(scene)
            if len(order) > _KEPT:
                shelves[order.popleft()].popleft()
        scenes, fresh = dice.choices(shelves[dice.choice(order)], k=_BATCH), _FRESH
        shape = np.max([each.planes.shape[1:] for each in scenes], axis=0)
        pairs = [_padded(dice, each, *(shape + -shape % cleaner.unit)) for each in scenes]
        inputs, answers = (batch(list(each)) for each in zip(*pairs, strict=True))
        signed = torch.tensor([float(each.is_signed) for each in scenes])
        yield _loss(network(inputs), answers, signed)


def _padded(dice: Dice, scene: Scene, height: int, width: int) -> tuple[Plane, Plane]:
    planes, answer = scene.planes, np.zeros((3, height, width), np.float32)
    if dice.chance(0.3):
        planes = planes[[*dice.sample(range(3), 3), 3]]
    answer[:, : planes.shape[1], : planes.shape[2]] = np.vstack([scene.answer, planes[3:]])
    return cleaner.input(planes, (height, width)), answer / 255


def _loss(outputs: Tensor, answers: Tensor, signed: Tensor) -> Tensor:
    # Where there is no signature, the verdict matters more than what is kept.
    weights, hints = answers[:, 1] * (0.2 + 0.8 * signed)[:, None, None], answers[:, 2]
    verdicts = (outputs[:, SIGNED] * hints).sum(dim=(1, 2)) / hints.sum(dim=(1, 2))
    kept = cross_entropy(outputs[:, KEEP], answers[:, 0], weights)
    return torch.stack([40 * kept, 0.3 * cross_entropy(verdicts, signed)])
