import csv
import io
import shutil
import sys
from dataclasses import replace

import pytest
from PIL import Image

import paraph
from paraph.verification import Model

ALICE = [f"a{act}.png" for act in range(5)]


def stack(*names):
    page = Image.new("L", (1200, 100 + 600 * len(names)), 255)
    for index, name in enumerate(names):
        with Image.open(name) as signature:
            page.paste(signature, (200, 100 + 600 * index))
    page.save("page.png")


@pytest.mark.parametrize(
    ("file", "decision", "status"),
    [("good.png", "accept", 0), ("b5.png", "reject", 1), ("a0.png", "review", 3)],
)
def test_verify_and_compare_agree_and_exit_by_decision(run, desk, file, decision, status):
    text = run("verify", "alice", file)
    verified = run("verify", "alice", file, "--json")
    compared = run("compare", file, *ALICE, "--json")
    assert (text.status, verified.status, compared.status) == (status,) * 3
    assert text.out.startswith(decision.upper())
    assert verified.json["decision"] == compared.json["decision"] == decision
    assert verified.json["score"] == pytest.approx(compared.json["score"], abs=1e-6)
    assert verified.json["reasons"][0]["message"] in text.out


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("verify zoe good.png", "zoe"),
        ("verify alice lost.png", "lost.png"),
        ("verify alice blank.png", "blank.png"),
        ("verify alice good.png --max-false-accept 1e-9", "calibration samples"),
        ("verify alice good.png --max-false-accept 100%", "max_false_accept"),
        ("verify alice good.png --report good.png", "input"),
        ("verify alice good.png --report registry.db", "input"),
        ("verify alice good.png --report lost/why.html", "Cannot write"),
        ("verify alice bob good.png --report why.html", "one person"),
        ("compare good.png a0.png --model a1.png", "model"),
        ("enroll carol a5.png blank.png", "blank.png"),
        ("references remove alice 123", "123"),
        ("export registry.db --overwrite", "input"),
        ("import good.png", "good.png"),
    ],
)
def test_an_error_names_its_cause_and_changes_nothing(run, desk, line, cause):
    assert run(*line.split()).failed(cause)
    assert run("people").out == "alice\nbob\n"
    assert not any(event["decision"] for event in run("history", "--json").json)


def test_a_rate_of_zero_never_rejects(run, desk):
    assert run("verify", "alice", "b5.png", "--max-false-reject", "0").status == 3
    assert run("compare", "b5.png", *ALICE, "--max-false-reject", "0").status == 3


@pytest.mark.parametrize("line", ["verify alice good.png", f"compare good.png {' '.join(ALICE)}"])
def test_a_report_is_one_page_with_pictures(run, desk, line):
    assert run(*line.split(), "--report", "why.html").status == 0
    assert "data:image/" in (desk / "why.html").read_text()


def test_the_callers_reference_is_recorded_and_exposes_reuse(run, desk):
    first = run("verify", "alice", "good.png", "--reference", "cheque 1", "--json")
    second = run("verify", "alice", "good.png", "--reference", "cheque 2", "--json")
    assert (first.status, second.status) == (0, 3)
    events = run("history", "alice", "--json", "--limit", 2).json
    assert [(event["id"], event["reference"]) for event in events] == [
        (second.json["check_id"], "cheque 2"),
        (first.json["check_id"], "cheque 1"),
    ]
    shown = run("history", "--limit", 1)
    assert "cheque 2" in shown.out
    assert "--limit" in shown.err


def test_history_pages_through_the_whole_trail(run, desk, monkeypatch):
    for file in ("a5.png", "a6.png", "b5.png"):
        run("verify", "alice", file)
    whole = run("history", "--json").json
    monkeypatch.setattr("paraph.cli.people._PAGE", 2)
    assert len(whole) >= 5
    assert run("history", "--json").json == whole


def test_several_signatories(run, desk):
    one = run("verify", "alice", "bob", "good.png", "--required", 1)
    assert one.status == 0
    assert "alice: accept" in one.out
    assert run("verify", "alice", "bob", "good.png", "--json").json["decision"] != "accept"


def test_identify(run, desk):
    found = run("identify", "good.png")
    assert (found.status, found.out.splitlines()[0]) == (0, "alice")
    limited = run("identify", "good.png", "--among", "bob", "--json")
    assert (limited.status, limited.json["person"]) == (1, None)
    assert {each["person"] for each in limited.json["candidates"]} <= {"bob"}


def test_locate_gives_boxes_that_verify_takes(run, desk):
    stack("good.png", "b5.png")
    found = run("locate", "page.png", "--crops", "crops", "--marked", "marked.png")
    boxes = [line.split()[-1] for line in found.out.splitlines()[1:]]
    assert (found.status, len(boxes), len(list((desk / "crops").iterdir()))) == (0, 2, 2)
    assert (desk / "marked.png").exists()
    assert run("verify", "alice", "page.png", "--box", boxes[1]).status == 1
    both = run("verify", "alice", "page.png")
    assert both.status == 3
    assert all(box in both.out for box in boxes)
    assert run("locate", "blank.png", "--json")[:2] == (1, "[]\n")


def test_enroll_says_how_many_a_sheet_held(run, desk):
    stack("a5.png", "a6.png")
    assert "page.png: found 2 signatures" in run("enroll", "ann", "page.png").out
    assert run("enroll", "ann", "page.png").out.count("page.png, page 1, box ") == 2


