import shutil
from datetime import date

import pytest

import paraph
from paraph.batch import enroll_all
from paraph.batch.rosters import open_roster
from paraph.errors import BadInput


@pytest.fixture
def empty(tmp_path):
    with paraph.Registry(tmp_path / "empty.db") as registry:
        yield registry


def test_a_folder_per_person_is_enrolled_once_however_often_it_is_given(office, empty):
    people = office.folder / "people"
    (people / "bob/forged").mkdir()
    shutil.copy(office.folder / "in/alice-5.png", people / "bob/forged")
    (people / "bob/Thumbs.db").write_text("clutter")
    first = enroll_all(empty, people, workers=2)
    assert (first.people, first.references, first.errors) == (3, 16, {})
    assert empty.people() == ["00123", "alice", "bob"]
    assert sum(each.forgery for each in empty.show("bob").references) == 1
    events = len(empty.history(limit=None))

    again = enroll_all(empty, people)
    assert (again.references, again.duplicates) == (0, 16)
    assert len(empty.history(limit=None)) == events


def test_a_person_with_a_bad_file_is_left_out_whole(office, empty):
    (office.folder / "people/bob/9.png").write_text("not a picture")
    (office.folder / "people/nobody").mkdir()
    summary = enroll_all(empty, office.folder / "people")
    assert list(summary.errors) == ["bob", "nobody"]
    assert "9.png" in summary.errors["bob"]
    assert empty.people() == ["00123", "alice"]


def test_a_table_may_scatter_a_persons_rows_and_give_dates_and_labels(office, empty):
    table = office.table(
        "Person;File;Signed;Label",
        "Zoe\u0308;people\\bob\\0.png;31/01/2020;",
        "alice;people/alice/0.png;01/02/2020;",
        "Zo\u00eb;people/alice/1.png;;forged",
        ";people/alice/2.png;;",
        "Zo\u00eb;people/bob/1.png;;genuine",
    )
    summary = enroll_all(empty, table)
    assert empty.people() == ["Zo\u00eb"]
    references = {(each.forgery, each.signed) for each in empty.show("Zo\u00eb").references}
    assert references == {(False, date(2020, 1, 31)), (False, None), (True, None)}
    assert summary.errors["alice"].startswith("Line 3: '01/02/2020' could be")
    assert "no person" in summary.errors["(line 5)"]


def test_an_empty_cell_under_genuine_is_not_taken_for_yes(office, empty):
    table = office.table("person,file,genuine", "bob,in/bob-5.png,yes", "bob,in/bob-6.png,")
    assert "Line 3" in enroll_all(empty, table).errors["bob"]


def test_someone_elses_signature_is_named_and_held(office, empty):
    shutil.copy(office.folder / "in/alice-5.png", office.folder / "people/bob")
    (held,) = enroll_all(empty, office.folder / "people").held
    assert held.person == "bob"
    assert held.reference.name.endswith("alice-5.png")


def test_a_table_of_measurements_is_a_roster(office):
    table = office.table(
        "person,label,slant,ink", "ann,genuine,1,2", "ben,genuine,3,4", "ann,forged,5,6"
    )
    with open_roster(table) as (total, roster):
        found = [
            (person, each.forgery, sorted(each.source.values))
            for person, specimens in roster
            for each in specimens
        ]
    assert total == 2
    assert found == [("ann", False, [1, 2]), ("ann", True, [5, 6]), ("ben", False, [3, 4])]


@pytest.mark.parametrize(
    ("name", "cause"),
    [("people/bob", "folder for each"), ("lost.csv", "No such"), ("checks.csv", "person and file")],
)
def test_what_is_no_roster_is_refused(office, empty, name, cause):
    office.table("person,scan", "bob,in/bob-5.png")
    with pytest.raises(BadInput, match=cause):
        enroll_all(empty, office.folder / name)
