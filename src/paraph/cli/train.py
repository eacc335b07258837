"""`paraph train`: build a model."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Annotated, Any

import typer

from paraph.cli.options import Json, Overwrite, Workers
from paraph.cli.output import count, progress_bar, say, say_json, say_table
from paraph.errors import BadInput

app = typer.Typer()

_RATES = {
    "eer": "EER",
    "genuine_accepted": "Genuine accepted",
    "genuine_rejected": "Genuine rejected",
    "skilled_accepted": "Skilled accepted",
    "random_accepted": "Random accepted",
}
_UNMEASURED = {
    "synthetic": "Its error rates on real signatures are unmeasured, so every check gets review. "
    "Calibrate it on your own signatures with --from.",
    "inherited": "There were no forgeries, so the earlier calibration against imitations is kept. "
    "On your signatures that rate is unmeasured.",
    "lookalikes": "There were no forgeries, so the most similar writers stood in for forgers. "
    "The rate against imitations is unmeasured.",
}


@app.command()
def train(
    folders: Annotated[
        list[Path] | None,
        typer.Argument(metavar="FOLDER...", help="A folder for each writer inside, or a table."),
    ] = None,
    output: Annotated[Path, typer.Option("--output", "-o", help="The model file.")] = Path(
        "model.safetensors"
    ),
    start: Annotated[
        str | None,
        typer.Option(
            "--from", metavar="shipped|FILE", help="Go on from this model, not from nothing."
        ),
    ] = None,
    synthetic: Annotated[
        bool, typer.Option("--synthetic", help="Train on made-up signers alone.")
    ] = False,
    about: Annotated[str, typer.Option(help="For the card: whose signatures, on what terms.")] = "",
    seed: Annotated[int, typer.Option(min=0, help="The same seed gives the same model.")] = 0,
    workers: Workers = None,
    overwrite: Overwrite = False,
    as_json: Json = False,
) -> None:
    """Build a model from your own signatures, and show its error rates on held-out writers."""
    from paraph import training
    from paraph.evaluation.corpus import find_corpora
    from paraph.verification import Model

    if bool(folders) == synthetic:
        raise BadInput("Give either folders of signatures or --synthetic.")
    if synthetic and (start or about):
        raise BadInput("--synthetic starts from nothing, and takes neither --from nor --about.")
    if output.is_dir() or not output.resolve().parent.is_dir():
        raise BadInput(f"Cannot write {output}: give a file in a folder that exists.")
    if output.exists() and not overwrite:
        raise BadInput(f"{output} exists. Choose another output, or give --overwrite.")
    first = None if start is None else Model.shipped() if start == "shipped" else Model.load(start)
    with _step_bars() as progress:
        how: dict[str, Any] = {"seed": seed, "workers": workers, "progress": progress}
        if folders:
            model = training.train(find_corpora(folders), start=first, about=about, **how)
        else:
            model = training.train_synthetic(**how)
    model.save(output)
    if as_json:
        return say_json({"id": model.id, "path": output, **model.card})
    for name, entry in model.card["routes"].items():
        if first is None or model.routes[name] is not first.routes.get(name):
            _show(name, entry)
    if skipped := model.card["skipped_files"]:
        say(f"Left out {count(skipped, 'file')} without exactly one signature.")
    say(f"Saved model {model.id} as {output}. To use it: paraph model use {output}")


def _show(name: str, entry: dict[str, Any]) -> None:
    say(f"Compared as {name}: {count(entry['writers'], 'writer')}")
    rows = [
        [
            row["references"],
            when,
            *("unmeasured" if row[key] is None else f"{row[key]:.2%}" for key in _RATES),
        ]
        for when in ("before", "after")
        for row in entry.get(when, ())
    ]
    if rows:
        say_table(
            ["References", "Held out", *_RATES.values()], sorted(rows, key=lambda row: row[0])
        )
    if entry["imitations"] in _UNMEASURED:
        say(_UNMEASURED[entry["imitations"]])
    say()


@contextmanager
def _step_bars() -> Iterator[Callable[[str, int, int], None]]:
    """One bar after another, each under its step's name."""
    bars: dict[str, Callable[[int, int], None]] = {}
    with ExitStack() as stack:

        def progress(step: str, done: int, total: int) -> None:
            if step not in bars:
                stack.close()
                bars[step] = stack.enter_context(progress_bar(step))
            bars[step](done, total)

        yield progress
