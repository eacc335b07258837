import json
from pathlib import Path

import numpy as np
import pytest
from typer.testing import CliRunner

from paraph.cli.lab import app
from paraph.errors import BadInput
from paraph.lab import thesis
from paraph.lab.thesis.findings import below
from paraph.lab.thesis.sample import gather_sample, splits
from paraph.synthetic import Signer
from paraph.verification import Verifier


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    folder = tmp_path_factory.mktemp("corpora") / "a&b"
    for seed, signer in enumerate(map(Signer, range(6))):
        for kind, sign, acts in (("genuine", signer.scan, 8), ("forged", signer.forged_scan, 4)):
            (folder / str(seed) / kind).mkdir(parents=True)
            for act in range(acts):
                (folder / str(seed) / kind / f"{act}.png").write_bytes(sign(act).to_bytes())
    (folder / "0" / "forged" / "broken.png").write_bytes(b"\x89PNG")
    return folder


def test_a_claim_needs_a_clear_difference_from_every_rival():
    low, high, noisy = np.array([1, 2, 3.0]), np.array([2, 3, 4.1]), np.array([0, 9, 2.0])
    assert below("", "Epochs", {"a": low, "b": high})[1:] == (True, "Epochs: 2.0 (a), 3.0 (b)")
    for figures in [(high, low), (low, low), (low, high, noisy)]:
        assert not below("", "", dict(enumerate(figures))).held


def test_synthetic_training_sets_are_the_thesis_s_and_hold_the_rest_out():
    sample = gather_sample([], 6, Verifier(), lambda _: None)
    assert "made up" in thesis.Study(sample, 3, "", []).summary
    for split in splits(sample, 0):
        assert (len(split.x), split.y.sum()) == (40, 20)
        known = {row.tobytes() for row in (*split.x, *split.population)}
        assert not known & {
            row.tobytes() for row in (*split.genuine, *split.skilled, *split.random)
        }


def test_a_folder_gives_seven_experiments_and_one_page(corpus, tmp_path):
    words = ["thesis", str(corpus), "--seeds", "3", "--json", "-o", str(tmp_path / "out.html")]
    study = json.loads(CliRunner().invoke(app, words, catch_exceptions=False).stdout)
    page = (tmp_path / "out.html").read_text(encoding="utf-8")
    assert (len(study["experiments"]), page.count("data:image/png")) == (7, 7)
    assert not study["synthetic"]
    assert "broken.png" in study["notes"][0]
    assert "a&amp;b (6)" in page
    modes = study["experiments"][4]["figures"]
    assert max(modes["incremental"]["Epochs"]) < min(modes["batch"]["Epochs"])
    docs = (Path(__file__).parents[2] / "docs" / "lab.md").read_text(encoding="utf-8")
    claims = [claim["statement"] for each in study["experiments"] for claim in each["claims"]]
    assert [claim for claim in claims if claim not in docs] == []


def test_too_few_writers_are_refused(corpus):
    with pytest.raises(BadInput, match="need 6 writers"):
        thesis.run([corpus / "0"])
