"""A batch's results again, with what the reviewers decided since."""

import json
import os
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from itertools import chain
from pathlib import Path

from paraph.batch.listing import naming
from paraph.batch.ticket import is_taken
from paraph.batch.writing import JSON_LINES, Cell, refuse_clash, writer_for
from paraph.errors import BadInput, Conflict, NotFound
from paraph.files import replacing
from paraph.pools import chunked
from paraph.reading.cells import readings
from paraph.reading.tables import NotATable, open_table
from paraph.registry import Check, Registry
from paraph.signatures.measurements import column_key

COLUMNS = ("outcome", "waiting", "reviewer", "reviewed_at", "review_note")
_CHUNK_ROWS = 500


def export_outcomes(
    registry: Registry,
    results: str | os.PathLike[str],
    output: str | os.PathLike[str],
    *,
    overwrite: bool = False,
    progress: Callable[[int, int], None] | None = None,
) -> dict[str, int]:
    """Copy `results` to `output`, adding each row's final outcome. Rows are matched by `check_id`.

    Returns how many rows are accept, review, reject or error, and how many are still `waiting`.
    """
    results, output = Path(results), Path(output)
    with _open_results(results) as (header, rows):
        refuse_clash(results, header, COLUMNS)
        total = sum(1 for _ in rows)
    write = writer_for(output, total)
    if output.exists() and output.samefile(results):
        raise Conflict(f"The outcomes cannot take the place of {results}. Choose another output.")
    if is_taken(output) and not overwrite:
        raise Conflict(f"{output} already exists. Choose another output, or add --overwrite.")
    counts = Counter(dict.fromkeys(("accept", "review", "reject", "error", "waiting"), 0))

    def final(rows: Iterator[list[Cell]], column: int) -> Iterator[list[Cell]]:
        for chunk in chunked(rows, _CHUNK_ROWS):
            ids = [str(row[column]) for row in chunk.values() if row[column]]
            checks = {check.id: check for check in registry.checks(ids=ids, limit=None)}
            if unknown := next((each for each in ids if each not in checks), None):
                raise NotFound(f"The check {unknown} is not in {registry.name}.")
            for row in chunk.values():
                check = checks.get(str(row[column]))
                counts[str(check.outcome) if check else "error"] += 1
                counts["waiting"] += bool(check and check.waiting)
                yield [*row, *_cells(check)]
            if progress:
                progress(max(chunk), total)

    with _open_results(results) as (header, rows), replacing(output) as file:
        column = [column_key(name) for name in header].index("check id")
        write(file, [*header, *COLUMNS], final(rows, column))
    return dict(counts)


def _cells(check: Check | None) -> list[Cell]:
    if check is None:
        return [None] * len(COLUMNS)
    cells: list[Cell] = [str(check.outcome), "yes" if check.waiting else "no"]
    if (review := check.review) is None:
        return [*cells, None, None, None]
    return [*cells, review.reviewer, review.time.isoformat(timespec="seconds"), review.note]


@contextmanager
def _open_results(path: Path) -> Iterator[tuple[Sequence[str], Iterator[list[Cell]]]]:
    with ExitStack() as stack:
        with naming(path):
            if path.suffix.lower() in JSON_LINES:
                lines = _json_lines(path)
                header = [str(name) for name in next(lines)]
            else:
                try:
                    table = stack.enter_context(open_table(path, lambda keys: "check id" in keys))
                except NotATable as error:
                    raise BadInput(f"{error} A batch's results have check_id.") from error
                score = table.column("score")
                header, lines = table.header, (_scored(row.cells, score) for row in table)
        yield header, lines


def _scored(cells: Sequence[str], column: int | None) -> list[Cell]:
    """The cells, with the score a number again."""
    row: list[Cell] = list(cells)
    if column is not None:
        row[column] = min(readings(cells[column]).values(), key=abs, default=cells[column])
    return row


def _json_lines(path: Path) -> Iterator[list[Cell]]:
    """The keys of the first line, and then each line's values."""
    try:
        with path.open(encoding="utf-8-sig") as file:
            records = (json.loads(line) for line in file if line.strip())
            first = next(records, None)
            keys = list(first or ["check_id"])
            keys.index("check_id")
            yield keys
            for record in chain([first] if first else [], records):
                yield [record[key] for key in keys]
    except OSError as error:
        raise BadInput(f"Cannot read the results: {error.strerror}.") from error
    except (ValueError, TypeError, KeyError) as error:
        raise BadInput("These are not the JSON Lines that a batch writes.") from error
