"""What an experiment finds, and the one test by which its claims are marked."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from paraph.neural.checks import Array

RULE = (
    "A claim that one figure is below another holds if the mean difference over the seeds is more "
    "than twice its standard error. Figures are means over the seeds, ± one standard deviation."
)


class Claim(NamedTuple):
    statement: str
    held: bool
    evidence: str


class Chart(NamedTuple):
    """Named lines of (x, y)."""

    across: str
    up: str
    lines: dict[str, tuple[list[float], list[float]]]
    logarithmic: bool = False


@dataclass(frozen=True)
class Finding:
    title: str
    method: str
    #: For each row of the table, each column's value under each seed.
    table: dict[str, dict[str, Array]]
    claims: list[Claim]
    chart: Chart

    @property
    def headings(self) -> list[str]:
        return ["", *next(iter(self.table.values()))]

    @property
    def rows(self) -> list[list[str]]:
        return [
            [
                name,
                *(f"{brief(each.mean())} ± {brief(each.std(ddof=1))}" for each in cells.values()),
            ]
            for name, cells in self.table.items()
        ]


def brief(value: float) -> str:
    return f"{value:.0f}" if abs(value) >= 100 or value == 0 else f"{value:.1f}"


def below(statement: str, unit: str, figures: dict[str, Array]) -> Claim:
    """The claim that, seed for seed, the first of these figures is below each of the others."""
    lower, *higher = figures.values()
    gaps = [other - lower for other in higher]
    held = all(gap.mean() > 2 * gap.std(ddof=1) / np.sqrt(len(gap)) for gap in gaps)
    shown = ", ".join(f"{brief(values.mean())} ({name})" for name, values in figures.items())
    return Claim(statement, held, f"{unit}: {shown}")


def by_seed(runs: list[dict[str, float]]) -> dict[str, Array]:
    """Each seed's figures, turned into each figure's seeds."""
    return {name: np.array([run[name] for run in runs]) for name in runs[0]}
