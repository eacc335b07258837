"""Models written by released formats must go on giving their scores in every later release.

How ink is cut from paper is no part of a model, and may change by as much as saving a JPEG does.
Run this file to add the current format's, once, before that format is first released.
"""

import json
from pathlib import Path

import pytest

from paraph import Model, compare
from paraph.evaluation.corpus import Corpus, Writer
from paraph.scans import learning
from paraph.synthetic import Signer
from paraph.training import train
from paraph.verification.model import VERSION

FOLDER = Path(__file__).with_name("released")


def corpus(seeds):
    signers = {str(seed): Signer(seed) for seed in seeds}
    writers = [
        Writer(name, [*map(each.scan, range(5))], [*map(each.forged_scan, range(3))])
        for name, each in signers.items()
    ]
    return Corpus("made up", writers)


def scores(model):
    signer = Signer(40)
    references = [signer.scan(act) for act in range(3)]
    asked = [signer.scan(5), signer.scan(6), signer.forged_scan(0), signer.forged_scan(1)]
    return [compare(each, references, model=model).score for each in asked]


@pytest.mark.parametrize("number", range(1, VERSION + 1))
def test_a_released_model_gives_its_scores(number):
    expected = json.loads((FOLDER / f"format-{number}.json").read_text())
    assert scores(FOLDER / f"format-{number}.safetensors") == pytest.approx(expected, abs=0.3)


def test_training_goes_on_from_the_first_format():
    old = Model.load(FOLDER / "format-1.safetensors")
    new = Model.from_bytes(train([corpus(range(10, 16))], start=old, workers=1).to_bytes())
    own, other = (
        each.describer("scan").kind.describe(Signer(1).scan(0)).summary for each in (old, new)
    )
    assert own == pytest.approx(other)
    assert new.card["started_from"]["id"] == old.id


if __name__ == "__main__":
    learning._HIDDEN, learning._SUMMARY = (16, 16), 8  # keeps the file small
    model = train([corpus(range(9))], workers=1)
    with (FOLDER / f"format-{VERSION}.json").open("x") as file:
        json.dump(scores(model), file)
    model.save(FOLDER / f"format-{VERSION}.safetensors")
