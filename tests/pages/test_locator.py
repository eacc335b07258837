from pathlib import Path

import matplotlib
import numpy as np
import pytest

from paraph.pages import networks
from paraph.pages.cleaning import KEEP
from paraph.pages.sights import PAGE_SIDE
from paraph.pages.spotting import SIDES, STRIDE, is_printed, spot
from paraph.synthetic import Signer
from paraph.training.locator import examples
from paraph.training.locator.chooser import fit_chooser, fresh_pages, marks_on
from paraph.training.locator.dice import Dice
from paraph.training.locator.lettering import find_fonts
from paraph.training.locator.stock import Stock, signature_cover
from paraph.training.locator.targets import answers_for

FONTS = Path(matplotlib.get_data_path(), "fonts")


@pytest.fixture(scope="module")
def stock():
    covers = [signature_cover(Signer(seed).scan(0)) for seed in range(3)]
    return Stock(covers, covers, find_fonts(FONTS))


@pytest.mark.parametrize("network", [networks.spotter, networks.cleaner])
def test_stacking_keeps_every_pixel_in_its_place(network):
    planes = np.random.default_rng(0).integers(0, 256, (2, 37, 50), np.uint8)
    stacked, block = network.input(planes, planes.shape[1:]), network.block
    for (channel, y, x), value in np.ndenumerate(planes):
        (row, down), (column, across) = (divmod(at + block // 2, block) for at in (y, x))
        found = stacked[(channel * block + down) * block + across, row, column]
        assert abs(255 * found**2 - value) < 1e-3
    assert np.count_nonzero(stacked) == np.count_nonzero(planes)


def test_perfect_answers_are_read_back_as_the_boxes_that_they_came_from():
    signatures, writing = [(40, 60, 200, 90), (270, 70, 30, 34)], [(30, 170, 420, 18)]
    page = examples.Page(
        np.zeros((256, 512), np.uint8), signatures, writing, [(64, 208, 80, 16)], []
    )
    answers = answers_for(page, 0, 0, 256, 512)[0]
    odds = answers[: SIDES.start].clip(1e-3, 1 - 1e-3)
    outputs = np.vstack([np.log(odds / (1 - odds)), np.log(answers[SIDES] / STRIDE + 1e-6) - 1])
    spots = spot(page.dark, lambda _: outputs)
    order = np.argsort(spots.boxes[:, 1])
    truth = [(x, y, x + width, y + height) for x, y, width, height in signatures + writing]
    assert spots.boxes[order] == pytest.approx(np.array(truth), abs=1.5)
    assert (spots.likeness[order] > 0).tolist() == [True, True, False]
    assert spots.cues.tolist() == [[64, 208, 144, 224]]


def test_a_page_of_the_most_marks_that_fit_is_not_print():
    dark = np.zeros((PAGE_SIDE, PAGE_SIDE), np.uint8)
    dark[::2, ::2] = 255
    assert not is_printed(dark)


@pytest.mark.parametrize("make", [examples.page_example, examples.close_up_example])
def test_generated_pages_are_seeded_and_inked_where_they_are_marked(make, stock):
    for seed in range(8):
        page = make(Dice(seed), stock)
        assert np.array_equal(page.dark, make(Dice(seed), stock).dark)
        for x, y, width, height in np.array([*page.signatures, *page.cues], int):
            assert page.dark[y : y + height, x : x + width].mean() > 0.2


def test_a_chooser_learns_from_the_spotters_marks(stock):
    rows, answers = marks_on(fresh_pages(stock, 16), networks.spotter, networks.reader)
    chances = fit_chooser(rows, answers).predict(rows)[:, 0]
    assert chances[answers > 0].mean() > chances[answers == 0].mean() + 0.4


def test_opencv_runs_the_cleaner_that_pytorch_taught(stock, tmp_path):
    torch = pytest.importorskip("torch")
    pytest.importorskip("onnx")
    from paraph.training.locator.cleaner import fit_cleaner

    taught, exported = fit_cleaner(stock, 40, print), networks.cleaner.moved_to(tmp_path)
    taught.export(exported.path)
    scene = next(
        each for seed in range(9) if (each := examples.scene_example(Dice(seed), stock)).is_signed
    )
    outputs = exported(scene.planes)
    stacked = torch.from_numpy(exported.input(scene.planes, scene.planes.shape[1:]))
    assert outputs == pytest.approx(taught(stacked[None])[0].detach().numpy(), abs=2e-3)
    is_own = scene.answer[0] > 0
    kept = outputs[KEEP, : is_own.shape[0], : is_own.shape[1]]
    assert kept[is_own].mean() > kept[~is_own].mean()


def test_the_whole_build_writes_networks_that_run(tmp_path):
    pytest.importorskip("torch")
    pytest.importorskip("onnx")
    from paraph.training.locator.building import build

    (tmp_path / "corpora/own").mkdir(parents=True)
    (tmp_path / "corpora/own/a.png").write_bytes(Signer(0).scan(0).to_bytes())
    for name in ("DejaVuSans.ttf", "humor.ttf"):
        (tmp_path / name).write_bytes((FONTS / "ttf/DejaVuSans.ttf").read_bytes())
    build(tmp_path / "corpora", tmp_path, tmp_path / "built", 0, print)
    assert {path.name for path in (tmp_path / "built").iterdir()} == {
        path.name for path in networks.SHIPPED.iterdir()
    }
    blank = np.zeros((1, 64, 128), np.uint8)
    assert networks.spotter.moved_to(tmp_path / "built")(blank).shape == (SIDES.stop, 8, 16)
