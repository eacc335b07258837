"""`paraph people`, `show`, `history` and `erase`."""

import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

import typer

from paraph.cli.options import Db, Json, Person, open_registry
from paraph.cli.output import count, moment, note, plain, say, say_json, say_json_list, say_table
from paraph.cli.references import say_references

if TYPE_CHECKING:
    from paraph.registry import Event, Registry

app = typer.Typer()

_SHOWN_EVENTS = 50
_PAGE = 1000


@app.command()
def people(
    containing: Annotated[
        str | None, typer.Option(metavar="TEXT", help="Only ids that contain this.")
    ] = None,
    db: Db = None,
    as_json: Json = False,
) -> None:
    """List the enrolled ids."""
    with open_registry(db) as registry:
        ids = registry.people(containing=containing)
    if as_json:
        say_json(ids)
        return
    sys.stdout.writelines(f"{plain(person)}\n" for person in ids)
    if not ids:
        note("No id contains that." if containing else "Nobody is enrolled.")


@app.command()
def show(person: Person, db: Db = None, as_json: Json = False) -> None:
    """Show what is stored of a person."""
    with open_registry(db) as registry:
        found = registry.show(person)
    if as_json:
        say_json(found.to_dict())
        return
    say(f"{found.id}: enrolled {moment(found.enrolled)}, {count(found.checks, 'check')} since.")
    say()
    say_references(found.references)


@app.command()
def history(
    person: Annotated[
        str | None, typer.Argument(metavar="PERSON", help="By default, everybody.")
    ] = None,
    limit: Annotated[
        int | None,
        typer.Option(min=1, help="Only the latest events. By default 50, or all with --json."),
    ] = None,
    db: Db = None,
    as_json: Json = False,
) -> None:
    """Show the audit trail, newest first."""
    with open_registry(db) as registry:
        if as_json:
            say_json_list(event.to_dict() for event in _events(registry, person, limit))
            return
        shown = limit or _SHOWN_EVENTS
        events = list(_events(registry, person, shown + 1))
    headings = ["Time (UTC)", "Action", "Person", "Decision", "Actor", "Reference", "Id"]
    say_table(headings, map(_event_row, events[:shown]))
    if len(events) > shown:
        note(f"These are the latest {shown}. Raise --limit to see more.")


def _events(registry: "Registry", person: str | None, limit: int | None) -> Iterator["Event"]:
    """The trail a page at a time, since it may not fit in memory."""
    left = sys.maxsize if limit is None else limit
    before = None
    while left and (page := registry.history(person, limit=min(left, _PAGE), before=before)):
        yield from page
        left -= len(page)
        before = page[-1].id


def _event_row(event: "Event") -> list[object]:
    person = "(erased)" if event.person is None and event.token else event.person
    return [
        moment(event.time),
        event.action,
        person,
        event.decision,
        event.actor,
        event.reference,
        event.id,
    ]


@app.command()
def erase(
    person: Person,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")] = False,
    db: Db = None,
    as_json: Json = False,
) -> None:
    """Remove a person for good. Their checks stay in the audit trail, with no name."""
    with open_registry(db) as registry:
        if not yes and sys.stdin.isatty() and sys.stderr.isatty():
            references = count(len(registry.show(person).references), "reference")
            typer.confirm(f"Erase {plain(person)} and {references}?", abort=True, err=True)
        registry.erase(person)
    if as_json:
        say_json({"erased": person})
    else:
        say(f"Erased {person}.")
