"""Tables that list signature files: a `person` and a `file` a row, and where to look."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import NamedTuple

from paraph.errors import BadInput
from paraph.reading.places import SIDE_NAMES, SIDES, parse_box, whole_number
from paraph.reading.tables import NotATable, Row, Table, open_table

_PERSON = ("person", "person id")
_FILE = ("file", "file name", "filename", "path")


class Document(NamedTuple):
    """A file, and where in it to look."""

    path: Path
    page: int | None = None
    box: tuple[int, ...] | None = None


class Listing:
    """The rows of such a table, read once. Paths are relative to the table's folder."""

    def __init__(self, table: Table, path: Path) -> None:
        self.header = table.header
        self._table = table
        self._path = path
        self._folder = path.absolute().parent
        self._person = self.column(*_PERSON)
        self._file = self.column(*_FILE)
        self._page = self.column("page")
        self._box = self.column("box")
        self._sides = [self.column(f"box {side}", side, side[0]) for side in SIDES]

    def __iter__(self) -> Iterator[Row]:
        with naming(self._path):
            yield from self._table

    def column(self, *names: str) -> int | None:
        """The index of the column with the first of these names that the table has."""
        with naming(self._path):
            return self._table.column(*names)

    def person(self, row: Row) -> str:
        if not (person := cell(row, self._person)):
            raise BadInput("The row names no person.")
        return person

    def path(self, row: Row) -> Path:
        """The file that the row names. Windows' backslashes and quotes are understood."""
        name = cell(row, self._file).strip('"')
        return self._folder / name.replace("\\", "/")

    def document(self, row: Row) -> Document:
        if row.overflow:
            raise BadInput("The row has more cells than the header. Is a comma unquoted?")
        if not cell(row, self._file):
            raise BadInput("The row names no file.")
        page = cell(row, self._page)
        box = cell(row, self._box)
        sides = [cell(row, column) for column in self._sides]
        if not box and None not in self._sides and any(sides):
            place: tuple[int, ...] | None = tuple(map(whole_number, sides, SIDE_NAMES))
        else:
            place = parse_box(box) if box else None
        return Document(self.path(row), whole_number(page, "page") if page else None, place)


def cell(row: Row, column: int | None) -> str:
    """The row's cell in a column that the table may lack."""
    return "" if column is None else row.cells[column]


class NotAListing(BadInput):
    """The file has no header with the columns `person` and `file`."""


@contextmanager
def open_listing(path: Path) -> Iterator[Listing]:
    """Open a table that has the columns `person` and `file`."""

    def is_header(keys: list[str]) -> bool:
        return not set(keys).isdisjoint(_PERSON) and not set(keys).isdisjoint(_FILE)

    with ExitStack() as stack:
        with naming(path):
            if path.exists() and not path.is_file():
                raise BadInput("A table must be an ordinary file, since it is read twice.")
            try:
                table = stack.enter_context(open_table(path, is_header))
            except NotATable as error:
                raise NotAListing(f"{error} It needs the columns person and file.") from error
        yield Listing(table, path)


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Say which file an error is about."""
    try:
        yield
    except BadInput as error:
        raise type(error)(f"{path}: {error}") from error
