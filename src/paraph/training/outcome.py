"""Error rates on held-out writers, as a model's card and `paraph train` state them."""

from typing import Any

import numpy as np

from paraph.evaluation.metrics import eer
from paraph.kinds import Floats
from paraph.training.trials import GENUINE, REFERENCES, SKILLED, STRANGER, Trials
from paraph.verification.judge import Route
from paraph.verification.policy import Policy


def rates(route: Route, trials: Trials, scores: Floats, imitations: bool) -> list[dict[str, Any]]:
    """Shares under the default policy, for a few numbers of references. None is unmeasured."""
    table = []
    for row in sorted({0, min(3, trials.row.max()), trials.row.max()}):
        accept, reject = route.calibration.thresholds(Policy(), REFERENCES[row])
        accepted = scores >= (np.inf if accept is None else accept)
        rejected = scores < (-np.inf if reject is None else reject)
        genuine, skilled, stranger = (
            (trials.row == row) & (trials.truth == truth) for truth in (GENUINE, SKILLED, STRANGER)
        )
        measured = imitations and skilled.any()
        table.append(
            {
                "references": REFERENCES[row],
                "eer": eer(scores[genuine], scores[skilled]) if measured else None,
                "genuine_accepted": float(accepted[genuine].mean()),
                "genuine_rejected": float(rejected[genuine].mean()),
                "skilled_accepted": float(accepted[skilled].mean()) if measured else None,
                "random_accepted": float(accepted[stranger].mean()),
            }
        )
    return table
