"""An evaluation as one HTML file."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from paraph.evaluation import plots
from paraph.evaluation.inputs import Inputs, Truth
from paraph.evaluation.protocol import Case
from paraph.evaluation.running import Evaluation, Group
from paraph.evaluation.summary import sections, settings
from paraph.evaluation.trials import OUTCOMES
from paraph.explanation import explain
from paraph.intake import Intake
from paraph.reporting import inline, render
from paraph.verification import Verifier

#: How many of the worst errors of each sort are shown for a corpus, each of another writer.
_WORST = 3


class Mistake(NamedTuple):
    """One of the worst-scored checks."""

    title: str
    picture: str
    originals: dict[str, str]


def html_report(evaluation: Evaluation) -> str:
    """The tables, plots and worst errors. The page holds pictures of people's signatures."""
    rows = [row for row in evaluation.verification if row.screen]
    skilled = {
        count: [row for row in rows if row.references == count and row.eer is not None]
        for count in sorted({row.references for row in rows})
    }
    verifier = Verifier(evaluation.model, remember=True)
    return render(
        "paraph.evaluation",
        "evaluation.html",
        title="Paraph evaluation",
        settings=settings(evaluation),
        sections=sections(evaluation),
        usual=evaluation.protocol.usual,
        det={k: inline(plots.det_plot(some)) for k, some in skilled.items() if some},
        calibration={
            k: inline(plots.calibration_plot(some)) for k, some in skilled.items() if some
        },
        histograms={
            name: inline(plots.histogram(evaluation.figures(name))) for name in evaluation.records
        },
        mistakes={
            name: list(_mistakes(verifier, group)) for name, group in evaluation.records.items()
        },
        refusals=evaluation.refusals,
    )


def _mistakes(verifier: Verifier, group: Group) -> Iterator[Mistake]:
    """The forgeries that scored highest and the genuine signatures that scored lowest."""
    for truth, sign in ((Truth.SKILLED, 1), (Truth.GENUINE, -1)):
        worst = []
        for case, record in group:
            if case.verified:
                trials = record.runs[case.protocol.usual, True].trials
                trials = trials[(trials["truth"] == truth) & np.isfinite(trials["score"])]
                if len(trials):
                    worst.append((case, trials[np.argmax(sign * trials["score"])]))
        worst.sort(key=lambda pair: -sign * pair[1]["score"])
        yield from (_mistake(verifier, case, truth, trial) for case, trial in worst[:_WORST])
    verifier.forget()


def _mistake(verifier: Verifier, case: Case, truth: Truth, trial: Any) -> Mistake:
    inputs, index = Inputs(case), int(trial["index"])
    offered, _ = inputs.offered(verifier, case.draw(case.protocol.usual, int(trial["draw"])))
    questioned = inputs.questioned(truth, index)
    assert isinstance(questioned, Intake)
    explanation = explain(verifier, verifier.enrol(offered).added, questioned)
    name = Path(questioned.name).name or f"number {index + 1}"
    sort = "Genuine" if truth == Truth.GENUINE else "Forgery"
    outcome = OUTCOMES[trial["outcome"]]
    return Mistake(
        f"{sort}: {name} of {case.writer.name}, score {trial['score']:.2f}, {outcome}",
        inline(explanation.png()),
        {title: inline(png) for title, png in explanation.originals().items()},
    )
