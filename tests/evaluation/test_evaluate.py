import json
import re
from pathlib import Path

import numpy as np
import pytest

from paraph import compare
from paraph.cli import main
from paraph.errors import BadInput, ModelError
from paraph.evaluation import Alteration, Corpus, Protocol, Truth, Writer, evaluate
from paraph.evaluation.inputs import Inputs
from paraph.evaluation.protocol import plan
from paraph.signatures import Measurements, Scan
from paraph.synthetic import Signer
from paraph.verification import Policy, Verifier

QUICK = {"references": (3,), "draws": 1, "identify": False}


def made_up(kind, writers=3, first=0):
    def acts(seed, method, count):
        return [getattr(Signer(first + seed), method)(n) for n in range(count)]

    found = [
        Writer(f"w{seed}", acts(seed, kind, 6), acts(seed, f"forged_{kind}", 3))
        for seed in range(writers)
    ]
    return Corpus(kind, found)


@pytest.fixture(scope="module")
def results():
    protocol = Protocol(references=(1, 5), draws=2, without_screen=True)
    return evaluate([made_up("trace"), made_up("scan", first=10)], protocol=protocol, workers=1)


def test_every_check_of_the_protocol_is_made_and_pooled(results):
    row = results.figures("trace", 5)
    assert (row.enrolled, row.writers) == (4, 3)
    assert [each.checks for each in (row.genuine, row.skilled, row.random)] == [12, 18, 12]
    assert results.figures(references=1).genuine.checks == 2 * 3 * 2 * 5
    assert row.skilled.accept + row.skilled.review + row.skilled.reject == pytest.approx(1)
    assert results.figures().random_eer < 0.1


@pytest.mark.parametrize("corpus", ["trace", "scan"])
def test_scores_are_those_of_compare(results, corpus):
    case, record = results.records[corpus][0]
    trials = record.runs[5, True].trials
    trial = trials[(trials["truth"] == Truth.SKILLED) & (trials["draw"] == 1)][0]
    references = [case.writer.genuine[at] for at in case.draw(5, 1).references]
    assert compare(case.writer.forged[trial["index"]], references).score == trial["score"]


def test_without_the_screen_stage_one_settles_nothing(results):
    assert results.figures(screen=False).random.stage1 == 0 < results.figures().random.stage1
    assert len(results.costs) == 6


def test_identification_leaves_the_writer_out_for_strangers(results):
    pooled = results.identification[-1]
    assert (pooled.corpus, pooled.searches) == ("all", 12)
    assert pooled.rank1 > 0.9


def test_a_writer_under_two_names_is_named_as_a_stranger():
    (writer,) = made_up("trace", 1).writers
    twin = Writer("twin", [Signer(0).trace(n) for n in range(6, 12)], [])
    alone, doubled = (
        evaluate([Corpus("c", [writer, other])], protocol=Protocol((4,), draws=1)).identification[0]
        for other in (made_up("trace").writers[1], twin)
    )
    assert alone.fpir == 0 < doubled.fpir


def test_refused_inputs_count_against_the_product():
    corpus = made_up("trace")
    corpus.writers[0].forged[0] = b"not a signature"
    corpus.writers[0].genuine[0] = Path("missing.csv")
    found = evaluate([corpus], protocol=Protocol(**QUICK | {"draws": 4}))
    row = found.figures()
    assert np.isposinf(row.scores[Truth.SKILLED]).sum() == 4
    assert np.isneginf(row.scores[Truth.GENUINE]).sum() == 4
    assert row.fmr >= row.skilled.refused == 1 / 9
    assert row.enrolment["refused"] > 0
    assert any("missing.csv" in message for message in found.refusals)
    json.dumps(found.to_dict(), allow_nan=False)


def test_guards_on_genuine_signatures_are_counted():
    own = [Signer(0).trace(0)] * 6
    row = evaluate([Corpus("c", [Writer("w", own, [])])], protocol=Protocol(**QUICK)).figures()
    assert row.reasons["copy_of_reference"] == 1
    assert row.enrolment["duplicate"] == 2 / 3
    assert (row.eer, row.skilled, row.random_eer) == (None, None, None)


def test_the_policy_and_known_forgeries_are_passed_on():
    protocol = Protocol(**QUICK, known_forgeries=2, policy=Policy(max_false_reject=0))
    row = evaluate([made_up("trace")], protocol=protocol).figures()
    assert (row.skilled.checks, row.random.reject) == (3, 0)


def test_scans_can_be_checked_against_traces():
    found = evaluate(
        [made_up("scan")], protocol=Protocol(**QUICK), references_from=made_up("trace")
    )
    assert found.figures().reasons.keys().isdisjoint({"copy_of_reference"})
    assert found.figures().random_eer < 0.2


