"""`paraph references`: a person's single references."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Annotated

import typer

from paraph.cli.options import Db, Json, Person, open_registry
from paraph.cli.output import moment, say, say_json, say_table

if TYPE_CHECKING:
    from paraph.registry import ReferenceInfo

app = typer.Typer(name="references", help="List, remove or confirm a person's single references.")

ReferenceId = Annotated[
    str, typer.Argument(metavar="ID", help="As `paraph references list` shows it.")
]


@app.command("list")
def list_references(person: Person, db: Db = None, as_json: Json = False) -> None:
    """List a person's references. `paraph enroll` adds more."""
    with open_registry(db) as registry:
        references = registry.show(person).references
    if as_json:
        say_json([each.to_dict() for each in references])
    else:
        say_references(references)


@app.command()
def remove(person: Person, reference: ReferenceId, db: Db = None, as_json: Json = False) -> None:
    """Remove one reference."""
    with open_registry(db) as registry:
        registry.remove_reference(person, reference)
    if as_json:
        say_json({"person": person, "removed": reference})
    else:
        say(f"Removed reference {reference} of {person}.")


@app.command()
def confirm(person: Person, reference: ReferenceId, db: Db = None, as_json: Json = False) -> None:
    """Use a held reference, as another style of this person's signature."""
    with open_registry(db) as registry:
        registry.confirm_reference(person, reference)
    if as_json:
        say_json({"person": person, "confirmed": reference})
    else:
        say(f"Confirmed reference {reference} as another style of {person}.")


def say_references(references: Iterable["ReferenceInfo"]) -> None:
    rows = (
        (
            each.id,
            each.kind,
            "known forgery" if each.forgery else each.status,
            each.signed,
            moment(each.added),
        )
        for each in references
    )
    say_table(["Reference", "Kind", "Status", "Signed", "Added (UTC)"], rows)
