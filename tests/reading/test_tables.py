import csv
import io
import zipfile
from datetime import date, datetime

import numpy as np
import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from paraph.errors import BadInput, TooLarge
from paraph.reading.cells import parse_date, parse_number
from paraph.reading.tables import MAX_LINE_CHARACTERS, NotATable, open_table

CLEAN = "person,size\n00123,1234.5\nZoë,-0.25\n"


def has_person(keys):
    return "person" in keys


def read(data, is_header=has_person):
    with open_table(data.encode() if isinstance(data, str) else data, is_header) as table:
        rows = list(table)
        people = [row.cells[table.column("person")] for row in rows]
        return people, table.parse(rows, [table.column("size")]).ravel().tolist()


def workbook(*sheets, edit=None):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    if edit:
        edit(book)
    buffer = io.BytesIO()
    book.save(buffer)
    return buffer.getvalue()


@pytest.mark.parametrize("is_header", [has_person, None])
@pytest.mark.parametrize(
    "saved",
    [
        CLEAN,
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", ";"),
        CLEAN.replace(",", ", "),
        CLEAN.replace("\n", ",\n"),
        CLEAN.replace("\n", "\n\n,\n  \n"),
        "Sizes,\n\n" + CLEAN,
        "sep=;\nPERSON ; Size\n00123;1.234,5\nZoë;\N{MINUS SIGN}0,25",
        'size,person\n"1,234.5","00123"\n-2.5e-1,Zoë',
        "person;size\n00123;1\N{NO-BREAK SPACE}234,5\nZoë;-,25",
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(saved, is_header):
    assert read(saved, is_header) == (["00123", "Zoë"], [1234.5, -0.25])


def test_a_workbook_gives_what_its_cells_show():
    def edit(book):
        book.worksheets[0].sheet_state = "hidden"
        book.active = 2
        book.worksheets[2]["A4"].number_format = "00000"

    hidden, cover = [["person", "size"], ["wrong", 1]], [["About this file"]]
    rows = [["Title"], [], ["Person", "Size", "On"], [123, 1.234, datetime(2024, 1, 2)], [7.0, 2]]
    with open_table(workbook(hidden, cover, rows, edit=edit), has_person) as table:
        assert [(row.line, row.cells) for row in table] == [
            (4, ["00123", "1.234", "2024-01-02"]),
            (5, ["7", "2", ""]),
        ]


def test_lines_are_counted_as_an_editor_counts_them():
    with open_table(b'Title\n\nperson,note\na,"two\nlines"\n\nb,x,y\n', has_person) as table:
        assert [(row.line, row.overflow) for row in table] == [(4, False), (7, True)]


def test_rows_stream_from_a_path(tmp_path):
    path = tmp_path / "long.csv"
    path.write_bytes(b"person,size\n" + b"a,1\n" * 100_000 + b"\xff")
    with open_table(path, has_person) as table:
        assert next(iter(table)).cells == ["a", "1"]
        with pytest.raises(BadInput, match="UTF-8"):
            list(table)


def test_numbers_reads_chosen_columns_and_blanks():
    with open_table(b"x,y,z\n1,2,3\n\n4,5,6\n") as table:
        lines, values = table.numbers([2, 0])
    assert (lines.tolist(), values.tolist()) == ([2, 4], [[3, 1], [6, 4]])
    with open_table(b"x,y,z\n1,,3\n4,5,6\n") as table:
        np.testing.assert_array_equal(table.numbers([1], blank=True)[1], [[np.nan], [5]])
    with open_table(b"x,y\n1,2\n3,4\n") as table, pytest.raises(TooLarge, match="more than 1 "):
        table.numbers([0], max_rows=1)


@pytest.mark.parametrize(
    ("saved", "message"),
    [
        ("", "empty"),
        ("a,b\n1,2\n", "names the columns"),
        ("person,size,Size\na,1,2\n", "Two columns are named 'size'"),
        ('person,size\na,"1,234"\n', "Line 2.*could be 1.234 or 1234"),
        ("person;size\na;1.234\n", "Line 2.*could be 1.234 or 1234"),
        ("person;size\na;1,5\nb;2.5\n", "Line 3.*does not use ','"),
        ("person,size\na,1,5\n", "Line 2 has more cells"),
        ("person,size\na,1\nb,NaN\n", "Line 3, column 'size': 'NaN' is not a number"),
        ("person,size\na,1e999\n", "not a number"),
        ("person,size\na,\n", "Line 2.*missing"),
        ('person,size\na,1\n"b,2\nc,3\n', "Line 3 has a misplaced quote"),
        ("person,size\na,\x1b[31m\n", r"'\\x1b\[31m'"),
        pytest.param("x" * (MAX_LINE_CHARACTERS + 1), "longer than", id="long"),
        (CLEAN.encode("utf-16"), "UTF-8"),
        (b"\xd0\xcf\x11\xe0 and so on", "Save it as XLSX"),
        (b"PK\x03\x04 cut short", "damaged"),
    ],
)
def test_a_bad_table_gets_a_message_that_names_the_cause(saved, message):
    with pytest.raises(BadInput, match=message):
        read(saved)


def test_a_workbook_that_unpacks_past_the_limit_is_refused():
    data = workbook([["person", "size"], ["a", 1]])
    with pytest.raises(TooLarge, match="unpacks"), open_table(data, max_workbook_bytes=100):
        pass


def test_entities_in_a_workbook_are_not_expanded():
    buffer = io.BytesIO()
    source = zipfile.ZipFile(io.BytesIO(workbook([["person", "size"], ["a", 1]])))
    with zipfile.ZipFile(buffer, "w") as target:
        for name in source.namelist():
            prefix = b'<!DOCTYPE w [<!ENTITY e "x">]>' * name.endswith("sheet1.xml")
            target.writestr(name, prefix + source.read(name))
    with pytest.raises(BadInput, match="damaged"):
        read(buffer.getvalue())


def test_text_that_is_no_table_is_told_apart():
    with pytest.raises(NotATable), open_table(b"Dear reader\nGoodbye\n"):
        pass


@given(
    st.lists(st.tuples(st.text(min_size=1), st.floats(allow_nan=False, allow_infinity=False))),
    st.sampled_from(",\t"),
)
def test_what_csv_writes_is_read_back(rows, separator):
    rows = [(name.strip(), size) for name, size in rows if name.strip()]
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([("person", "size"), *rows])
    assert read(text.getvalue()) == ([name for name, _ in rows], [size for _, size in rows])


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("0.005", 0.005),
        ("0,005", 0.005),
        ("1.234.567", 1234567),
        ("1'234.5", 1234.5),
        ("1e-3", 1e-3),
    ],
)
def test_numbers_with_one_meaning_are_read(text, value):
    assert parse_number(text) == value


@pytest.mark.parametrize(
    "text",
    ["2024-01-31", "2024-01-31 09:30", "31/01/2024", "1/31/2024", "31.01.2024", "31 Jan 2024"],
)
def test_dates_with_one_meaning_are_read(text):
    assert parse_date(text) == date(2024, 1, 31)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("01/02/2024", "2024-01-02 or 2024-02-01"),
        ("45322", "not a date"),
        ("1/31/24", "not a date"),
    ],
)
def test_doubtful_dates_are_refused(text, message):
    with pytest.raises(BadInput, match=message):
        parse_date(text)
