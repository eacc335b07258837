"""The `paraph` command: mounts the commands, and turns every failure into one line and status 2."""

import atexit
import gc
import io
import os
import sys
import traceback
from collections.abc import Sequence
from importlib import import_module
from typing import Annotated

import typer

from paraph.cli.output import note
from paraph.errors import ParaphError

ERROR = 2
INTERRUPTED = 130

#: The module that holds each command, in the order of the help page.
_HOMES = {
    "demo": "demo",
    "enroll": "enroll",
    "verify": "checks",
    "compare": "checks",
    "identify": "checks",
    "locate": "locate",
    "batch": "batch",
    "outcomes": "batch",
    "people": "people",
    "show": "people",
    "history": "people",
    "erase": "people",
    "export": "archive",
    "import": "archive",
    "evaluate": "evaluate",
    "train": "train",
    "serve": "serve",
    "references": "references",
    "model": "model",
    "keys": "keys",
    "lab": "lab",
}


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command line and return its exit status. Status 1 means "reject" and nothing else."""
    if arguments is None:
        arguments = sys.argv[1:]
        # The process is ours. Collecting garbage while the libraries load, and again on exit,
        # finds next to none and takes a third of a cold check.
        gc.set_threshold(200_000)
        atexit.register(gc.freeze)
    try:
        status = _run(list(arguments))
        sys.stdout.flush()
        return status
    except KeyboardInterrupt:
        note("Interrupted.")
        return INTERRUPTED
    except BrokenPipeError:
        # The reader left, as `head` does. Python would fail again when it flushes on exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except Exception as error:
        if os.environ.get("PARAPH_DEBUG"):
            traceback.print_exc()
        note(f"Error: {_cause(error)}")
    return ERROR


def _run(arguments: list[str]) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    if arguments[:1] == ["--db"] and len(arguments) > 2:  # it belongs to each command
        arguments = _inserted(arguments[2:], arguments[:2])
    command = typer.main.get_command(_app(arguments[0] if arguments else ""))
    try:
        with command.make_context("paraph", arguments or ["--help"]) as context:
            command.invoke(context)
    except typer.Exit as stop:
        return stop.exit_code
    return 0


def _inserted(arguments: list[str], option: list[str]) -> list[str]:
    end = arguments.index("--") if "--" in arguments else len(arguments)
    return [*arguments[:end], *option, *arguments[end:]]


def _app(name: str) -> typer.Typer:
    """The application, with only the named command's module loaded if there is one."""
    app = typer.Typer(
        add_completion=False,
        callback=_paraph,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    for home in [_HOMES[name]] if name in _HOMES else dict.fromkeys(_HOMES.values()):
        app.add_typer(import_module(f"paraph.cli.{home}").app)
    return app


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"paraph {version('paraph')}")
        raise typer.Exit


def _paraph(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """Check handwritten signatures. Start with `paraph demo`.

    A check exits with 0 for accept, 1 for reject and 3 for review. Any error exits with 2.
    """


def _cause(error: Exception) -> str:
    match error:
        case ParaphError():
            return str(error)
        case typer.TyperException():
            context = getattr(error, "ctx", None)
            command = context.command_path if context else "paraph"
            return f"{' '.join(error.format_message().split())} (See `{command} --help`.)"
        case typer.Abort() | EOFError():
            return "Cancelled."
        case MemoryError():
            return "There is not enough memory."
        case OSError(strerror=str(cause)):
            return f"{error.filename}: {cause}." if error.filename else f"{cause}."
    return f"A fault in Paraph: {error!r}. Set PARAPH_DEBUG=1 to see where."
