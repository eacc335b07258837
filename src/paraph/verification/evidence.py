"""From alignments with a person's references to the numbers that the judge weighs."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from paraph.kinds import Alignment, Description, Floats

Align = Callable[[Description, Description], Alignment]

#: The most references that are weighed together, and the most that a judge is trained on.
PANEL_SIZE = 12

_FLOOR = np.float32(1e-4)


@dataclass(frozen=True)
class Panel:
    """A few references of one style, and how much they differ among themselves."""

    references: Sequence[Description]
    #: (distances + 2,) Mean logarithm of each measure between references; NaN for one reference.
    spread: Floats
    #: For each reference, a weight for each region: high where this writer is steady.
    steadiness: Sequence[Floats | None]

    @classmethod
    def of(cls, references: Sequence[Description], align: Align) -> Self:
        count = len(references)
        if count == 1:
            return cls(references, np.full(1, np.nan, np.float32), [references[0].weights])
        pairs = {}
        for a in range(count):
            for b in range(a):
                pairs[a, b] = align(references[a], references[b])
                pairs[b, a] = pairs[a, b].swapped()
        steadiness, regional = [], []
        for a, reference in enumerate(references):
            costs = np.array([pairs[a, b].questioned_costs for b in range(count) if b != a])
            usual = costs.mean(axis=0)
            weights = 1 / (usual + usual.mean() / 2 + _FLOOR) ** 2
            if reference.weights is not None:
                weights *= reference.weights
            weights /= weights.sum()
            steadiness.append(weights)
            regional.append([_mean(costs.min(axis=0), reference.weights), usual @ weights])
        distances = _log([pair.distances for pair in pairs.values()])
        spread = np.concatenate([_known_mean(distances), _log(regional).mean(axis=0)])
        return cls(references, spread, steadiness)

    def evidence(self, questioned: Description, alignments: Sequence[Alignment]) -> Floats:
        """What the alignments with each reference say. NaN stands for what cannot be measured."""
        count = len(self.references)
        distances = _log([alignment.distances for alignment in alignments])
        best_costs = np.array([each.questioned_costs for each in alignments]).min(axis=0)
        steady = sum(
            _mean(alignment.reference_costs, weights)
            for alignment, weights in zip(alignments, self.steadiness, strict=True)
        )
        mean = _known_mean(distances)
        measures = np.concatenate(
            [mean, _log([_mean(best_costs, questioned.weights), steady / count])]
        )
        # A spread taken from few references is uncertain, so it counts for less.
        trust = 1 - 1 / count
        traits = np.array([reference.traits for reference in self.references])
        usual_traits = _known_mean(traits)
        change = questioned.traits - usual_traits
        return np.concatenate(
            [
                measures,
                trust * (measures - self.spread) if count > 1 else np.zeros_like(measures),
                np.fmin.reduce(distances) - mean,
                usual_traits,
                change,
                np.abs(change),
                [trust],
            ],
            dtype=np.float32,
        )


def panels_of(references: Sequence[Description], align: Align) -> list[Panel]:
    """Deal references into equal panels, so that work grows only in step with their number."""
    count = -(-len(references) // PANEL_SIZE)
    return [Panel.of(references[first::count], align) for first in range(count)]


def weigh(
    panels: Sequence[Panel], questioned: Description, align: Align
) -> tuple[Floats, list[Alignment]]:
    """The mean evidence of the panels, and the alignment with each of their references in turn."""
    rows, alignments = [], []
    for panel in panels:
        found = [align(questioned, reference) for reference in panel.references]
        rows.append(panel.evidence(questioned, found))
        alignments += found
    return rows[0] if len(rows) == 1 else _known_mean(np.array(rows)), alignments


def _log(values: Sequence[object]) -> Floats:
    logarithms: Floats = np.log(np.array(values, np.float32) + _FLOOR)
    return logarithms


def _mean(costs: Floats, weights: Floats | None) -> float:
    return float(costs.mean() if weights is None else costs @ weights)


def _known_mean(rows: Floats) -> Floats:
    """The mean of each column without its NaNs; NaN where it has nothing else."""
    total: Floats = rows.sum(axis=0) / np.float32(len(rows))
    if np.isnan(total).any():
        with np.errstate(invalid="ignore"):
            total = np.nansum(rows, axis=0) / (~np.isnan(rows)).sum(axis=0, dtype=np.float32)
    return total
