"""A table of features through every interface, with a model trained on genuine rows alone."""

import json

import numpy as np
import pytest
from fastapi.testclient import TestClient

import paraph
from paraph.cli import main
from paraph.server import Settings, create_app
from paraph.synthetic import Signer

FEATURES = 12


def rows(writer, acts, label="genuine"):
    centre = np.random.default_rng(writer).normal(0, 1, FEATURES)
    noise = 0.15 if label == "genuine" else 0.7
    values = (np.random.default_rng([writer, act]).normal(centre, noise) for act in acts)
    return [",".join([f"{writer:03}", label, *map(str, each)]) for each in values]


def table(*parts):
    header = ",".join(["person", "label", *(f"<f{n}>" for n in range(FEATURES))])
    return "\n".join([header, *(line for part in parts for line in part)]).encode()


@pytest.fixture(scope="module")
def office(tmp_path_factory):
    folder = tmp_path_factory.mktemp("measurements")
    files = {
        "taught": table(*(rows(writer, range(1, 7)) for writer in range(12))),
        "staff": table(
            *(rows(writer, range(1, 7)) for writer in range(100, 104)),
            *(rows(writer, range(7, 10), "forged") for writer in range(100, 104)),
        ),
        "own": table(rows(101, [20])),
        "other": table(rows(200, [20])),
    }
    for name, data in files.items():
        (folder / f"{name}.csv").write_bytes(data)
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        patch.setenv("PARAPH_DB", "registry.db")
        assert main(["train", "taught.csv", "--from", "shipped", "-o", "m.safetensors"]) == 0
        assert main(["model", "use", "m.safetensors"]) == 0
        assert main(["enroll", "--from", "staff.csv"]) == 0
        yield folder


def answer(capsys, *arguments):
    capsys.readouterr()
    main([*arguments, "--json"])
    return json.loads(capsys.readouterr().out)


def test_rows_are_verified_and_identified(office, capsys):
    own, other = (answer(capsys, "verify", "101", f"{name}.csv") for name in ("own", "other"))
    assert own["compared_as"] == "measurements"
    assert own["score"] > 0 > other["score"]
    assert other["decision"] == "reject"
    assert answer(capsys, "identify", "own.csv")["candidates"][0]["person"] == "101"
    assert answer(capsys, "identify", "other.csv")["person"] is None


def test_a_table_is_evaluated(office, capsys):
    options = ["--model", "m.safetensors", "-k", "3", "--draws", "2"]
    (row,) = answer(capsys, "evaluate", "staff.csv", *options)["verification"]
    assert row["skilled"]["checks"] == 24
    assert row["eer"] < 0.1


def test_the_report_names_the_features_that_differ(office):
    assert main(["verify", "101", "other.csv", "--report", "check.html"]) == 1
    page = (office / "check.html").read_text()
    assert "Unusually far: &lt;f" in page
    assert "trained without forgeries" in page


def test_the_model_still_checks_scans(office):
    model, scans = paraph.Model.load("m.safetensors"), [Signer(1).scan(n) for n in range(3)]
    assert paraph.compare(scans[0], scans[1:], model=model).score == (
        paraph.compare(scans[0], scans[1:]).score
    )


def test_the_server_checks_and_explains_rows(office):
    with paraph.Registry("registry.db") as registry:
        key = {"Authorization": f"Bearer {registry.keys.create('clerk', 'review')}"}
        form = {"data": {"person": "101"}, "files": {"signature": table(rows(200, [21]))}}
        app = create_app(registry, Settings())
        with TestClient(app, base_url="http://127.0.0.1", headers=key) as client:
            assert client.post("/v1/verify", **form).json()["decision"] == "reject"
            assert "Unusually far" in client.post("/v1/explain", **form).json()["caption"]
