"""Tables as spreadsheets save them: CSV, TSV and XLSX, read as a stream of text cells.

Messages name the line but not the file, which the caller knows.
"""

import csv
import io
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from itertools import chain, islice
from pathlib import Path
from typing import IO, NamedTuple

import numpy as np
from numpy.typing import NDArray

from paraph.errors import BadInput, TooLarge
from paraph.reading.cells import parse_number, quoted, readings
from paraph.signatures.measurements import column_key

MAX_LINE_CHARACTERS = 1 << 20
MAX_WORKBOOK_BYTES = 1 << 30
#: The header must be among this many rows at the top.
HEADER_ROWS = 30

#: A line number and its cells, as they stand in the file.
Record = tuple[int, list[str]]
#: Given a row's cells as `column_key` spells them, tells whether it is the header.
HeaderTest = Callable[[list[str]], bool]


class NotATable(BadInput):
    """The file is not a table, or has no header that the caller accepts."""


class Row(NamedTuple):
    """One row of data, with a stripped cell for each column of the header."""

    line: int
    cells: list[str]
    #: Whether there were filled cells past the header's last; they are not in `cells`.
    overflow: bool = False


class Table:
    """A header and the rows below it, which can be read once. Empty rows are skipped."""

    def __init__(self, header: list[str], records: Iterator[Record], separator: str = "") -> None:
        self.header = [cell.strip() for cell in header]
        while not self.header[-1]:
            self.header.pop()
        self.keys = [column_key(cell) for cell in self.header]
        self._records = records
        # Semicolons are how spreadsheets save where 1.234 is a thousand and more.
        self._point_in_doubt = separator == ";"
        self._mark: str | None = None

    def column(self, *names: str) -> int | None:
        """The index of the column with the first of these names that the table has."""
        for key in map(column_key, names):
            if self.keys.count(key) > 1:
                raise BadInput(f"Two columns are named {quoted(key)}.")
            if key in self.keys:
                return self.keys.index(key)
        return None

    def __iter__(self) -> Iterator[Row]:
        return self._rows(self._records)

    def numbers(
        self, columns: Sequence[int], blank: bool = False, max_rows: int = 1_000_000
    ) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
        """Read all remaining rows: their line numbers, and their values as `parse` gives them."""
        records = list(islice(self._records, max_rows + 1))
        if len(records) > max_rows:
            raise TooLarge(f"The table has more than {max_rows:,} rows.")
        values = self._plain([cells for _, cells in records])
        if values is not None and values.shape == (len(records), len(self.keys)):
            return np.array([line for line, _ in records]), values[:, columns]
        rows = list(self._rows(records))
        return np.array([row.line for row in rows], np.int64), self.parse(rows, columns, blank)

    def parse(
        self, rows: Sequence[Row], columns: Sequence[int], blank: bool = False
    ) -> NDArray[np.float64]:
        """The finite numbers in these cells. With `blank`, an empty cell gives NaN.

        The first cell that shows whether the table has decimal points or commas settles the rest.
        """
        if long := next((row for row in rows if row.overflow), None):
            raise BadInput(f"Line {long.line} has more cells than the header.")
        texts = [[row.cells[column] for column in columns] for row in rows]
        if rows and (values := self._plain(texts)) is not None:
            return values
        telling = (found for found in map(readings, chain(*texts)) if len(found) == 1)
        self._mark = self._mark or next(chain.from_iterable(telling), None)
        values = np.full((len(rows), len(columns)), np.nan)
        for row, out in zip(rows, values, strict=True):
            for index, column in enumerate(columns):
                if row.cells[column] or not blank:
                    out[index] = self._number(row, column)
        return values

    def _number(self, row: Row, column: int) -> float:
        text = row.cells[column]
        mark = self._mark or (None if self._point_in_doubt or "," in text else ".")
        try:
            return parse_number(text, mark)
        except BadInput as error:
            name = quoted(self.header[column])
            raise BadInput(f"Line {row.line}, column {name}: {error}") from None

    def _plain(self, texts: list[list[str]]) -> NDArray[np.float64] | None:
        """The quick way, for cells that all hold numbers as programs write them."""
        if self._mark == "." or not (self._mark or self._point_in_doubt):
            with suppress(ValueError):
                values = np.array(texts, dtype=np.float64)
                if np.isfinite(values).all():
                    return values
        return None

    def _rows(self, records: Iterable[Record]) -> Iterator[Row]:
        width = len(self.keys)
        for line, raw in records:
            cells = [cell.strip() for cell in raw]
            if any(cells):
                padding = [""] * (width - len(cells))
                yield Row(line, cells[:width] + padding, any(cells[width:]))