def test_the_number_of_workers_changes_nothing():
    protocol, steps = Protocol(**QUICK | {"identify": True}), []
    one = evaluate([made_up("trace")], protocol=protocol, progress=lambda *step: steps.append(step))
    assert evaluate([made_up("trace")], protocol=protocol, workers=2).to_dict() == one.to_dict()
    assert steps == [(done, 6) for done in range(7)]


def altered(corpus, alteration):
    case = plan([corpus], Protocol(alteration=alteration))[0]
    inputs = Inputs(case)
    reference = inputs.offered(Verifier(), case.draw(1, 0))[0][0].signature
    return reference, *(inputs.questioned(truth, 0).signatures[0] for truth in Truth)


def test_tones_are_swapped_between_the_classes_and_binarised_for_all():
    def on_paper(scans, ink, paper):
        return [Scan(np.where(s.pixels < 128, ink, paper).astype(np.uint8)) for s in scans]

    writers = [
        Writer(name, on_paper(genuine, 90, 250), on_paper(forged, 10, 200))
        for name, genuine, forged in made_up("scan", 2).writers
    ]
    tones = {
        how: [np.unique(scan.pixels).tolist() for scan in altered(Corpus("c", writers), how)]
        for how in (Alteration.TONES_SWAPPED, Alteration.BINARISED)
    }
    assert tones[Alteration.TONES_SWAPPED] == [[90, 250], [10, 200], [90, 250], [90, 250]]
    assert tones[Alteration.BINARISED] == [[0, 255]] * 4


def test_only_questioned_traces_are_thinned_or_lose_their_times():
    corpus = made_up("trace", 2)
    assert [each.timed for each in altered(corpus, Alteration.UNTIMED)] == [True] + [False] * 3
    assert len(altered(corpus, Alteration.THINNED)[1]) < len(corpus.writers[0].genuine[0])


def test_a_run_that_would_show_nothing_is_refused():
    with pytest.raises(BadInput, match="alters scans"):
        evaluate([made_up("trace", 1)], protocol=Protocol(**QUICK, alteration=Alteration.BINARISED))
    with pytest.raises(BadInput, match="No signature could be checked"):
        evaluate([Corpus("c", [Writer("w", [b"a", b"b"], [])])])
    rows = [Measurements({"a": n}) for n in range(3)]
    with pytest.raises(ModelError, match="paraph train"):
        evaluate([Corpus("c", [Writer("w", rows, [])])])


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    root = tmp_path_factory.mktemp("corpora") / "<i>$x^$"
    for name, *sides in made_up("scan", 2).writers:
        for label, scans in zip(("genuine", "forged"), sides, strict=True):
            (root / name / label).mkdir(parents=True)
            for n, scan in enumerate(scans):
                (root / name / label / f"{n}.png").write_bytes(scan.to_bytes())
    return root


def test_the_command_prints_tables_and_writes_one_file(folder, tmp_path, capsys):
    report = tmp_path / "report.html"
    assert main(["evaluate", str(folder), "-k", "3", "--draws", "1", "--report", str(report)]) == 0
    assert re.search(r"<i>\$x\^\$ +3 +2 ", capsys.readouterr().out)
    page = report.read_text()
    assert "<i>" not in page
    assert page.count("<img") == page.count('src="data:image/png') == 3 + 4 * 3


def test_the_command_gives_json(folder, capsys):
    options = ["-k", "2", "--draws", "1", "--alter", "binarised", "--across-sittings", "--json"]
    assert main(["evaluate", str(folder), *options]) == 0
    found = json.loads(capsys.readouterr().out)
    assert found["protocol"]["alteration"] == "binarised"
    assert found["verification"][0]["genuine"]["checks"] == 6


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["-k", "five"], "whole numbers"),
        (["--report", "missing/report.html"], "Cannot write"),
        (["--report", "signature.png"], "must end in .html"),
        (["--max-false-accept", "1e-9"], "calibration samples"),
    ],
)
def test_bad_options_are_refused_before_any_work(folder, capsys, options, message):
    assert main(["evaluate", str(folder), *options]) == 2
    errors = capsys.readouterr().err
    assert message in errors
    assert "Evaluating" not in errors


def test_the_example_in_the_manual_runs(capsys):
    manual = (Path(__file__).parents[2] / "docs" / "evaluation.md").read_text(encoding="utf-8")
    exec(re.search(r"```python\n(.*?)```", manual, re.DOTALL)[1], {})
    shares = [float(word) for word in capsys.readouterr().out.split()]
    assert len(shares) == 3
    assert all(0 <= share <= 1 for share in shares)
