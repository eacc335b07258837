"""`paraph evaluate`: error rates on signatures whose truth is known."""

from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from paraph.cli.options import Json, MaxFalseAccept, MaxFalseReject, ModelFile, Workers
from paraph.cli.output import note, progress_bar, say, say_json, say_table
from paraph.errors import BadInput
from paraph.files import replacing

if TYPE_CHECKING:
    from paraph.evaluation import Evaluation

app = typer.Typer()

_REFUSALS_SHOWN = 10


@app.command()
def evaluate(
    folders: Annotated[
        list[Path],
        typer.Argument(
            metavar="FOLDER...",
            help="A folder of writers, each with genuine/ and forged/; a folder of such folders; "
            "or a table of measurements.",
        ),
    ],
    references: Annotated[
        str,
        typer.Option("--references", "-k", metavar="K,...", help="How many signatures to enrol."),
    ] = "1,5,12",
    draws: Annotated[int, typer.Option(min=1, help="How often to draw the references.")] = 10,
    seed: Annotated[int, typer.Option(min=0, help="The seed of the draws.")] = 0,
    writers: Annotated[
        int | None, typer.Option(min=1, help="Use only this many writers of each corpus.")
    ] = None,
    across_sittings: Annotated[
        bool,
        typer.Option(
            "--across-sittings",
            help="Enrol from the first half of each writer's files, and question the second.",
        ),
    ] = False,
    known_forgeries: Annotated[
        int, typer.Option(min=0, help="How many forgeries to enrol as such.")
    ] = 0,
    alter: Annotated[
        Literal["binarised", "tones-swapped", "thinned", "untimed"] | None,
        typer.Option(help="Change the inputs in a way that should not change the results."),
    ] = None,
    references_from: Annotated[
        Path | None,
        typer.Option(metavar="FOLDER", help="Enrol from this corpus of the same writers instead."),
    ] = None,
    without_screen: Annotated[
        bool, typer.Option("--without-screen", help="Also run without stage 1, and time both ways.")
    ] = False,
    identify: Annotated[bool, typer.Option(help="Also measure identification.")] = True,
    report: Annotated[
        Path | None,
        typer.Option(metavar="FILE.html", help="Write a report with plots and the worst errors."),
    ] = None,
    model: ModelFile = None,
    max_false_accept: MaxFalseAccept = None,
    max_false_reject: MaxFalseReject = None,
    workers: Workers = None,
    as_json: Json = False,
) -> None:
    """Measure error rates on signatures that are known to be genuine or forged."""
    from paraph import evaluation
    from paraph.verification import Model, Policy

    protocol = evaluation.Protocol(
        references=_counts(references),
        draws=draws,
        seed=seed,
        writers=writers,
        across_sittings=across_sittings,
        known_forgeries=known_forgeries,
        alteration=evaluation.Alteration(alter) if alter else None,
        without_screen=without_screen,
        identify=identify,
        policy=Policy(max_false_accept, max_false_reject),
    )
    corpora = evaluation.find_corpora(folders)
    paired = evaluation.find_corpora([references_from]) if references_from else []
    if len(paired) > 1:
        raise BadInput(
            f"{references_from} holds {len(paired)} corpora; --references-from takes one."
        )
    if report and report.suffix.lower() not in (".html", ".htm"):
        raise BadInput(f"The report's name must end in .html, and {report} does not.")
    with ExitStack() as stack:
        # Opened first, so that a mistyped path does not cost a whole run.
        file = stack.enter_context(replacing(report)) if report else None
        with progress_bar("Evaluating") as progress:
            results = evaluation.evaluate(
                corpora,
                Model.load(model) if model else None,
                protocol,
                references_from=paired[0] if paired else None,
                workers=workers,
                progress=progress,
            )
        _show(results, as_json)
        if file:
            from paraph.evaluation.report import html_report

            file.write(html_report(results).encode(errors="replace"))
    if report:
        note(f"Wrote {report}. It holds pictures of signatures.")


def _counts(text: str) -> tuple[int, ...]:
    try:
        return tuple(sorted({int(part) for part in text.split(",")}))
    except ValueError:
        raise BadInput(f"--references takes whole numbers such as 1,5,12, not {text!r}.") from None


def _show(results: "Evaluation", as_json: bool) -> None:
    from paraph.evaluation.summary import sections, settings

    for message in results.refusals[:_REFUSALS_SHOWN]:
        note(f"Refused, and counted as an error: {message}")
    if more := len(results.refusals[_REFUSALS_SHOWN:]):
        note(f"... and {more:,} more, which --json and --report list.")
    if as_json:
        say_json(results.to_dict())
        return
    say(settings(results))
    for section in sections(results):
        say()
        say(section.title, colour="cyan")
        say(section.note)
        say_table(section.headings, section.rows)
