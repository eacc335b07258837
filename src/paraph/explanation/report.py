"""The report on one check, for a reader who is no statistician."""

from typing import TYPE_CHECKING

import numpy as np
from matplotlib.figure import Figure

from paraph.kinds import Floats
from paraph.reporting import COLOURS, figure, inline, render
from paraph.verification import GUARDS, Decision, Result

if TYPE_CHECKING:
    from paraph.explanation.explaining import Explanation

_VERDICTS = {
    Decision.ACCEPT: ("good", "Accepted", "The signature is taken as genuine."),
    Decision.REVIEW: ("doubt", "Review", "A person should look at this signature."),
    Decision.REJECT: ("bad", "Rejected", "The signature is not taken as this person's."),
}
#: Odds past this are too far beyond the calibration data to be stated as a number.
_MOST_ODDS = 1000


def html(explanation: "Explanation", result: Result) -> str:
    model = explanation.verifier.model
    route, card = model.route(result.compared_as), model.card["routes"][result.compared_as]
    return render(
        "paraph.explanation",
        "check.html",
        title="Signature check",
        result=result,
        verdict=_VERDICTS[result.decision],
        guarded=any(reason.code in GUARDS for reason in result.reasons),
        imitations=card["imitations"],
        odds=_odds(result.score),
        scale=inline(_scale(result, route.genuine, route.forged)),
        genuine_below=_in_hundred(float(np.mean(route.genuine <= result.score))),
        forged_above=_in_hundred(float(np.mean(route.forged >= result.score))),
        overlay=inline(explanation.png()),
        caption=explanation.caption,
        originals={title: inline(png) for title, png in explanation.originals().items()},
        reference=explanation.match.reference,
        name=explanation.name.encode(errors="replace").decode(),
    )


def _odds(score: float) -> str:
    times = 10 ** abs(score)
    if times < 1.5:
        return "about as likely from this person as from a skilled forger"
    how = f"over {_MOST_ODDS:,}" if times > _MOST_ODDS else f"about {float(f'{times:.1g}'):,.0f}"
    sides = ["this person", "a skilled forger"][:: 1 if score > 0 else -1]
    return f"{how} times as likely from {sides[0]} as from {sides[1]}"


def _in_hundred(share: float) -> str:
    if not 0.01 <= share <= 0.99:
        return "fewer than 1 in 100" if share < 0.5 else "nearly all"
    return f"about {share * 100:.0f} in 100"


def _scale(result: Result, genuine: Floats, forged: Floats) -> Figure:
    """The score among those of signatures whose truth is known, over the zones of the policy."""
    plot = figure(8.2, 2.5)
    axes = plot.subplots()
    accept, reject = result.thresholds
    marks = [*genuine, *forged, result.score, accept or 0, reject or 0]
    edges = np.linspace(min(marks) - 0.5, max(marks) + 0.5, 36)
    for scores, label, colour in (
        (genuine, "Genuine signatures", COLOURS[0]),
        (forged, "Skilled forgeries", COLOURS[1]),
    ):
        heights = np.histogram(scores, edges)[0] / len(scores)
        axes.stairs(heights, edges, fill=True, alpha=0.55, color=colour, label=label)
    axes.axvline(result.score, color="black", linewidth=2.5, label="This signature")
    low, high = edges[0] if reject is None else reject, edges[-1] if accept is None else accept
    zones = ("Reject", edges[0], low), ("Review", low, high), ("Accept", high, edges[-1])
    for (name, start, end), shade in zip(zones, ("#fdeae2", "#fff5dc", "#e6f5ee"), strict=True):
        if end > start:
            axes.axvspan(start, end, color=shade, zorder=0)
            axes.text(
                (start + end) / 2, 1.03, name, ha="center", transform=axes.get_xaxis_transform()
            )
    axes.set(xlim=(edges[0], edges[-1]), yticks=[], xlabel="Score")
    plot.legend(loc="outside lower center", ncols=3, frameon=False)
    return plot
