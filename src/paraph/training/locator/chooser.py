"""Teaching the chooser, on what a trained spotter marks on fresh pages."""

from collections.abc import Iterable, Iterator

import numpy as np

from paraph.neural import Network
from paraph.pages.choosing import layout
from paraph.pages.labels import labels_of
from paraph.pages.networks import Convolutions
from paraph.pages.spotting import spot
from paraph.scans.ink_paper import Plane
from paraph.training.locator.dice import Dice
from paraph.training.locator.examples import Page, close_up_example, page_example
from paraph.training.locator.stock import Stock


def fresh_pages(stock: Stock, count: int) -> Iterator[Page]:
    dice = Dice(5)
    for _ in range(count):
        yield (close_up_example if dice.chance(0.25) else page_example)(dice, stock)


def marks_on(
    pages: Iterable[Page], spotter: Convolutions, reader: Convolutions
) -> tuple[Plane, Plane]:
    """The layout of all that the spotter marks, and whether each mark is on a signature."""
    rows, answers = [], []
    for page in pages:
        if len((spots := spot(page.dark, spotter)).boxes):
            rows.append(layout(page.dark, spots, labels_of(page.dark, spots, reader)))
            answers += [is_signature(box, page) for box in spots.boxes]
    return np.vstack(rows), np.array(answers, np.float32)


def fit_chooser(rows: Plane, answers: Plane) -> Network:
    network = Network([rows.shape[1], 32, 1], "tanh", "logistic", seed=5, start="glorot")
    for rate in (5e-3, 1e-3, 2e-4):
        network.train(
            rows, answers[:, None], epochs=40, rate=rate, batch_size=128, optimizer="adam",
            loss="cross-entropy", weight_decay=1e-4,
        )  # fmt: skip
    return network


def is_signature(box: Plane, page: Page) -> bool:
    for x, y, width, height in page.signatures:
        shared = np.minimum(box[2:], (x + width, y + height)) - np.maximum(box[:2], (x, y))
        if shared.clip(0).prod() > 0.3 * max(width * height, (box[2:] - box[:2]).prod()):
            return True
    return False
