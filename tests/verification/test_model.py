import pickle

import numpy as np
import pytest

from paraph import Model, ParaphError
from paraph.synthetic import Signer
from paraph.verification import Reference, Template, Verifier
from paraph.verification.model import SHIPPED, VERSION
from paraph.verification.packing import pack


def test_a_model_is_stored_exactly(tmp_path):
    shipped = Model.shipped()
    Model(shipped.describers, shipped.routes, shipped.card).save(tmp_path / "model")
    assert Model.load(tmp_path / "model").id == shipped.id
    assert pickle.dumps(shipped).count(shipped.to_bytes()) == 1  # workers get the stored form


def test_the_shipped_model_is_small_and_credits_its_data():
    assert SHIPPED.stat().st_size < 15e6
    assert "BHSig260" in Model.shipped().card["about"]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "not a Paraph model"),
        (SHIPPED.read_bytes()[:-100], "damaged"),
        (pack("template", 1, {}), "not a Paraph model"),
        (pack("model", VERSION + 1, {}), f"format version {VERSION + 1}"),
        (pack("model", VERSION, {"describers": {"scan": np.zeros(1)}}), "damaged"),
    ],
    ids=["empty", "truncated", "template", "newer", "hollow"],
)
def test_other_files_are_refused_by_name(tmp_path, data, cause):
    (tmp_path / "odd").write_bytes(data)
    with pytest.raises(ParaphError, match=f"odd: .*{cause}"):
        Model.load(tmp_path / "odd")


@pytest.mark.parametrize("kind", ["scan", "trace"])
def test_a_stored_template_gives_the_same_answer(kind):
    verifier, sign = Verifier(), getattr(Signer(2), kind)
    offered = [Reference(sign(act)) for act in range(5)]
    template = verifier.enrol(offered).template
    stored = template.to_bytes()
    assert verifier.check(Template.from_bytes(stored), sign(9)) == verifier.check(template, sign(9))
    assert kind == "trace" or len(stored) < 150_000