def test_duplicates_and_held_references_are_named_and_can_be_settled(run, desk):
    out = run("enroll", "alice", "a0.png", "a5.png", "b5.png", "--signed", "2024-03-01").out
    assert "a0.png: already enrolled" in out
    assert "b5.png: held" in out
    assert "Enrolled 1 reference for alice, who now has 6." in out
    (held,) = (
        each
        for each in run("references", "list", "alice", "--json").json
        if each["status"] == "held"
    )
    assert held["signed"] == "2024-03-01"
    assert f"paraph references confirm alice {held['id']}" in out
    assert run("references", "confirm", "alice", held["id"]).status == 0
    assert "confirmed" in run("show", "alice").out
    assert run("references", "remove", "alice", held["id"]).status == 0
    assert len(run("show", "alice", "--json").json["references"]) == 6


def test_the_default_registry_and_a_folder_of_files(run, desk, monkeypatch):
    monkeypatch.delenv("PARAPH_DB")
    (desk / "ann").mkdir()
    for name in ALICE[:2]:
        shutil.copy(name, "ann")
    out = run("enroll", "ann", "ann", "--forgery", "b0.png").out
    assert "2 references and 1 known forgery" in out
    assert run("people", "--json").json == ["ann"]
    assert run("people", "--db", "data/paraph/registry.db").out == "ann\n"
    assert run("--db", "registry.db", "show", "--", "bob").status == 0


def test_any_text_is_an_id_and_stays_text(run, desk):
    person = "[bold]Zo\u00eb\x1b[2J\n"
    assert run("enroll", person, "a5.png").status == 0
    assert person in run("people", "--json").json
    for arguments in (["people"], ["show", person], ["history"], ["erase", person]):
        assert "[bold]Zo\u00eb\\x1b[2J\\n" in run(*arguments).out


def test_erase_asks_only_at_a_terminal(run, desk, monkeypatch):
    assert run("erase", "bob", "--json").json == {"erased": "bob"}
    assert "bob" not in run("history").out
    monkeypatch.setattr("sys.stdin", io.StringIO("n\n"))
    for stream in (sys.stdin, sys.stderr):
        monkeypatch.setattr(stream, "isatty", lambda: True)
    assert run("erase", "alice").status == 2
    assert run("erase", "alice", "--yes").status == 0


def test_export_and_import_move_a_registry(run, desk):
    assert run("export", "backup.paraph", "--json").json["people"] == 2
    assert run("export", "backup.paraph").failed("--overwrite")
    assert (
        "Imported 2 people, 10 references" in run("import", "backup.paraph", "--db", "new.db").out
    )
    there = run("verify", "alice", "a5.png", "--json", "--db", "new.db")
    assert there.json["score"] == run("verify", "alice", "a5.png", "--json").json["score"]
    assert run("import", "backup.paraph").status == 2


def test_a_registry_switches_to_a_model_and_back(run, desk):
    shipped = Model.shipped()
    (desk / "own.model").write_bytes(replace(shipped, card={"name": "own"}).to_bytes())
    own = run("model", "use", "own.model", "--json").json
    assert own["rebuilt"] == 2
    assert run("model", "use", "own.model", "--db", "new.db", "--json").json == own | {"rebuilt": 0}
    assert run("verify", "alice", "good.png", "--json").json["model"] == own["model"] != shipped.id
    assert "name: own" in run("model", "show").out
    with paraph.Registry("registry.db") as registry:
        registry.use_model(None)
    assert run("model", "rebuild", "--json").json["rebuilt"] == 2
    assert run("model", "use", "own.model").status == run("model", "use", "shipped").status == 0
    assert run("model", "show", "--json").json["shipped"]


def test_the_demo_and_the_commands_that_it_suggests(run, tmp_path, monkeypatch):
    demo = run("demo", "--keep", "kept")
    assert demo.status == 0
    assert "synthetic" in demo.out
    assert not (tmp_path / "data").exists()
    assert run("demo", "--keep", "kept").failed("not empty")

    monkeypatch.chdir("kept")
    batch = run(*demo.out.splitlines()[-1].split("&& paraph ")[1].split())
    assert (batch.status, batch.err.splitlines()[-1]) == (0, "Checking: 6 of 6")
    final = run("outcomes", "results.csv", "-o", "final.csv", "--db", "demo.db", "--json")
    assert final.json["error"] == 0
    with (tmp_path / "kept/final.csv").open() as file:
        outcomes = {row["file"]: row["outcome"] for row in csv.DictReader(file)}
    assert (outcomes["wrong.png"], outcomes["copy.png"]) == ("reject", "review")
    assert run("enroll", "--from", "people", "--json").json["references"] == 15


def test_the_demo_accepts_no_forgery_and_rejects_nothing_genuine(run, tmp_path):
    record = run("demo", "--json").json
    for check in record["checks"]:
        assert check["decision"] != ("reject" if "genuine" in check["file"] else "accept")
    assert [each["person"] for each in record["identifications"]] == ["bob", None]
    assert list(tmp_path.iterdir()) == []


def test_bulk_enrolment_with_a_failure_exits_with_2(run, desk):
    (desk / "table.csv").write_text("person,file\nann,a5.png\nben,blank.png\n")
    ran = run("enroll", "--from", "table.csv")
    assert ran.status == 2
    assert "ben was not enrolled" in ran.out
    assert run("people").out.split() == ["alice", "ann", "bob"]


@pytest.mark.parametrize(
    ("rows", "status"), [("", 0), ("zoe,a5.png", 2), ("zoe,a5.png\nbob,a5.png", 0)]
)
def test_a_batch_fails_only_if_no_row_could_be_checked(run, desk, rows, status):
    (desk / "table.csv").write_text(f"person,file\n{rows}")
    ran = run("batch", "table.csv", "-o", "results.csv", "--json")
    assert (ran.status, ran.json["rows"]) == (status, len(rows.splitlines()))
    assert len((desk / "results.csv").read_text().splitlines()) == 1 + ran.json["rows"]
