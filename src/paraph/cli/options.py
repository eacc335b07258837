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


def _read_rate(text: str) -> float:
    from paraph.reading.places import parse_rate

    return parse_rate(text)


Person = Annotated[str, typer.Argument(metavar="PERSON", help="An enrolled id.")]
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
Forgeries = Annotated[
    list[Path] | None,
    typer.Option("--forgery", metavar="FILE", help="A known forgery. Repeat it for each."),
]
MaxFalseAccept = Annotated[
    float | None,
    typer.Option(
        "--max-false-accept",
        metavar="RATE",
        parser=_read_rate,
        help="The share of skilled forgeries that may be accepted, such as 0.005 or 0.5%.",
    ),
]
MaxFalseReject = Annotated[
    float | None,
    typer.Option(
        "--max-false-reject",
        metavar="RATE",
        parser=_read_rate,
        help="The share of genuine signatures that may be rejected. 0 never rejects.",
    ),
]
ModelFile = Annotated[
    Path | None,
    typer.Option("--model", help="A model file from `paraph train`, instead of the shipped one."),
]
Overwrite = Annotated[bool, typer.Option("--overwrite", help="Replace the output if it exists.")]
Workers = Annotated[
    int | None,
    typer.Option("--workers", min=1, help="How many processes to use. By default, all cores."),
]
Scheduler = Annotated[
    str | None,
    typer.Option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster."),
]


def read_box(text: str | None) -> tuple[int, ...] | None:
    """The four numbers of `--box`."""
    from paraph.reading.places import parse_box

    return None if text is None else parse_box(text)


def specimen_files(
    paths: list[Path], forgeries: list[Path] | None
) -> tuple[list[Path], list[Path]]:
    """The genuine and the forged files. A folder stands for the files in it."""
    from paraph.reading.folders import folder_files

    def files(path: Path) -> tuple[list[Path], list[Path]]:
        return folder_files(path) if path.is_dir() else ([path], [])

    genuine: list[Path] = []
    forged: list[Path] = []
    for own, imitations in map(files, paths):
        genuine += own
        forged += imitations
    for path in forgeries or ():
        forged += files(path)[0]
    return genuine, forged


def refuse_overwrite(output: Path | None, *inputs: str | Path | None) -> None:
    """Refuse an output that is one of the command's own inputs."""
    if output is not None and output.exists():
        for each in filter(None, inputs):
            if Path(each).exists() and output.samefile(each):
                raise BadInput(f"{output} is an input of this command. Choose another output.")


@contextmanager
def open_registry(
    db: str | None, *, create: bool = False, task: str = "Rebuilding templates"
) -> Iterator["Registry"]:
    """The registry that `--db` names. Only commands that add to it may create it."""
    from paraph.registry import Registry

    if db == "":
        raise BadInput("--db is empty. Give a file or a PostgreSQL URL.")
    if db is None and create:
        default_registry().parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with (
        progress_bar(task) as progress,
        Registry(db or default_registry(), create=create, progress=progress) as registry,
    ):
        yield registry


def default_registry() -> Path:
    from platformdirs import user_data_path

    return user_data_path("paraph", appauthor=False) / "registry.db"
