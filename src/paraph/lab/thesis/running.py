"""Running all seven experiments, and their report."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from paraph.errors import BadInput
from paraph.lab.thesis import learning
from paraph.lab.thesis.findings import RULE, Chart, Finding
from paraph.lab.thesis.recognising import ways
from paraph.lab.thesis.sample import MIN_WRITERS, Sample, gather_sample
from paraph.lab.thesis.stages import stages
from paraph.lab.thesis.trials import MAX_EPOCHS, TARGET_ERROR, trier
from paraph.reporting import COLOURS, figure, inline, render
from paraph.verification import Model, Verifier

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MIN_SEEDS = 3
_EXPERIMENTS = 7


@dataclass(frozen=True)
class Study:
    sample: Sample
    seeds: int
    model: str
    #: In the order of the experiments' numbers.
    findings: list[Finding]

    @property
    def summary(self) -> str:
        sample, probe = self.sample, self.sample.hands[0].genuine[0]
        warning = " They are made up, and say nothing of real signatures." * sample.synthetic
        return (
            f"{len(sample.hands)} writers: {sample.origin}.{warning} {self.seeds} seeds, and the "
            f"{len(probe.summary)} summary features of model {self.model}."
        )

    def to_dict(self) -> dict[str, Any]:
        """The study as JSON values, with each figure under each seed."""
        experiments = [
            {
                "title": finding.title,
                "figures": {
                    row: {column: values.tolist() for column, values in cells.items()}
                    for row, cells in finding.table.items()
                },
                "claims": [claim._asdict() for claim in finding.claims],
            }
            for finding in self.findings
        ]
        about = {"summary": self.summary, "synthetic": self.sample.synthetic}
        return {**about, "notes": self.sample.notes, "experiments": experiments}


def run(
    folders: Sequence[Path] = (),
    writers: int = 24,
    seeds: int = 5,
    model: Model | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Study:
    """Run the experiments on corpora laid out as for `evaluate`, or on synthetic signers."""
    if writers < MIN_WRITERS or seeds < MIN_SEEDS:
        raise BadInput(f"The experiments need {MIN_WRITERS} writers and {MIN_SEEDS} seeds or more.")

    def tell(done: int) -> None:
        if progress:
            progress(done, writers + _EXPERIMENTS)

    verifier = Verifier(model)
    sample = gather_sample(folders, writers, verifier, tell)
    attempt, findings = trier(sample, seeds), []
    for experiment in (
        partial(learning.depth, attempt),
        partial(learning.rates, attempt),
        partial(learning.scalings, attempt),
        partial(ways, sample, seeds),
        partial(learning.modes, attempt),
        partial(learning.starts_and_adaptation, attempt),
        partial(stages, sample, seeds, verifier.model),
    ):
        findings.append(experiment())
        tell(writers + len(findings))
    return Study(sample, seeds, verifier.model.id, findings)


def _plot(chart: Chart) -> "Figure":
    picture = figure(7.5, 3.4)
    axes = picture.subplots()
    for index, (name, (across, up)) in enumerate(chart.lines.items()):
        style = ("-", "--")[index % 2] + "o" * (not chart.logarithmic)  # lines may coincide
        axes.plot(across, up, style, color=COLOURS[index], label=name)
    if chart.logarithmic:
        axes.set(xscale="log", yscale="log")
        axes.axhline(TARGET_ERROR, color=COLOURS[-1], linestyle=":", label="target")
    else:
        axes.set_xticks(across)
    axes.set(xlabel=chart.across, ylabel=chart.up)
    picture.legend(loc="outside right center", frameon=False)
    return picture


def html_report(study: Study) -> str:
    """One page, with its plots inside it. It shows no signature."""
    return render(
        __package__,
        "thesis.html",
        title="The thesis's seven experiments",
        study=study,
        plots=[inline(_plot(finding.chart)) for finding in study.findings],
        rule=RULE,
        target_error=TARGET_ERROR,
        max_epochs=MAX_EPOCHS,
    )
