"""`paraph lab`: the experiments of the founding texts."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from paraph.cli.options import Json, ModelFile
from paraph.cli.output import count, note, progress_bar, say, say_json, say_table
from paraph.errors import BadInput
from paraph.files import replacing

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from paraph.lab.perceptron import Lesson

app = typer.Typer(name="lab", help="Watch neurons learn, and try the thesis's experiments.")

Plot = Annotated[Path, typer.Option("--output", "-o", help="The plot: a PNG, SVG or PDF file.")]

_STEPS_SHOWN = 40


@app.command()
def perceptron(
    problem: Annotated[
        str,
        typer.Argument(
            metavar="GATE|TABLE",
            help="and, or, nand, nor, xor, xnor, implies or not; any gate's outputs, such as 0111; "
            "or a CSV or XLSX table.",
        ),
    ] = "or",
    target: Annotated[
        str | None,
        typer.Option(help="The column of classes. By default, the one of words, or the last."),
    ] = None,
    weights: Annotated[
        str | None, typer.Option(metavar="W0,W1,...", help="Starting weights, the bias's first.")
    ] = None,
    seed: Annotated[int | None, typer.Option(min=0, help="Start from random weights.")] = None,
    rate: Annotated[float, typer.Option(help="The learning rate.")] = 0.1,
    epochs: Annotated[int, typer.Option(min=1, max=100_000, help="When to give up.")] = 100,
    all_steps: Annotated[bool, typer.Option("--all-steps", help="Print every step.")] = False,
    output: Plot = Path("paraph-perceptron.png"),
) -> None:
    """Train a perceptron step by step, and plot its moving boundary."""
    from paraph.lab import perceptron as lab

    chosen = lab.gate(problem)
    if chosen is None and not Path(problem).exists():
        raise BadInput(f"{problem!r} is no file, and no gate: try {', '.join(lab.GATES)} or 0111.")
    start = None if weights is None else _numbers(weights, "--weights")
    lesson = lab.teach(chosen or lab.read_problem(problem, target), start, rate, epochs, seed)
    _save(lab.plot(lesson), output)
    _show_steps(lesson, None if all_steps else _STEPS_SHOWN)


def _show_steps(lesson: "Lesson", most: int | None) -> None:
    def row(*values: float) -> str:
        return "(" + ", ".join(f"{round(value, 10) + 0.0:g}" for value in values) + ")"

    problem, history = lesson.problem, lesson.history
    if problem.classes != ("0", "1"):
        say(f"Class 0 is {problem.classes[0]}, and class 1 is {problem.classes[1]}.")
    say(f"Weights for (bias, {', '.join(problem.inputs)}) start at {row(*lesson.path[0])}.")
    steps = [
        (
            step.epoch,
            row(*step.inputs),
            step.target,
            row(step.net).strip("()"),
            step.output,
            "" if step.output == step.target else row(*step.weights),
        )
        for step in history.steps[:most]
    ]
    say_table(("Epoch", "Input", "Target", "Net", "Output", "New weights"), steps)
    if hidden := history.epochs * len(problem.x) - len(steps):
        hint = " --all-steps shows those recorded." * (len(history.steps) > len(steps))
        say(f"... and {count(hidden, 'more step')}.{hint}")
    weights = f"Weights: {row(*lesson.path[-1])}."
    if history.converged:
        say(f"Converged: epoch {history.epochs} had no error. {weights}")
    else:
        say(f"Not converged after {count(history.epochs, 'epoch')}. {weights}")


@app.command()
def neuron(
    stimulus: Annotated[float, typer.Option(help="The input while it is on.")] = 1.0,
    refractory: Annotated[int, typer.Option(min=0, help="Steps of silence after firing.")] = 1,
    capacity: Annotated[float, typer.Option(min=0, help="The transmitter store's size.")] = 4.0,
    production: Annotated[float, typer.Option(min=0, help="Transmitter made in a step.")] = 0.2,
    digital: Annotated[bool, typer.Option("--digital", help="Release all or nothing.")] = False,
    threshold_mode: Annotated[
        bool, typer.Option("--threshold-mode", help="Fire all or nothing.")
    ] = False,
    steps: Annotated[int, typer.Option(min=10, max=2000, help="How long to watch.")] = 60,
    output: Plot = Path("paraph-neuron.png"),
) -> None:
    """Plot an anatomical neuron's potential, firing and store of transmitter."""
    from paraph.lab import neuron as lab
    from paraph.neural import Physiology

    physiology = Physiology(
        refractory_period=refractory,
        capacity=capacity,
        production=production,
        digital=digital,
        threshold_mode=threshold_mode,
    )
    moments = lab.stimulate(physiology, stimulus, steps)
    _save(lab.plot(moments, physiology), output)
    releases = [moment.released for moment in moments if moment.fired]
    say(f"The neuron fired {count(len(releases), 'time')} in {steps} steps.")
    if releases:
        say(f"A firing released {releases[0]:.2f} at first, and {min(releases):.2f} at the least.")


