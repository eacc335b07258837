"""`paraph locate`: is it signed, and where?"""

from pathlib import Path
from typing import Annotated

import typer

from paraph.cli.options import Json, Page, refuse_overwrite
from paraph.cli.output import count, progress_bar, say, say_json
from paraph.cli.results import where

app = typer.Typer()


@app.command()
def locate(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A picture or a PDF.")],
    page: Page = None,
    crops: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="Save each signature as a PNG here.")
    ] = None,
    marked: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Save the pages with the signatures framed."),
    ] = None,
    as_json: Json = False,
) -> None:
    """Find the signatures in a document. Exits with 0 if it is signed and 1 if not."""
    from paraph import intake

    refuse_overwrite(marked, file)
    with progress_bar("Reading pages") as progress:
        places = intake.locate(file, page=page, crops=crops, marked=marked, progress=progress)
    if as_json:
        say_json([{"page": place.page, "box": place.box._asdict()} for place in places])
    else:
        say(f"Found {count(len(places), 'signature')}." if places else "Found no signature.")
        for place in places:
            say(f"  {where(place)}")
    raise typer.Exit(int(not places))
