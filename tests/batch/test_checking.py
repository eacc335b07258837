import json
import os
from concurrent.futures import ThreadPoolExecutor

import openpyxl
import pytest
from PIL import Image

import paraph
from paraph.batch import enroll_all, export_outcomes, run_batch
from paraph.errors import BadInput, Conflict, NotFound


def interrupt(registry, table, output, after, **options):
    def progress(done, total):
        if done >= after:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run_batch(registry, table, output, progress=progress, workers=1, **options)


def verdicts(rows):
    return [(row["decision"], row["score"], row["reason"], row["error"]) for row in rows]


def test_rows_agree_with_verify_and_other_columns_pass_through(office, db):
    table = office.table(
        "amount,person,file,memo",
        '-12.50,00123,in/00123-5.png,"a, b"',
        "7,alice,in/bob-5.png,=1+1",
    )
    with paraph.Registry(db) as registry:
        enroll_all(registry, office.folder / "people")
        summary = run_batch(registry, table, office.output)
        rows = office.read()
        for row in rows:
            result = registry.verify(row["person"], office.folder / row["file"])
            assert (row["decision"], row["reason"]) == (result.decision, result.reasons[0].code)
            assert float(row["score"]) == pytest.approx(result.score, abs=1e-3)
            assert registry.check(row["check_id"]).decision == row["decision"]
    assert ",".join(rows[0]) == "amount,person,file,memo,decision,score,reason,check_id,error"
    assert [(row["amount"], row["person"], row["memo"]) for row in rows] == [
        ("-12.50", "00123", "a, b"),
        ("7", "alice", "'=1+1"),
    ]
    assert (summary.rows, summary.reject, summary.error) == (2, 1, 0)


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("nobody,in/bob-5.png", "nobody"),
        (",in/bob-5.png", "no person"),
        ("bob,", "no file"),
        ("bob,in/lost.png", "No such file"),
        ("bob,in", "directory"),
        ("bob,a\0b", "null"),
        ("bob,checks.csv", "checks.csv"),
        ("bob,in/bob-5.png,two", "whole number"),
        ("bob,in/bob-5.png,2", "page"),
        ("bob,in/bob-5.png,,1 2 3", "four numbers"),
        ("bob,in/bob-5.png,,,often", "rate such as"),
        ("bob,in/bob-5.png,,,1e-9", "calibration samples"),
        ("bob,in/bob-5.png,,,,extra", "more cells"),
    ],
)
def test_a_bad_row_is_an_error_row_and_the_rest_go_on(office, registry, row, cause):
    table = office.table("person,file,page,box,max_false_accept", row, "bob,in/bob-6.png")
    summary = run_batch(registry, table, office.output)
    bad, good = office.read()
    assert cause in bad["error"]
    assert (bad["decision"], bad["check_id"], good["error"]) == ("", "", "")
    assert (summary.rows, summary.error) == (2, 1)


def test_a_table_as_a_spreadsheet_saves_it_gives_the_same_results(office, registry):
    clean = office.table("person,file", "00123,in/00123-5.png", "bob,in/alice-5.png")
    saved = office.table(
        "\ufeffCheques of Monday;",
        "",
        "PERSON;File",
        "00123;in\\00123-5.png",
        ";",
        "bob;.\\in\\alice-5.png",
        name="saved.csv",
    )
    book = openpyxl.Workbook()
    for row in office.table("Person,FILE", *clean.read_text().split()[1:], name="x").open():
        book.active.append(row.strip().split(","))
    book.save(office.folder / "book.xlsx")
    found = []
    for table in (clean, saved, office.folder / "book.xlsx"):
        run_batch(registry, table, output := table.with_name(f"{table.stem}-out.csv"))
        found.append(verdicts(office.read(output)))
    assert found[0] == found[1] == found[2]
    assert not any(error for *_, error in found[0])


def page_of(office, *names):
    page = Image.new("L", (900, 700 * len(names)), 255)
    boxes = []
    for index, name in enumerate(names):
        with Image.open(office.folder / name) as signature:
            page.paste(signature, (100, 50 + 700 * index))
            boxes.append((100, 50 + 700 * index, *signature.size))
    page.save(office.folder / "page.png")
    return [",".join(map(str, box)) for box in boxes]


def test_a_box_is_one_column_or_four(office, registry):
    own, other = page_of(office, "in/bob-5.png", "in/alice-5.png")
    table = office.table(
        "person,file,page,box,x,y,width,height",
        f'bob,page.png,1,"{own}"',
        f"bob,page.png,1.0,,{own}",
        f"bob,page.png,,,{other}",
    )
    run_batch(registry, table, office.output)
    one, four, wrong = verdicts(office.read())
    assert one == four
    assert wrong[0] == "reject" != one[0]


def test_a_row_may_name_several_signatories_and_its_own_rate(office, registry):
    accepted = next(
        f"in/bob-{act}.png"
        for act in range(5, 10)
        if registry.verify("bob", office.folder / f"in/bob-{act}.png").decision == "accept"
    )
    table = office.table(
        "person,file,required,max_false_accept",
        f"alice|bob,{accepted},1",
        f"alice; bob,{accepted},all",
        f"bob,{accepted},,0%",
        f"alice|bob,{accepted},3",
    )
    run_batch(registry, table, office.output)
    either, both, strict, impossible = office.read()
    assert (either["decision"], either["signed_by"]) == ("accept", "bob")
    assert both["decision"] in ("review", "reject")
    assert strict["decision"] == "review"
    assert impossible["error"]