@contextmanager
def open_table(
    source: bytes | str | os.PathLike[str],
    is_header: HeaderTest | None = None,
    max_workbook_bytes: int = MAX_WORKBOOK_BYTES,
) -> Iterator[Table]:
    """Open a table, recognised by its content, and skip any title rows above its header.

    The header is the first row that passes `is_header`; by default, the first that is as full as
    the data. Of a workbook, the first visible sheet that has a header is read.
    """
    with ExitStack() as stack:
        try:
            file: IO[bytes] = (
                io.BytesIO(source)
                if isinstance(source, bytes)
                else stack.enter_context(Path(source).open("rb"))
            )
            start = file.read(4)
            file.seek(0)
        except OSError as error:
            raise BadInput(f"Cannot read the table: {error.strerror or error}.") from error
        if not start:
            raise NotATable("The file is empty.")
        if start == b"\xd0\xcf\x11\xe0":
            raise NotATable("This is an XLS or a password-protected workbook. Save it as XLSX.")
        if start == b"PK\x03\x04":
            from paraph.reading.workbook import open_sheets

            sheets = stack.enter_context(open_sheets(file, max_workbook_bytes))
            table = _first_sheet(sheets, is_header)
        else:
            text = stack.enter_context(io.TextIOWrapper(file, encoding="utf-8-sig", newline=""))
            table = _delimited(_lines(text), is_header)
        if table is None:
            raise NotATable(f"None of the first {HEADER_ROWS} rows names the columns needed.")
        yield table


def _first_sheet(sheets: list[Iterator[Record]], is_header: HeaderTest | None) -> Table | None:
    for records in sheets:
        top = list(islice(records, HEADER_ROWS))
        if (index := _find_header([cells for _, cells in top], is_header)) is not None:
            return Table(top[index][1], chain(top[index + 1 :], records))
    return None


def _delimited(lines: Iterator[str], is_header: HeaderTest | None) -> Table | None:
    """Take the separator that gives the earliest header, and then the widest."""
    top = list(islice(lines, HEADER_ROWS))
    text = "".join(top)
    found = []
    for separator in (each for each in ",;\t|" if each in text):
        with suppress(csv.Error):
            reader = csv.reader(top, delimiter=separator, skipinitialspace=True)
            rows = [(reader.line_num, cells) for cells in reader]
            if (index := _find_header([cells for _, cells in rows], is_header)) is not None:
                line, header = rows[index]
                found.append((line, -len(header), separator, header))
    if not found:
        return None
    line, _, separator, header = min(found)
    return Table(header, _records(chain(top[line:], lines), separator, line), separator)


def _find_header(rows: list[list[str]], is_header: HeaderTest | None) -> int | None:
    if is_header is not None:
        keys = ([column_key(cell) for cell in cells] for cells in rows)
        return next((index for index, row in enumerate(keys) if any(row) and is_header(row)), None)
    # The first cell is not counted, since an index column has no name. The fullest row may be a
    # faulty one, so the second fullest sets the bar.
    filled = [sum(1 for cell in cells[1:] if cell.strip()) for cells in rows]
    bar = max([1, *sorted(filled)[-2:-1]])
    return next((index for index, count in enumerate(filled) if count >= bar), None)


def _lines(text: IO[str]) -> Iterator[str]:
    try:
        while line := text.readline(MAX_LINE_CHARACTERS + 1):
            if len(line) > MAX_LINE_CHARACTERS:
                raise NotATable(f"A line is longer than {MAX_LINE_CHARACTERS:,} characters.")
            yield line
    except UnicodeDecodeError as error:
        raise NotATable("The table is not UTF-8 text. Save it as CSV UTF-8 or XLSX.") from error


def _records(lines: Iterator[str], separator: str, above: int) -> Iterator[Record]:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    line = above + 1
    try:
        for cells in reader:
            if cells:
                yield line, cells
            line = above + reader.line_num + 1
    except csv.Error as error:
        raise BadInput(f"Line {line} has a misplaced quote or too long a cell.") from error
