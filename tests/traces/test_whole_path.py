"""Traces through the public calls, with the shipped model."""

import json

import numpy as np
import pytest

import paraph
from paraph.synthetic import Signer

SIGNER = Signer(2)
REFERENCES = [SIGNER.trace(act) for act in range(5)]


def test_a_file_scores_as_its_arrays_do():
    trace = SIGNER.trace(5)
    rows = np.column_stack([trace.x / 4, trace.y / 4, trace.t + 1.7e12, trace.pressure / 1000])
    groups = [
        {"points": [dict(zip(("x", "y", "time", "pressure"), row, strict=True)) for row in stroke]}
        for stroke in np.split(rows, np.flatnonzero(np.diff(trace.stroke)) + 1)
    ]
    result = paraph.compare(json.dumps(groups).encode(), REFERENCES)
    assert result.compared_as == "trace"
    assert result.score == pytest.approx(paraph.compare(trace, REFERENCES).score, abs=0.01)
    assert result.score > paraph.compare(SIGNER.forged_trace(), REFERENCES).score + 1


def test_a_replay_gets_review():
    stored = REFERENCES[3]
    result = paraph.compare(paraph.Trace(stored.x * 2 + 9, stored.y * 2, stored.t), REFERENCES)
    assert (result.decision, result.reasons[0].code) == ("review", "copy_of_reference")


@pytest.mark.parametrize("timed", [True, False])
def test_a_straight_line_is_no_signature(timed):
    steps = np.arange(80.0)
    with pytest.raises(paraph.NoSignature):
        paraph.compare(paraph.Trace(steps, steps / 3, steps * 10 if timed else None), REFERENCES)
