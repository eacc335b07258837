"""The plots of an evaluation."""

from collections.abc import Sequence
from itertools import cycle
from statistics import NormalDist

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from paraph.evaluation import metrics
from paraph.evaluation.figures import Figures
from paraph.evaluation.inputs import Truth
from paraph.reporting import COLOURS, figure, literal

_DET_TICKS = np.array([0.1, 0.5, 2, 5, 10, 20, 40, 60])
_DET_POINTS = 1000
_SIZE = 4.4, 3.7


def det_plot(rows: Sequence[Figures]) -> Figure:
    """FNMR against FMR on skilled forgeries, on the usual normal-deviate axes."""
    plot = figure(*_SIZE)
    axes = plot.subplots()
    for row, colour in zip(rows, cycle(COLOURS)):
        fmr, fnmr = metrics.det(row.scores[Truth.GENUINE], row.scores[Truth.SKILLED])
        step = 1 + len(fmr) // _DET_POINTS
        label = literal(f"{row.corpus}, EER {row.eer:.1%}")
        axes.plot(_deviates(fmr[::step]), _deviates(fnmr[::step]), color=colour, label=label)
    ticks, labels = _deviates(_DET_TICKS / 100), [f"{tick:g}" for tick in _DET_TICKS]
    limits = ticks[0], ticks[-1]
    axes.plot(limits, limits, color="0.7", linestyle=":")
    axes.set_xticks(ticks, labels)
    axes.set_yticks(ticks, labels)
    axes.set(xlim=limits, ylim=limits, xlabel="FMR (%)", ylabel="FNMR (%)")
    axes.grid(color="0.92")
    axes.legend(fontsize="small", loc="upper right")
    return plot


def histogram(row: Figures) -> Figure:
    """Where the scores of each truth lie."""
    plot = figure(_SIZE[0], 2.8)
    axes = plot.subplots()
    finite = {truth: scores[np.isfinite(scores)] for truth, scores in row.scores.items()}
    edges = np.histogram_bin_edges(np.concatenate(list(finite.values())), 40)
    for (truth, scores), colour in zip(finite.items(), (*COLOURS[:2], "0.45"), strict=True):
        if len(scores):
            shares = 100 * np.histogram(scores, edges)[0] / len(scores)
            axes.stairs(
                shares, edges, fill=True, alpha=0.55, color=colour, label=truth.name.lower()
            )
    axes.set(xlabel="Score (log10 likelihood ratio)", ylabel="Share of checks (%)")
    axes.legend(fontsize="small")
    return plot


def calibration_plot(rows: Sequence[Figures]) -> Figure:
    """The likelihood ratio that scores claim against the one observed. The diagonal is right."""
    plot = figure(*_SIZE)
    axes = plot.subplots()
    edges = np.arange(-4.25, 4.5, 0.5)
    for row, colour in zip(rows, cycle(COLOURS)):
        points = metrics.calibration(row.scores[Truth.GENUINE], row.scores[Truth.SKILLED], edges)
        label = literal(f"{row.corpus}, Cllr {row.cllr:.2f}")
        axes.plot(*points, marker="o", markersize=3, color=colour, label=label)
    axes.plot((-4, 4), (-4, 4), color="0.7", linestyle=":")
    axes.set(xlabel="Score claimed", ylabel="log10 likelihood ratio observed")
    axes.grid(color="0.92")
    axes.legend(fontsize="small", loc="upper left")
    return plot


def _deviates(rates: ArrayLike) -> list[float]:
    return [NormalDist().inv_cdf(rate) for rate in np.clip(rates, 1e-5, 1 - 1e-5).tolist()]
