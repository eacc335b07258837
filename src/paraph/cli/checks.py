"""`paraph verify`, `compare` and `identify`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from paraph.cli.options import (
    BoxText,
    Db,
    Forgeries,
    Json,
    MaxFalseAccept,
    MaxFalseReject,
    ModelFile,
    Page,
    open_registry,
    read_box,
    refuse_overwrite,
    specimen_files,
)
from paraph.cli.output import say, say_json, say_table
from paraph.cli.results import conclude
from paraph.errors import BadInput
from paraph.files import replacing

app = typer.Typer()

Questioned = Annotated[
    Path,
    typer.Argument(
        metavar="FILE", help="A picture, a PDF, a pen recording or a table of measurements."
    ),
]
Reference = Annotated[
    str | None,
    typer.Option(metavar="TEXT", help="Your own id for this check, such as the cheque's number."),
]
Report = Annotated[
    Path | None,
    typer.Option(metavar="FILE.html", help="Write a page that shows why, with pictures."),
]
_SHOWN_CANDIDATES = 5


@app.command()
def verify(
    names: Annotated[
        list[str],
        typer.Argument(
            metavar="PERSON... FILE",
            help="Who should have signed (one person or several), and then the file to check.",
        ),
    ],
    required: Annotated[
        int | None,
        typer.Option(min=1, help="How many of several people must have signed. By default, all."),
    ] = None,
    page: Page = None,
    box: Annotated[
        list[str] | None,
        typer.Option(
            metavar="X,Y,WIDTH,HEIGHT",
            help="Where the signature is, in pixels. Repeat it for several signatories.",
        ),
    ] = None,
    reference: Reference = None,
    max_false_accept: MaxFalseAccept = None,
    max_false_reject: MaxFalseReject = None,
    report: Report = None,
    queue: Annotated[
        bool, typer.Option("--queue", help="Send a review or a reject to the review desk.")
    ] = False,
    db: Db = None,
    as_json: Json = False,
) -> None:
    """Check a signature against an enrolled person's references."""
    from paraph.reading.places import parse_box

    people, file = names[:-1], Path(names[-1])
    if not people:
        raise BadInput("Name a person and then a file: paraph verify alice cheque.jpg")
    boxes = [parse_box(text) for text in box or ()]
    joint = len(people) > 1 or required is not None
    if joint and report:
        raise BadInput("--report explains one person's signature. Name one person.")
    if not joint and len(boxes) > 1:
        raise BadInput("One person signs in one box. Give --box once, or name each signatory.")
    terms: dict[str, Any] = {
        "reference": reference,
        "max_false_accept": max_false_accept,
        "max_false_reject": max_false_reject,
        "queue": queue,
    }
    with open_registry(db) as registry:
        if joint:
            several = registry.verify_joint(
                people, file, required=required, page=page, boxes=boxes, **terms
            )
            conclude(several, as_json)
        place: dict[str, Any] = {"page": page, "box": next(iter(boxes), None)}
        if report is None:
            conclude(registry.verify(people[0], file, **place, **terms), as_json)
        from paraph.explanation import explain
        from paraph.intake import gather

        refuse_overwrite(report, file, registry.location)
        # Opened first, so that a report that cannot be written leaves no check on record.
        with replacing(report) as html:
            references = registry.references(people[0])
            intake = gather(file, **place)
            result = registry.verify(people[0], intake, **terms)
            html.write(explain(registry.verifier, references, intake, result).html().encode())
    conclude(result, as_json)


@app.command()
def compare(
    file: Questioned,
    references: Annotated[
        list[Path], typer.Argument(metavar="REFERENCE", help="Known genuine signatures.")
    ],
    forgery: Forgeries = None,
    page: Page = None,
    box: BoxText = None,
    max_false_accept: MaxFalseAccept = None,
    max_false_reject: MaxFalseReject = None,
    model: ModelFile = None,
    report: Report = None,
    as_json: Json = False,
) -> None:
    """Check a signature against reference files, with no registry."""
    from paraph import verification
    from paraph.intake import gather

    genuine, forged = specimen_files(references, forgery)
    refuse_overwrite(report, file, model, *genuine, *forged)
    chosen = verification.Model.load(model) if model else None
    intake = gather(file, page=page, box=read_box(box))
    known, forgeries = [gather(each) for each in genuine], [gather(each) for each in forged]
    result = verification.compare(
        intake,
        known,
        forgeries=forgeries,
        model=chosen,
        max_false_accept=max_false_accept,
        max_false_reject=max_false_reject,
    )
    if report:
        from paraph.explanation import explain

        verifier = verification.Verifier(chosen)
        signatures = enumerate((one for each in known for one in each.signatures), start=1)
        offered = [verification.Reference(one, id=str(number)) for number, one in signatures]
        with replacing(report) as html:
            html.write(
                explain(verifier, verifier.enrol(offered).added, intake, result).html().encode()
            )
    conclude(result, as_json)


@app.command()
def identify(
    file: Questioned,
    among: Annotated[
        list[str] | None,
        typer.Option(metavar="PERSON", help="Look only at this person. Repeat it for each."),
    ] = None,
    page: Page = None,
    box: BoxText = None,
    reference: Reference = None,
    db: Db = None,
    as_json: Json = False,
) -> None:
    """Find whose signature this is. Exits with 0 for a name and 1 for nobody."""
    with open_registry(db) as registry:
        registry.rebuild()
        found = registry.identify(
            file, among=among or None, page=page, box=read_box(box), reference=reference
        )
    if as_json:
        say_json(found.to_dict())
    else:
        say("nobody" if found.person is None else found.person)
        if best := found.candidates[:_SHOWN_CANDIDATES]:
            say()
            say_table(
                ["Candidate", "Score"], [(each.person, f"{each.score:+.2f}") for each in best]
            )
    raise typer.Exit(int(found.person is None))
