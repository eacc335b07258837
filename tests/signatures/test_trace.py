import numpy as np
import pytest

from paraph.errors import BadInput, TooLarge
from paraph.signatures.trace import MAX_POINTS, Trace


def test_points_in_the_air_part_strokes_and_are_dropped():
    trace = Trace(range(7), range(7), pressure=[0, 2, 3, 0, 0, 4, 0])
    assert (trace.x.tolist(), trace.stroke.tolist()) == ([1, 2, 5], [0, 0, 1])
    assert trace.digest == Trace([1, 2, 5], [1, 2, 5], None, [2, 3, 4], [8, 8, 3]).digest


@pytest.mark.parametrize("pressure", [[0, 0, 0], [0.5, 0.5, 0.5], [0.5, 0.5, 0]])
def test_a_constant_pressure_is_none(pressure):
    trace = Trace([1, 2, 3], [1, 2, 3], pressure=pressure, pen_down=[1, 1, 1])
    assert (len(trace), trace.pressure) == (3, None)


def test_a_stopped_clock_is_no_time():
    assert not Trace([1, 2], [1, 2], [5, 5]).timed


def test_the_callers_arrays_are_copied():
    x = np.array([1.0, 2.0])
    trace = Trace(x, x)
    x[0] = 9
    assert trace.x[0] == 1


@pytest.mark.parametrize(
    "given",
    [{}, {"t": [0, 0.1, 0.3]}, {"pressure": [1, 0, 2], "y_up": True}, {"stroke": [1, 1, 1]}],
)
def test_the_stored_form_loses_nothing(given):
    trace = Trace([0.1, 2, 3], [4, 5, 1e-9], **given)
    np.testing.assert_equal(vars(Trace.from_bytes(trace.to_bytes())), vars(trace))


def test_the_first_stored_format_still_opens():
    trace = Trace.from_bytes(
        bytes.fromhex(
            "01010001017801636000810ff6608a81c10142731c80d002501ac24352071550720000a16a0499"
        )
    )
    assert (trace.y.tolist(), trace.t.tolist(), trace.stroke.tolist()) == ([-3, -4], [0, 9], [0, 1])


@pytest.mark.parametrize(
    ("data", "cause"), [(b"\2\0\0\0\0", "format 2"), (b"\1\0\0\0\0x!", "damaged")]
)
def test_a_newer_or_damaged_stored_form_is_refused(data, cause):
    with pytest.raises(BadInput, match=cause):
        Trace.from_bytes(data)


@pytest.mark.parametrize(
    ("y", "cause"),
    [
        ([1, np.nan], "y is NaN or missing at point 2"),
        ([np.inf, 1], "out of range"),
        ([1], "2 values of x but 1 of y"),
        ([[1, 2]], "flat list"),
        (["a", "b"], "must be numbers"),
    ],
)
def test_bad_arrays_are_refused_by_name(y, cause):
    with pytest.raises(BadInput, match=cause):
        Trace([1, 2], y)


def test_the_limit_on_points():
    assert len(Trace(*np.zeros((2, MAX_POINTS)))) == MAX_POINTS
    with pytest.raises(TooLarge):
        Trace(*np.zeros((2, MAX_POINTS + 1)))