def test_the_number_of_workers_changes_nothing(office, registry):
    table = office.long_table(24)
    found = []
    with ThreadPoolExecutor(2) as threads:
        for number, options in enumerate([{"workers": 1}, {"workers": 2}, {"executor": threads}]):
            run_batch(registry, table, output := office.folder / f"{number}.csv", **options)
            found.append(verdicts(office.read(output)))
    assert found[0] == found[1] == found[2]


def test_an_interrupted_batch_resumes_and_a_finished_one_is_not_repeated(office, registry):
    table = office.long_table(24)
    interrupt(registry, table, office.output, after=12)
    assert not office.output.exists()
    resumed = run_batch(registry, table, office.output)
    assert resumed.resumed == 11
    again = run_batch(registry, table, office.output)
    assert again.to_dict() == resumed.to_dict() | {"resumed": 24}
    office.assert_complete(registry, 24)
    office.output.unlink()
    assert run_batch(registry, table, office.output).resumed == 0


@pytest.mark.parametrize("change", ["table", "file", "error rates", "model", "registry"])
def test_a_batch_does_not_resume_after_a_change(office, registry, change):
    table = office.long_table(8)
    interrupt(registry, table, office.output, after=2)
    options = {}
    if change == "table":
        table.write_text(table.read_text().replace("8,00123", "8,bob"))
    elif change == "file":
        os.replace(office.folder / "in/bob-9.png", office.folder / "in/bob-8.png")  # noqa: PTH105
    elif change == "error rates":
        options = {"max_false_reject": 0}
    else:
        ticket = office.folder / ".results.csv.batch"
        fields = json.loads(ticket.read_text())
        fields["settings"][change] = "another"
        ticket.write_text(json.dumps(fields))
    with pytest.raises(Conflict, match=f"Cannot resume.*: .*{change}"):
        run_batch(registry, table, office.output, **options)
    assert run_batch(registry, table, office.output, restart=True, **options).resumed == 0


@pytest.mark.parametrize(("text", "cause"), [('{"format": 2}', "newer"), ("[", "damaged")])
def test_a_ticket_that_cannot_be_read_is_refused(office, registry, text, cause):
    (office.folder / ".results.csv.batch").write_text(text)
    with pytest.raises(BadInput, match=cause):
        run_batch(registry, office.long_table(1), office.output)


def test_nothing_is_overwritten(office, registry):
    table = office.long_table(2)
    office.output.write_text("last week's results")
    for output in (office.output, table):
        before = output.read_bytes()
        with pytest.raises(Conflict, match="already exists"):
            run_batch(registry, table, output, restart=True)
        assert output.read_bytes() == before
    with pytest.raises(BadInput, match="column named Score"):
        run_batch(registry, office.table("person,file,Score"), office.folder / "new.csv")
    assert registry.checks() == []


def test_results_that_appear_meanwhile_are_kept(office, registry):
    with pytest.raises(Conflict, match="appeared"):
        run_batch(
            registry,
            office.long_table(2),
            office.output,
            progress=lambda done, total: office.output.write_text("theirs"),
        )
    assert office.output.read_text() == "theirs"


@pytest.mark.parametrize(
    ("lines", "output", "cause"),
    [
        (["name,scan", "bob,in/bob-5.png"], "out.csv", "columns person and file"),
        (["person,file,File"], "out.csv", "Two columns"),
        (["person,file", "bob,in/bob-5.png", 'bob,"in/bob-6.png'], "out.csv", "Line 3"),
        (["person,file", "bob,in/bob-5.png"], "missing/out.csv", "Cannot write"),
    ],
)
def test_what_would_fail_at_the_end_fails_before_any_check(office, registry, lines, output, cause):
    with pytest.raises(BadInput, match=cause):
        run_batch(registry, office.table(*lines), office.folder / output)
    assert registry.checks() == []


@pytest.mark.parametrize("ending", ["csv", "xlsx", "jsonl"])
def test_doubtful_rows_reach_the_desk_and_their_outcomes_come_back(office, registry, ending):
    table = office.table(
        "person,file", "00123,in/blank.png", "bob,people/bob/0.png", "bob,in/lost.png"
    )
    results, final = office.folder / f"results.{ending}", office.folder / "final.jsonl"
    summary = run_batch(registry, table, results, name="Monday")
    unsigned, copy = registry.checks(batch=summary.id, waiting=True)
    assert (unsigned.reasons[0].code, copy.reasons[0].code) == ("no_signature", "copy_of_reference")
    registry.reviews.decide(unsigned.id, "reject", note="Not signed", actor="Kim")

    counts = export_outcomes(registry, results, final)
    rows = [json.loads(line) for line in final.read_text().splitlines()]
    assert counts == {"accept": 0, "review": 1, "reject": 1, "error": 1, "waiting": 1}
    assert [
        (row["person"], row["outcome"], row["reviewer"], row["review_note"]) for row in rows
    ] == [
        ("00123", "reject", "Kim", "Not signed"),
        ("bob", "review", None, None),
        ("bob", None, None, None),
    ]
    assert rows[1]["score"] == pytest.approx(copy.score, abs=1e-3)
    with pytest.raises(Conflict):
        export_outcomes(registry, results, final)
    with pytest.raises(Conflict):
        export_outcomes(registry, results, results, overwrite=True)
    with paraph.Registry(office.folder / "other.db") as other, pytest.raises(NotFound):
        export_outcomes(other, results, final, overwrite=True)
