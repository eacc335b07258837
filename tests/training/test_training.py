import json

import numpy as np
import pytest

from paraph import Model, ParaphError, compare
from paraph.cli import main
from paraph.evaluation.corpus import Corpus, Writer
from paraph.scans import learning
from paraph.synthetic import Signer
from paraph.training import judges, made_up, train
from paraph.training.calibrating import _bound
from paraph.training.subjects import read_subject
from paraph.training.trials import Trials
from paraph.verification.policy import GRID


@pytest.fixture(autouse=True)
def brief(monkeypatch):
    monkeypatch.setattr(judges, "_STEPS", 150)
    monkeypatch.setattr(learning, "_STEPS_A_WRITER", 5)


def corpus(writers=6, forgeries=3):
    return Corpus(
        "own",
        [
            Writer(
                str(seed),
                [*map(Signer(seed).scan, range(4))],
                [*map(Signer(seed).forged_scan, range(forgeries))],
            )
            for seed in range(writers)
        ],
    )


def test_a_model_from_nothing_knows_only_what_it_was_shown():
    model = train([corpus()], workers=1)
    signer = Signer(40)
    references = [signer.scan(act) for act in range(3)]
    own, wrong = (
        compare(each, references, model=model) for each in (signer.scan(5), Signer(41).scan(0))
    )
    assert own.score > wrong.score
    assert own.model == model.id != Model.shipped().id
    with pytest.raises(ParaphError, match="not trained on pen traces"):
        compare(signer.trace(0), [signer.trace(1)], model=model)


def test_without_forgeries_the_calibration_against_imitations_is_kept():
    model, shipped = train([corpus(forgeries=0)], workers=1), Model.shipped()
    new, old = (each.routes["scan"].calibration for each in (model, shipped))
    assert np.array_equal(new.false_accept, old.false_accept)
    assert new.genuine_samples == 24
    entry = model.card["routes"]["scan"]
    assert (entry["imitations"], entry["after"][0]["skilled_accepted"]) == ("inherited", None)
    assert model.card["started_from"]["id"] == shipped.id


def test_the_command_goes_on_from_the_shipped_model_and_is_seeded(tmp_path, capsys):
    for writer in corpus().writers:
        for label in ("genuine", "forged"):
            (folder := tmp_path / "own" / writer.name / label).mkdir(parents=True)
            for act, scan in enumerate(getattr(writer, label)):
                (folder / f"{act}.png").write_bytes(scan.to_bytes())
    output = tmp_path / "own.safetensors"
    command = [
        "train",
        str(tmp_path / "own"),
        "--from",
        "shipped",
        "-o",
        str(output),
        "--workers",
        "1",
    ]
    assert main(command) == 0
    assert {"before", "after"} <= set(capsys.readouterr().out.split())
    first = Model.load(output)
    assert set(first.routes) == set(Model.shipped().routes)
    assert main(command) == 2
    assert main([*command, "--overwrite", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["id"] == first.id


def test_too_few_writers_are_refused():
    with pytest.raises(ParaphError, match=r"at least 6 writers .* found 2"):
        train([corpus(2)], workers=1)


def test_logistic_fit_recovers_a_known_likelihood_ratio():
    genuine = np.arange(40_000) % 2 == 0
    values = np.random.default_rng(0).normal(np.where(genuine, 2.0, 0.0))
    assert judges.logistic_fit(values, genuine, np.ones(len(values))) == pytest.approx(
        (2, -2), abs=0.06
    )


def test_the_bound_is_higher_when_errors_crowd_on_few_writers():
    zeros, number = np.zeros(2000, np.int64), np.arange(2000)
    trials = Trials(zeros, zeros, zeros, zeros, zeros, number // 40, number, zeros)
    spread, crowded, none = (
        _bound(trials, np.tile(errors, (len(GRID), 1)))[np.searchsorted(GRID, 2)]
        for errors in (number % 40 == 0, number < 50, number < 0)
    )
    assert spread == pytest.approx(0.025)
    assert crowded > 0.04
    assert 0 < none < 0.01


def test_a_synthetic_model_scores_but_decides_nothing(monkeypatch):
    monkeypatch.setattr(made_up, "_ACTS", 3)
    model = made_up.train_synthetic(6, workers=1)
    references = [Signer(40).scan(act) for act in range(3)]
    own, wrong = (compare(Signer(seed).scan(5), references, model=model) for seed in (40, 41))
    assert own.score > wrong.score
    assert own.decision == wrong.decision == "review"


def test_files_that_differ_only_in_their_ending_both_count(tmp_path):
    paths = [tmp_path / name for name in ("a.png", "a.jpg", "b.png")]
    for act, path in enumerate(paths):
        path.write_bytes(Signer(1).scan(act).to_bytes())
    lines = read_subject(("own", Writer("ann", paths, []), 0)).spaces["scan"].genuine
    assert len(lines) == 3
    assert all(len(line.worn.steps) > 100 for line in lines.values())
