"""Results go to standard output; notes and progress go to standard error.

Users' text stays text: it is never read as markup, and control codes are shown escaped.
"""

import json
import sys
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from datetime import datetime
from typing import Any

import typer

_REORDERING = frozenset("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069")
_UNPRINTABLE = frozenset({"Cc", "Cs", "Zl", "Zp"})


def plain(value: object) -> str:
    """One line of text that cannot steer a terminal."""
    text = str(value)
    if text.isprintable():
        return text
    return "".join(
        ascii(letter)[1:-1]
        if letter in _REORDERING or unicodedata.category(letter) in _UNPRINTABLE
        else letter
        for letter in text
    )


def say(line: object = "", *, colour: str | None = None) -> None:
    """Print one line of a result."""
    text = plain(line)
    typer.echo(typer.style(text, fg=colour, bold=True) if colour else text)


def note(line: object) -> None:
    """Print one line that is not part of the result."""
    print(plain(line), file=sys.stderr)


def say_json(value: Any) -> None:
    """Print a result as one JSON document. Dates and paths become text."""
    print(json.dumps(value, indent=2, allow_nan=False, default=_as_text))


def say_json_list(values: Iterable[Any]) -> None:
    """Print a JSON list, an item a line, without holding it in memory."""
    opening = "["
    for value in values:
        sys.stdout.write(f"{opening}\n  {json.dumps(value, allow_nan=False, default=_as_text)}")
        opening = ","
    print("[]" if opening == "[" else "\n]")


def _as_text(value: Any) -> str:
    return str(value.isoformat() if hasattr(value, "isoformat") else value)


def say_table(headings: Sequence[str], rows: Iterable[Sequence[object]], indent: str = "") -> None:
    """Print aligned columns. No cell is cut or wrapped, so ids can be copied."""
    from rich.cells import cell_len

    lines = [["" if cell is None else plain(cell) for cell in row] for row in [headings, *rows]]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        cells = zip(line, widths, strict=True)
        padded = (cell + " " * (width - cell_len(cell)) for cell, width in cells)
        say(indent + "  ".join(padded).rstrip())


def count(number: int, one: str, many: str | None = None) -> str:
    """A number with its noun: "1 person", "2 people"."""
    return f"{number:,} {one if number == 1 else many or one + 's'}"


def moment(time: datetime) -> str:
    """A time as tables show it: in UTC, to the second."""
    return f"{time:%Y-%m-%d %H:%M:%S}"


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[int, int], None]]:
    """A `progress(done, total)` callback. Nothing is drawn or imported until it is called.

    A terminal gets a bar. A log gets a line for each tenth of the work.
    """
    show: Callable[[int, int], None] | None = None
    with ExitStack() as stack:

        def progress(done: int, total: int) -> None:
            nonlocal show
            if show is None:
                show = stack.enter_context(_bar(label)) if sys.stderr.isatty() else _tenths(label)
            show(done, total)
            if done >= total:
                stack.close()
                show = None

        yield progress


@contextmanager
def _bar(label: str) -> Iterator[Callable[[int, int], None]]:
    from rich import progress
    from rich.console import Console

    with progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeRemainingColumn(elapsed_when_finished=True),
        console=Console(stderr=True),
        redirect_stdout=False,
        refresh_per_second=4,
    ) as bar:
        task = bar.add_task(plain(label))
        yield lambda done, total: bar.update(task, completed=done, total=total)


def _tenths(label: str) -> Callable[[int, int], None]:
    shown = -1

    def show(done: int, total: int) -> None:
        nonlocal shown
        tenth = 10 * done // max(total, 1)
        if tenth != shown:
            shown = tenth
            note(f"{label}: {done:,} of {total:,}")

    return show
