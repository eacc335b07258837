"""Writing CSV, TSV, XLSX or JSON Lines, a row at a time. No cell can run as a formula."""

import csv
import io
import json
import re
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import IO

from paraph.errors import BadInput, TooLarge
from paraph.signatures.measurements import column_key

Cell = str | float | None
Writer = Callable[[IO[bytes], Sequence[str], Iterable[Sequence[Cell]]], None]

XLSX_ROWS = 1_048_575
JSON_LINES = (".jsonl", ".ndjson")

# The start of a formula, unless it is only a signed number. A spreadsheet that expects semicolons
# or tabs splits the cell there, so what follows those counts as a start too.
_FORMULA = re.compile(
    r"""(^|[;\t\r\n])(?![-+]\d[\d.,]*(?:$|;))(?=[ "]*[-+=@\uff0d\uff0b\uff1d\uff20])"""
)
_NOT_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def writer_for(path: Path, rows: int = 0) -> Writer:
    """The writer that the file's ending asks for."""
    ending = path.suffix.lower()
    if ending not in _WRITERS:
        raise BadInput(f"Cannot tell the format of {path}: end it in .csv, .tsv, .xlsx or .jsonl.")
    if ending == ".xlsx" and rows > XLSX_ROWS:
        raise TooLarge(f"An XLSX sheet holds {XLSX_ROWS:,} rows, not {rows:,}. Use .csv or .jsonl.")
    return _WRITERS[ending]


def refuse_clash(table: Path, header: Sequence[str], added: Sequence[str]) -> None:
    """Refuse a table that has a column with the name of one that is to be added."""
    taken = set(map(column_key, added))
    if clash := next((name for name in header if column_key(name) in taken), None):
        raise BadInput(f"{table} has a column named {clash}, which the results need. Rename it.")


def _write_text(
    file: IO[bytes], header: Sequence[str], rows: Iterable[Sequence[Cell]], *, dialect: str
) -> None:
    def inert(row: Sequence[Cell]) -> list[Cell]:
        return [_FORMULA.sub(r"\1'", cell) if isinstance(cell, str) else cell for cell in row]

    text = io.TextIOWrapper(file, "utf-8", "backslashreplace", newline="")
    try:
        writer = csv.writer(text, dialect)
        writer.writerow(inert(header))
        writer.writerows(map(inert, rows))
    finally:
        text.detach()


def _write_xlsx(file: IO[bytes], header: Sequence[str], rows: Iterable[Sequence[Cell]]) -> None:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    book = Workbook(write_only=True)
    sheet = book.create_sheet("Results")
    sheet.freeze_panes = "A2"

    def inert(value: Cell) -> object:
        if not isinstance(value, str):
            return value
        if not value:
            return None
        cell = WriteOnlyCell(sheet, _NOT_XML.sub(lambda odd: f"_x{ord(odd[0]):04X}_", value))
        cell.data_type = "s"
        return cell

    sheet.append([inert(name) for name in header])
    for row in rows:
        sheet.append([inert(value) for value in row])
    book.save(file)


def _write_json_lines(
    file: IO[bytes], header: Sequence[str], rows: Iterable[Sequence[Cell]]
) -> None:
    keys: list[str] = []
    for number, name in enumerate(header, 1):
        keys.append(name if name and name not in keys else f"{name} (column {number})".lstrip())
    for row in rows:
        file.write(json.dumps(dict(zip(keys, row, strict=True))).encode() + b"\n")


_WRITERS: dict[str, Writer] = {
    ".csv": partial(_write_text, dialect="excel"),
    ".tsv": partial(_write_text, dialect="excel-tab"),
    ".xlsx": _write_xlsx,
    **dict.fromkeys(JSON_LINES, _write_json_lines),
}
