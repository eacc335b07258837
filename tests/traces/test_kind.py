import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from paraph.errors import BadInput, ModelError, NoSignature
from paraph.kinds import Hand
from paraph.signatures.trace import MAX_POINTS, Trace
from paraph.synthetic import Signer
from paraph.traces import TraceKind, learn, path, profile, thin

SIGNER = Signer(2)
TRACE, OTHER = SIGNER.trace(0), SIGNER.trace(1)


def changed(trace=TRACE, **changes):
    columns = {name: getattr(trace, name) for name in ("x", "y", "t", "pressure", "stroke")}
    return Trace(**(columns | {"y_up": False} | changes))


def resampled(trace, rate, unevenness=0.0):
    rng, times = np.random.default_rng(0), []
    for t in np.split(trace.t, np.flatnonzero(np.diff(trace.stroke)) + 1):
        steps = np.cumsum(
            rng.uniform(1 - unevenness, 1 + unevenness, round(np.ptp(t) * rate / 1000) + 1)
        )
        times.append(np.interp(steps, steps[[0, -1]], t[[0, -1]]))
    t = np.concatenate(times)
    x, y, pressure, stroke = (
        np.interp(t, trace.t, c) for c in (trace.x, trace.y, trace.pressure, trace.stroke)
    )
    return Trace(x, y, t, pressure, stroke, y_up=False)


def distances(kind, one, other=OTHER):
    return kind.align(kind.describe(one), kind.describe(other)).distances


SAME = {
    "units": changed(
        x=TRACE.x / 37 + 5, y=TRACE.y / 37, t=TRACE.t / 1000 + 1.7e9, pressure=TRACE.pressure / 999
    ),
    "no strokes": changed(stroke=None),
    "unstated way up": changed(y=-TRACE.y, y_up=None),
}


@pytest.mark.parametrize("name", SAME)
def test_the_form_of_a_recording_does_not_matter(kind, name):
    assert_allclose(distances(kind, SAME[name]), distances(kind, TRACE), rtol=0.002)
    assert_allclose(kind.describe(SAME[name]).summary, kind.describe(TRACE).summary, atol=0.01)


@pytest.mark.parametrize(("rate", "unevenness"), [(60, 0), (133, 0.6), (240, 0)])
def test_the_sampling_rate_hardly_matters(kind, rate, unevenness):
    again = resampled(TRACE, rate, unevenness)
    assert_allclose(distances(kind, again), distances(kind, TRACE), rtol=0.05)
    assert_allclose(kind.describe(again).traits, kind.describe(TRACE).traits, atol=0.03)


def test_a_long_pause_hardly_matters(kind):
    paused = changed(t=TRACE.t + 28_000 * (TRACE.stroke > 0))
    assert_allclose(distances(kind, paused), distances(kind, TRACE), rtol=0.1)


def test_a_stated_way_up_is_respected(kind):
    assert distances(kind, changed(y=-TRACE.y))[0] > 2 * distances(kind, TRACE)[0]


def test_pressure_counts_only_when_both_have_it(kind):
    without, both = distances(kind, changed(pressure=None)), distances(kind, TRACE)
    assert_array_equal(without, [*both[:2], np.nan])
    assert both[2] > 0


def test_genuine_is_nearer_than_imitated_and_that_than_a_stranger(kind):
    rows = []
    for signer in map(Signer, range(12)):
        asked = (signer.trace(1), thin(signer.trace(2)), signer.forged_trace(), Signer(99).trace())
        rows.append([distances(kind, each, signer.trace())[0] for each in asked])
    genuine, thinned, forged, stranger = np.transpose(rows)
    assert (np.maximum(genuine, thinned) < forged).all()
    assert np.median(forged) < np.median(stranger)


def test_an_alignment_is_symmetric_and_has_a_cost_for_each_region(kind):
    a, b = kind.describe(TRACE), kind.describe(OTHER)
    found = kind.align(a, b)
    assert_allclose(found.distances, kind.align(b, a).distances, rtol=0.01)
    counts = [len(profile(each).x) for each in (TRACE, OTHER)]
    assert [len(found.questioned_costs), len(found.reference_costs)] == counts
    pairs, turned = path(a, b)
    assert (pairs[0].tolist(), (pairs[-1] + 1).tolist(), turned) == ([0, 0], counts, False)
    assert path(kind.describe(SAME["unstated way up"]), b)[1]


