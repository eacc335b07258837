"""`paraph enroll`: one person, or everybody in a folder or a table."""

import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from paraph.cli.options import (
    BoxText,
    Db,
    Forgeries,
    Json,
    Page,
    Scheduler,
    Workers,
    open_registry,
    read_box,
    specimen_files,
)
from paraph.cli.output import count, progress_bar, say, say_json
from paraph.cli.results import where
from paraph.errors import BadInput

if TYPE_CHECKING:
    from paraph.batch import Enrolled
    from paraph.registry import Enrolment, Offered

app = typer.Typer()

_ENOUGH_REFERENCES = 5


@app.command()
def enroll(
    person: Annotated[str | None, typer.Argument(metavar="PERSON", help="Any text.")] = None,
    files: Annotated[
        list[Path] | None,
        typer.Argument(metavar="FILE", help="Genuine signatures, sheets of them, or a folder."),
    ] = None,
    forgery: Forgeries = None,
    signed: Annotated[
        str | None, typer.Option(metavar="YYYY-MM-DD", help="When these were signed.")
    ] = None,
    page: Page = None,
    box: BoxText = None,
    roster: Annotated[
        Path | None,
        typer.Option(
            "--from",
            metavar="FOLDER|TABLE",
            help="Enrol many: a folder for each person, or a table of files or measurements.",
        ),
    ] = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    db: Db = None,
    as_json: Json = False,
) -> None:
    """Store a person's reference signatures. Enrolling again adds to them."""
    if roster is not None:
        if any(each is not None for each in (person, forgery, signed, page, box)):
            raise BadInput("With --from, the folder or the table says whom and what to enrol.")
        _enroll_many(roster, workers, scheduler, db, as_json)
        return
    if person is None or not (files or forgery):
        raise BadInput("Name a person and their files, or enrol many with --from FOLDER|TABLE.")
    if workers or scheduler:
        raise BadInput("--workers and --scheduler go with --from.")
    from paraph.intake import gather
    from paraph.reading.cells import parse_date

    day = None if signed is None else parse_date(signed)
    # Read before the registry is opened, so that a bad file does not leave a new, empty one.
    genuine, forged = (
        [gather(path, page=page, box=read_box(box)) for path in paths]
        for paths in specimen_files(files or [], forgery)
    )
    with open_registry(db, create=True) as registry:
        enrolment = registry.enroll(person, genuine, forged, signed=day)
    if as_json:
        say_json(enrolment.to_dict())
        return
    for intake in genuine + forged:
        if len(intake.signatures) > 1:
            say(f"{intake.name}: found {len(intake.signatures)} signatures.")
    _say_enrolment(enrolment)


def _say_enrolment(enrolment: "Enrolment") -> None:
    for each in enrolment.duplicates:
        say(f"{_origin(each)}: already enrolled, so it counts once.")
    for each in enrolment.held:
        _say_held(enrolment.person, each)
    used = [each for each in enrolment.offered if each.status == "active"]
    forgeries = sum(each.forgery for each in used)
    added = count(len(used) - forgeries, "reference")
    if forgeries:
        added += f" and {count(forgeries, 'known forgery', 'known forgeries')}"
    say(f"Enrolled {added} for {enrolment.person}, who now has {enrolment.total}.")
    if enrolment.total < _ENOUGH_REFERENCES:
        say(f"With {_ENOUGH_REFERENCES} or more references, fewer checks go to review.")


def _origin(offered: "Offered") -> str:
    name = offered.name or "A row"
    return f"{name}, {where(offered.place)}" if offered.place else name


def _say_held(person: str, held: "Offered") -> None:
    say(f"{_origin(held)}: held unused, as it is unlike the other signatures of {person}.")
    say(f"  If it is theirs: paraph references confirm {shlex.quote(person)} {held.id}")


def _enroll_many(
    roster: Path, workers: int | None, scheduler: str | None, db: str | None, as_json: bool
) -> None:
    from paraph.batch import enroll_all

    roster.stat()  # a mistyped path must not leave a new, empty registry
    with open_registry(db, create=True) as registry, progress_bar("Enrolling") as progress:
        summary = enroll_all(
            registry, roster, executor=scheduler, workers=workers, progress=progress
        )
    if as_json:
        say_json(summary.to_dict())
    else:
        _say_summary(summary)
    if summary.errors:
        failed = count(len(summary.errors), "person", "people")
        raise BadInput(f"{failed} could not be enrolled. Mend that, and run the same command.")


def _say_summary(summary: "Enrolled") -> None:
    for held in summary.held:
        _say_held(*held)
    for person, error in summary.errors.items():
        say(f"{person} was not enrolled. {error}")
    people = count(summary.people, "person", "people")
    say(f"Enrolled {people}, with {count(summary.references, 'new reference')}.")
    if summary.duplicates:
        say(f"{count(summary.duplicates, 'signature')} had been enrolled already.")
