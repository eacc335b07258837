import csv
import io
import json
import re
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from paraph.batch.writing import XLSX_ROWS, writer_for
from paraph.errors import BadInput, TooLarge

FORMULAS = [
    "=1+1",
    "+A1",
    "-2+3",
    "@SUM(A1)",
    "\t=1",
    "\r=1",
    " =1",
    "\uff1d1",
    "-1e5+cmd|' /C'!A0",
]


def written(name, header, rows):
    file = io.BytesIO()
    writer_for(Path(name))(file, header, iter(rows))
    return file.getvalue()


def csv_rows(data, delimiter=","):
    return list(csv.reader(io.StringIO(data.decode(), newline=""), delimiter=delimiter))


def runs(cell):
    return cell.lstrip(' "\t\r\n')[:1] in tuple("=+-@\uff1d") and not re.fullmatch(
        r'[-+]\d[\d.,]*"?', cell
    )


@pytest.mark.parametrize("formula", FORMULAS)
@pytest.mark.parametrize(("name", "delimiter"), [("a.csv", ","), ("a.tsv", "\t")])
def test_text_cells_and_headers_are_not_formulas(formula, name, delimiter):
    for (cell,) in csv_rows(written(name, [formula], [[formula]]), delimiter):
        assert not runs(cell)
        assert cell.replace("'", "") == formula.replace("'", "")


@given(st.text('=+-@;\t\r\n "a1.', max_size=8))
def test_no_cell_is_a_formula_where_the_list_separator_is_a_semicolon(text):
    data = written("a.csv", ["one", "two"], [["a", text]])
    assert not any(runs(cell) for row in csv_rows(data) for cell in row)
    assert not any(runs(cell) for line in data.decode().splitlines() for cell in line.split(";"))


def test_ordinary_cells_are_unchanged():
    row = ["00123", "-12.50", "+4420", "a-b", "me@example.org", "Ünal; Ö", 'say "hi"']
    assert csv_rows(written("a.csv", list("abcdefghi"), [[*row, -1.25, None]]))[1] == [
        *row,
        "-1.25",
        "",
    ]


def test_xlsx_keeps_text_as_text_and_scores_as_numbers():
    data = written(
        "a.XLSX", ["=id", "b", "c", "d", "e"], [["00123", "=1+1", -1.5, "a\x1bb", "#N/A"]]
    )
    header, row = openpyxl.load_workbook(io.BytesIO(data)).active.iter_rows()
    assert [cell.value for cell in row] == ["00123", "=1+1", -1.5, "a_x001B_b", "#N/A"]
    assert [cell.data_type for cell in (header[0], *row)] == ["s", "s", "s", "n", "s", "s"]


def test_json_lines_lose_no_column_to_a_repeated_or_missing_name():
    data = written("a.jsonl", ["note", "note", ""], [["a", "=b", None]])
    assert json.loads(data) == {"note": "a", "note (column 2)": "=b", "(column 3)": None}


def test_an_unknown_ending_and_an_overlong_sheet_are_refused():
    with pytest.raises(BadInput, match=r"\.csv"):
        writer_for(Path("results.xls"))
    with pytest.raises(TooLarge, match="1,048,575"):
        writer_for(Path("results.xlsx"), XLSX_ROWS + 1)