def test_summaries_tell_unseen_people_apart(kind):
    known, asked = (
        np.array([kind.describe(Signer(s).trace(act)).summary for s in range(30)]) for act in (0, 1)
    )
    nearest = np.linalg.norm(asked[:, None] - known, axis=2).argmin(axis=1)
    assert (nearest == np.arange(30)).mean() > 0.9


T = np.arange(100) * 10.0


@pytest.mark.parametrize(
    ("trace", "cause"),
    [
        (Trace(T, T * 0.3, T), "straight line"),
        (Trace(T, np.sin(T / 40) * 3, T), "straight line"),
        (Trace(np.cos(T[:10] / 20), np.sin(T[:10] / 20), T[:10]), "tap"),
    ],
)
def test_a_line_or_a_flick_is_no_signature(kind, trace, cause):
    with pytest.raises(NoSignature, match=cause):
        kind.describe(trace)


def test_an_untimed_trace_is_not_described(kind):
    with pytest.raises(BadInput, match="no times"):
        kind.describe(changed(t=None))


def test_a_description_stays_small_at_the_limit_of_points(kind):
    t = np.arange(MAX_POINTS) * 5.0
    found = kind.describe(Trace(np.sin(t / 100) + t / 1e5, np.cos(t / 170), t))
    assert sum(each.nbytes for each in found.detail.values()) < 11_000
    assert np.isfinite(kind.align(found, kind.describe(TRACE)).distances[0])


def shaken(trace, share):
    noise = np.random.default_rng(0).normal(0, share * np.ptp(trace.x), (2, len(trace)))
    return changed(trace, x=trace.x + noise[0], y=trace.y + noise[1])


REPLAYS = {
    "as it is": lambda t: t,
    "moved, stretched and turned": lambda t: changed(
        t, x=1.3 * t.x + 0.2 * t.y + 40, y=t.y - 0.2 * t.x
    ),
    "upside down": lambda t: changed(t, y=-t.y, y_up=None),
    "slower": lambda t: changed(t, t=t.t * 1.2),
    "resampled": lambda t: resampled(t, 60, 0.3),
    "shaken": lambda t: shaken(t, 0.01),
    "thinned": thin,
}


@pytest.mark.parametrize("name", REPLAYS)
def test_a_replay_is_told_from_other_acts(kind, name):
    for signer in map(Signer, range(6)):
        stored = np.array([kind.describe(signer.trace(act)).fingerprint for act in range(4)])
        replay = kind.describe(REPLAYS[name](signer.trace(2))).fingerprint
        assert kind.copies(replay, stored).tolist() == [False, False, True, False]


def test_two_acts_with_the_same_long_pause_are_no_replay(kind):
    one, other = (
        kind.describe(changed(t, t=t.t + 28_000 * (t.stroke > 0))).fingerprint
        for t in (TRACE, OTHER)
    )
    assert kind.copies(one, np.array([one, other])).tolist() == [True, False]


def test_thinning_keeps_a_point_every_16_ms_and_5_px():
    thinned = thin(TRACE)
    within = np.diff(thinned.stroke) == 0
    assert np.diff(thinned.t)[within].min() >= 16
    assert np.hypot(np.diff(thinned.x), np.diff(thinned.y))[within].min() > 5
    assert (thinned.pressure, thinned.stroke[-1]) == (None, TRACE.stroke[-1])


def test_learning_in_two_steps_equals_learning_at_once(hands, kind):
    stepwise = TraceKind(learn(hands[12:], start=learn(hands[:12])))
    apart = [
        np.linalg.norm(k.describe(TRACE).summary - k.describe(OTHER).summary)
        for k in (kind, stepwise)
    ]
    assert apart[0] == pytest.approx(apart[1], rel=0.01)


def test_learning_needs_repeated_signatures():
    with pytest.raises(ModelError, match="two or more"):
        learn([Hand("one", [TRACE, Trace([1, 1], [1, 1], [0, 9])], [])])