@app.command()
def feedback(
    gains: Annotated[
        str, typer.Option(metavar="G,...", help="The strengths of feedback to compare.")
    ] = "-0.6,0,0.6",
    seeds: Annotated[int, typer.Option(min=1, max=100, help="Networks for each gain.")] = 5,
    output: Plot = Path("paraph-feedback.png"),
) -> None:
    """Compare negative and positive feedback, in settling and in learning."""
    from paraph.lab import feedback as lab

    outcomes = lab.compare(_numbers(gains, "--gains"), seeds)
    _save(lab.plot(outcomes), output)
    rows = [(f"{o.gain:+g}", o.settles_after or "never", f"{o.final_error:.5f}") for o in outcomes]
    say_table(("Gain", "Steps to settle", "Error after learning"), rows)


@app.command()
def thesis(
    folders: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="[FOLDER...]",
            help="Writers with genuine/ and forged/, as for evaluate. By default, synthetic ones.",
        ),
    ] = None,
    writers: Annotated[int, typer.Option(max=200, help="How many writers to use.")] = 24,
    seeds: Annotated[int, typer.Option(max=100, help="How often to repeat everything.")] = 5,
    output: Annotated[
        Path, typer.Option("--output", "--report", "-o", help="The HTML report.")
    ] = Path("paraph-thesis.html"),
    model: ModelFile = None,
    as_json: Json = False,
) -> None:
    """Run the thesis's seven experiments, and mark each claim as held or not."""
    from paraph.lab.thesis import html_report, run
    from paraph.verification import Model

    _require_suffix(output, (".html", ".htm"))
    if not folders:
        note("No folder was given, so the signers are synthetic.")
    # The report is opened first, so that a mistyped path does not cost a whole run.
    with replacing(output) as file, progress_bar("Experimenting") as progress:
        study = run(folders or [], writers, seeds, Model.load(model) if model else None, progress)
        file.write(html_report(study).encode(errors="replace"))
    for line in (*study.sample.notes, f"Wrote {output}."):
        note(line)
    if as_json:
        say_json(study.to_dict())
        return
    say(study.summary)
    for number, finding in enumerate(study.findings, 1):
        say()
        say(f"{number}. {finding.title}", colour="cyan")
        say_table(finding.headings, finding.rows)
        for claim in finding.claims:
            say(f"{'Held' if claim.held else 'Not held'}: {claim.statement}. {claim.evidence}.")


def _numbers(text: str, option: str) -> list[float]:
    try:
        return [float(part) for part in text.split(",")]
    except ValueError:
        raise BadInput(f"{option} takes numbers such as 0.7,-0.3,0.4, not {text!r}.") from None


def _require_suffix(path: Path, suffixes: tuple[str, ...]) -> None:
    if path.suffix.lower() not in suffixes:
        raise BadInput(f"The name {path} must end in {' or '.join(suffixes)}.")


def _save(picture: "Figure", path: Path) -> None:
    _require_suffix(path, (".png", ".svg", ".pdf"))
    with replacing(path) as file:
        picture.savefig(file, format=path.suffix[1:].lower())
    note(f"Wrote {path}.")
