"""`paraph export` and `paraph import`: a backup, or a move to another database."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from paraph.cli.options import Db, Json, Overwrite, open_registry, refuse_overwrite
from paraph.cli.output import count, say, say_json
from paraph.errors import Conflict

if TYPE_CHECKING:
    from paraph.registry import Contents

app = typer.Typer()

Archive = Annotated[Path, typer.Argument(metavar="ARCHIVE", help="Such as backup.paraph.")]


@app.command()
def export(
    archive: Archive, overwrite: Overwrite = False, db: Db = None, as_json: Json = False
) -> None:
    """Write the whole registry to one archive, readable by you alone."""
    with open_registry(db, task="Exporting") as registry:
        refuse_overwrite(archive, registry.location)
        if archive.exists() and not overwrite:
            raise Conflict(f"{archive} already exists. Choose another name, or add --overwrite.")
        _say_contents("Exported", registry.export(archive), as_json)


@app.command("import")
def import_(archive: Archive, db: Db = None, as_json: Json = False) -> None:
    """Add an archive to the registry, whole or not at all. Ids that collide are refused."""
    archive.stat()  # a mistyped path must not leave a new, empty registry
    with open_registry(db, create=True, task="Importing") as registry:
        _say_contents("Imported", registry.import_(archive), as_json)


def _say_contents(verb: str, contents: "Contents", as_json: bool) -> None:
    if as_json:
        say_json(contents.to_dict())
        return
    say(
        f"{verb} {count(contents.people, 'person', 'people')}, "
        f"{count(contents.references, 'reference')}, {count(contents.events, 'event')} and "
        f"{count(contents.waiting, 'waiting review')}."
    )
