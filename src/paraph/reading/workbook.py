"""The rows of an XLSX workbook, as text."""

import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import datetime, time
from typing import IO, Any

import openpyxl

from paraph.errors import BadInput, ParaphError, TooLarge

#: The most rows that a sheet can have.
_SHEET_ROWS = 1_048_576


@contextmanager
def open_sheets(file: IO[bytes], max_bytes: int) -> Iterator[list[Iterator[tuple[int, list[str]]]]]:
    """Open the visible sheets, each as a stream of row numbers and cells."""
    with _naming_damage():
        with zipfile.ZipFile(file) as archive:
            if sum(member.file_size for member in archive.infolist()) > max_bytes:
                raise TooLarge(f"The workbook unpacks to more than {max_bytes >> 20} MB.")
        # openpyxl warns of styles and extensions that it skips; only values matter here.
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            book = openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)
    with closing(book):
        yield [_rows(sheet) for sheet in book.worksheets if sheet.sheet_state == "visible"]


@contextmanager
def _naming_damage() -> Iterator[None]:
    try:
        yield
    except (ParaphError, MemoryError):
        raise
    except Exception as error:  # openpyxl passes on whatever its zip and XML readers raise
        raise BadInput("The file is not an XLSX workbook, or it is damaged.") from error


def _rows(sheet: Any) -> Iterator[tuple[int, list[str]]]:
    with _naming_damage():
        sheet.reset_dimensions()  # some programs state a size that is too small
        for line, cells in enumerate(sheet.iter_rows(), 1):
            if line > _SHEET_ROWS:
                raise TooLarge(f"The sheet has more than {_SHEET_ROWS:,} rows.")
            if cells:
                yield line, [_text(cell) for cell in cells]


def _text(cell: Any) -> str:
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, datetime):
        return (value.date() if value.time() == time() else value).isoformat()
    if type(value) in (int, float) and value % 1 == 0:
        # The id 00123 is often stored as 123 with the format 00000.
        digits = len(cell.number_format) if re.fullmatch("0+", cell.number_format) else 1
        return f"{int(value):0{digits}}"
    return str(value)
