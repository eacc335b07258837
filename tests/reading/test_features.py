import pytest

from paraph.errors import BadInput, TooLarge
from paraph.intake import gather
from paraph.reading.features import MAX_ROWS, read_measurements, read_people
from paraph.signatures import Measurements

ROW = Measurements({"slant": 0.25, "loop count": 3})


@pytest.mark.parametrize(
    "saved",
    [
        "slant,loop count\n0.25,3\n",
        "Loop_Count;SLANT\n3;0,25\n",
        "Exported,today\n\n,person,label,slant,loop count,file\n0,7,genuine,0.25,3,a.png\n",
        "id,signed,slant,loop count,branch,unused\n17,2024-01-31,0.25,3,North,\n",
    ],
)
def test_features_are_found_by_name_among_other_columns(saved):
    assert [row.digest for row in gather(saved.encode()).signatures] == [ROW.digest]


def test_columns_may_be_numbered():
    (row,) = read_measurements(b",0,1\n0,0.5,0.75\n")
    assert (row.names, row.values.tolist()) == (("0", "1"), [0.5, 0.75])


@pytest.mark.parametrize("data", [b"", b"\xff\xfe\x00", b"Hello, world", b"a,b\nc,d\n"])
def test_other_files_are_not_measurements(data):
    assert read_measurements(data) is None


@pytest.mark.parametrize(
    ("heading", "genuine", "forged"),
    [
        ("label", "Genuine", "FORGERY"),
        ("genuine", "1", "0"),
        ("type", "real", "fake"),
        ("is_forged", "no", "TRUE"),
    ],
)
def test_rows_are_grouped_by_person_and_label(heading, genuine, forged):
    table = f"Writer,{heading},a\n007,{genuine},1\n7,{genuine},2\n007,{forged},3\n"
    people = read_people(table.encode())
    assert {
        name: [[row.values[0] for row in side] for side in rows] for name, rows in people.items()
    } == {"007": [[1], [3]], "7": [[2], []]}


@pytest.mark.parametrize(
    ("saved", "message"),
    [
        ("person,a\nann,1\nbob,2\n", "2 people"),
        ("label,a\ngenuine,1\nforged,2\n", "both genuine and forged"),
        ("label,a\n1,1\n", "Line 2: the label '1' is neither"),
        ("person,a,b\nann,1,1\n,2,2\n", "Line 3 names no person"),
        ("file,a\nx,1\nTotal,1\n", "Line 3 is a row of totals"),
        ("0.5,1.5\n2.5,3.5\n", "must name its columns"),
        ("a,b\nmm,s\n1,2\n3,4\n", "Line 2, column 'a': 'mm' is not a number"),
        ("a,b\n1,2\n3,4\n5,\n", "Line 4, column 'b': The number is missing"),
        ("a,A\n1,2\n", "'a' is given twice"),
    ],
)
def test_a_doubtful_table_is_refused(saved, message):
    with pytest.raises(BadInput, match=message):
        read_measurements(saved.encode())


def test_only_a_table_of_many_people_may_be_long():
    table = b"person,a\n" + b"ann,1\n" * (MAX_ROWS + 1)
    assert len(read_people(table)["ann"].genuine) == MAX_ROWS + 1
    with pytest.raises(TooLarge):
        read_measurements(table)
    with pytest.raises(BadInput, match="column named person"):
        read_people(b"a,b\n1,2\n")


def test_measurements_are_stored_exactly():
    row = Measurements(["é", "b"], [1 / 3, -1e-300])
    assert Measurements.from_bytes(row.to_bytes()).values.tolist() == [-1e-300, 1 / 3]
    with pytest.raises(BadInput, match="format 2"):
        Measurements.from_bytes(b'{"version": 2}')


@pytest.mark.parametrize(
    ("names", "values", "message"),
    [
        (["a"], [float("nan")], "'a' is not a finite"),
        (["a"], [1, 2], "shape"),
        (["a"], ["x"], "must be numbers"),
        ([], [], "at least one"),
    ],
)
def test_bad_measurements_are_refused(names, values, message):
    with pytest.raises(BadInput, match=message):
        Measurements(names, values)
