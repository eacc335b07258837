"""Options that several commands share."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from paraph.cli.output import progress_bar
from paraph.errors import BadInput

if TYPE_CHECKING:
    from paraph.registry import Registry

Db = Annotated[
    str | None,
    typer.Option(
        "--db",
        envvar="PARAPH_DB",
        metavar="PATH|URL",
        help="The registry: a file or a PostgreSQL URL. By default, a file in your data folder.",
    ),
]
Json = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]
Page = Annotated[int | None, typer.Option("--page", min=1, help="The page to read, from 1.")]
BoxText = Annotated[
    str | None,
    typer.Option(
        "--box",
        metavar="X,Y,WIDTH,HEIGHT",
        help="Where the signature is, in pixels from the page's top left corner.",
    ),
]
MaxFalseAccept = Annotated[
    float | None,
    typer.Option(
        "--max-false-accept",
        metavar="RATE",
        help="The share of skilled forgeries that may be accepted, such as 0.005.",
    ),
]
MaxFalseReject = Annotated[
    float | None,
    typer.Option(
        "--max-false-reject",
        metavar="RATE",
        help="The share of genuine signatures that may be rejected. 0 never rejects.",
    ),
]
ModelFile = Annotated[
    Path | None,
    typer.Option("--model", help="A model file from `paraph train`, instead of the shipped one."),
]
Workers = Annotated[
    int | None,
    typer.Option("--workers", min=1, help="How many processes to use. By default, all cores."),
]
Scheduler = Annotated[
    str | None,
    typer.Option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster."),
]


@contextmanager
def open_registry(db: str | None, *, create: bool = False) -> Iterator["Registry"]:
    """The registry that `--db` names. Only commands that add to it may create it."""
    from paraph.registry import Registry

    if db == "":
        raise BadInput("--db is empty. Give a file or a PostgreSQL URL.")
    with (
        progress_bar("Rebuilding templates for the new model") as progress,
        Registry(db or _default_registry(create), create=create, progress=progress) as registry,
    ):
        yield registry


def _default_registry(create: bool) -> Path:
    from platformdirs import user_data_path

    folder = user_data_path("paraph", appauthor=False)
    if create:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder / "registry.db"
