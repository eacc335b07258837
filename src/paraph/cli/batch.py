"""`paraph batch` and `paraph outcomes`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from paraph.cli.options import (
    Db,
    Json,
    MaxFalseAccept,
    MaxFalseReject,
    Overwrite,
    Scheduler,
    Workers,
    open_registry,
    refuse_overwrite,
)
from paraph.cli.output import count, note, progress_bar, say, say_json
from paraph.errors import BadInput

if TYPE_CHECKING:
    from paraph.batch import Summary

app = typer.Typer()

Output = Annotated[
    Path,
    typer.Option("--output", "-o", metavar="FILE", help="A new .csv, .tsv, .xlsx or .jsonl file."),
]


@app.command()
def batch(
    table: Annotated[
        Path,
        typer.Argument(metavar="TABLE", help="CSV or XLSX with the columns person and file."),
    ],
    output: Output,
    max_false_accept: MaxFalseAccept = None,
    max_false_reject: MaxFalseReject = None,
    name: Annotated[
        str | None, typer.Option(metavar="TEXT", help="What the review desk calls this batch.")
    ] = None,
    restart: Annotated[
        bool, typer.Option("--restart", help="Give up an unfinished batch and check every row.")
    ] = False,
    workers: Workers = None,
    scheduler: Scheduler = None,
    db: Db = None,
    as_json: Json = False,
) -> None:
    """Check every row of a table, on all cores. After an interruption, run it again."""
    from paraph.batch import run_batch

    try:
        with open_registry(db) as registry, progress_bar("Checking") as progress:
            summary = run_batch(
                registry,
                table,
                output,
                max_false_accept=max_false_accept,
                max_false_reject=max_false_reject,
                name=name,
                restart=restart,
                executor=scheduler,
                workers=workers,
                progress=progress,
            )
    except KeyboardInterrupt:
        note(f"No check is lost. Run the same command{' without --restart' * restart} to go on.")
        raise
    if as_json:
        say_json(summary.to_dict())
    else:
        _say_summary(summary, output)
    if summary.rows and summary.error == summary.rows:
        raise BadInput(f"No row could be checked. The error column of {output} says why.")


def _say_summary(summary: "Summary", output: Path) -> None:
    say(f"{count(summary.rows, 'row')} in {output}: {_tally(summary.to_dict())}.")
    if summary.resumed:
        say(f"An earlier run had checked {summary.resumed:,} of them.")
    if summary.review or summary.reject:
        say(f'Reviews and rejects wait at the desk (paraph serve) as batch "{summary.name}".')


@app.command()
def outcomes(
    results: Annotated[
        Path, typer.Argument(metavar="RESULTS", help="A file that `paraph batch` wrote.")
    ],
    output: Output,
    overwrite: Overwrite = False,
    db: Db = None,
    as_json: Json = False,
) -> None:
    """Write a batch's results again, with the final outcomes after review."""
    from paraph.batch import export_outcomes

    with open_registry(db) as registry, progress_bar("Looking up") as progress:
        refuse_overwrite(output, registry.location)
        counts = export_outcomes(registry, results, output, overwrite=overwrite, progress=progress)
    if as_json:
        say_json(counts)
    else:
        say(f"Wrote {output}: {_tally(counts)}. Still at the desk: {counts['waiting']:,}.")


def _tally(counts: dict[str, int]) -> str:
    return ", ".join(f"{counts[key]:,} {key}" for key in ("accept", "review", "reject", "error"))
