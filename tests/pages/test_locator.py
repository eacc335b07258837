from pathlib import Path

import matplotlib
import numpy as np
import pytest
from safetensors.numpy import save_file

from paraph.errors import ModelError
from paraph.pages import unet
from paraph.pages.locator import CLEANER, SPOTTER, load_weights, save_weights
from paraph.synthetic import Signer
from paraph.training.locator import examples
from paraph.training.locator.stock import Dice, Stock, find_fonts, signature_cover


@pytest.fixture(scope="module")
def stock():
    covers = [signature_cover(Signer(seed).scan(0)) for seed in range(3)]
    return Stock(covers, covers, find_fonts(Path(matplotlib.get_data_path(), "fonts")))


@pytest.mark.parametrize("stride", [1, 2])
def test_convolution_matches_its_definition(stride):
    rng = np.random.default_rng(0)
    x, kernel, bias = (rng.normal(size=s).astype(np.float32) for s in ((6, 8, 3), (3, 3, 3, 5), 5))
    padded = np.pad(x, ((1, 1), (1, 1), (0, 0)))
    plain = [
        [np.tensordot(padded[row : row + 3, at : at + 3], kernel, 3) for at in range(0, 8, stride)]
        for row in range(0, 6, stride)
    ]
    fast = unet.convolve(x, kernel.reshape(-1, 5), bias, stride)
    assert np.allclose(fast, np.maximum(plain + bias, 0), atol=1e-5)


@pytest.mark.parametrize("plan", [SPOTTER, CLEANER])
def test_numpy_runs_what_pytorch_trained(plan):
    torch = pytest.importorskip("torch")
    from paraph.training.locator.fitting import Unet

    torch.manual_seed(0)
    dark = np.random.default_rng(0).integers(0, 256, (64, 96, plan.channels), np.uint8)
    x = torch.from_numpy(unet.folded(plan, dark)).permute(2, 0, 1)[None]
    network = Unet(plan)
    for _ in range(20):  # settles the statistics of batch normalisation
        network(x)
    ours = unet.run(plan, network.arrays(), dark)
    assert np.allclose(ours, network(x)[0].permute(1, 2, 0).detach(), atol=2e-3)


def test_training_teaches_the_cleaner(stock):
    pytest.importorskip("torch")
    from paraph.training.locator.fitting import fit

    dice = Dice(0)
    scenes = [examples.cleaner_example(dice, stock) for _ in range(6)]
    weights = fit(CLEANER, scenes, (48, 64), steps=60, seed=0, report=print)
    logits = np.stack([unet.run(CLEANER, weights, scene.dark)[..., 0] for scene in scenes])
    is_ink = np.stack([scene.answer for scene in scenes]) > 0
    assert logits[is_ink].mean() > logits[~is_ink].mean() + 1


@pytest.mark.parametrize("make", [examples.page_example, examples.close_up_example])
def test_generated_pages_are_seeded_and_marked_where_they_are_signed(make, stock):
    for seed in range(8):
        page = make(Dice(seed), stock)
        assert np.array_equal(page.dark, make(Dice(seed), stock).dark)
        assert (page.answer == 1).any() == bool(page.signatures)


def test_weights_round_trip_and_a_newer_file_is_refused(tmp_path):
    save_weights(load_weights(), tmp_path / "same")
    again = load_weights(tmp_path / "same")
    assert all(np.array_equal(array, again[name]) for name, array in load_weights().items())
    save_file({}, tmp_path / "newer", {"paraph-locator": '{"version": 2}'})
    with pytest.raises(ModelError, match="version 2"):
        load_weights(tmp_path / "newer")
