"""The steps that build the locator. Each has a seed of its own."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import numpy as np

from paraph.errors import BadInput
from paraph.neural import Network
from paraph.pages.locator import CHOOSER, CLEANER, SPOTTER, Weights
from paraph.pages.spotting import View, layout_cues, spot
from paraph.scans.ink_paper import Plane
from paraph.training.locator import examples
from paraph.training.locator.examples import Example
from paraph.training.locator.fitting import fit
from paraph.training.locator.stock import Dice, Stock, find_fonts

Report = Callable[[str], None]


def build(signatures: Path, fonts: Path, report: Report) -> Weights:
    stock = load_stock(signatures, fonts)
    spotter = fit_spotter(stock, report)
    chooser = fit_chooser(*spot_pages(make_pages(stock, 2000, seed=5), spotter))
    return {**spotter, **chooser, **fit_cleaner(stock, report)}


def load_stock(signatures: Path, fonts: Path) -> Stock:
    found = find_fonts(fonts)
    if not found.printed or not found.hand:
        raise BadInput(f"{fonts} lacks the fonts listed in docs/pictures.md.")
    return examples.gather_stock(Dice(1), signatures, found, each=500)


def make_pages(stock: Stock, count: int, seed: int) -> Iterator[Example]:
    dice = Dice(seed)
    return (examples.page_example(dice, stock) for _ in range(count))


def fit_spotter(stock: Stock, report: Report) -> Weights:
    dice, pages = Dice(3), list(make_pages(stock, 2200, seed=2))
    close_ups = [examples.close_up_example(dice, stock) for _ in range(400)]
    return fit(SPOTTER, pages + close_ups, (224, 352), steps=6000, seed=3, report=report)


def fit_cleaner(stock: Stock, report: Report) -> Weights:
    dice = Dice(4)
    scenes = [examples.cleaner_example(dice, stock) for _ in range(3500)]
    return fit(CLEANER, scenes, (112, 176), steps=5500, seed=4, report=report)


def spot_pages(pages: Iterable[Example], spotter: Weights) -> tuple[Plane, Plane]:
    """The layout cues of all that the spotter marks, and whether each mark is on a signature."""
    cues, answers = [], []
    for page in pages:
        view = View(page.dark, 1)
        if len((spots := spot(view, spotter)).boxes):
            cues.append(layout_cues(view, spots))
            answers += [_is_signature(box, page) for box in spots.boxes]
    return np.vstack(cues), np.array(answers, np.float32)


def fit_chooser(cues: Plane, answers: Plane) -> Weights:
    network = Network([cues.shape[1], 24, 1], "tanh", "logistic", seed=5, input_range=(-2, 2))
    network.train(
        cues, answers[:, None], epochs=120, rate=0.004, batch_size=64, optimizer="adam",
        loss="cross-entropy", weight_decay=1e-4,
    )  # fmt: skip
    return network.to_arrays(CHOOSER)


def _is_signature(box: Plane, page: Example) -> bool:
    for x, y, width, height in page.signatures:
        shared = np.minimum(box[2:], (x + width, y + height)) - np.maximum(box[:2], (x, y))
        if shared.clip(0).prod() > 0.3 * max(width * height, (box[2:] - box[:2]).prod()):
            return True
    return False
