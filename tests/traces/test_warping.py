import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from paraph.traces.warping import BAND, STALL, WIDTH, differences, frame_costs, warp


def slow_warp(costs):
    n, m = costs.shape
    totals = np.full((n + 1, m + 1), np.inf)
    totals[0, 0] = 0
    for i, j in np.ndindex(n, m):
        if j / m <= (i + 0.5) / n + BAND and (j + 1) / m > (i + 0.5) / n - BAND:
            stalled = min(totals[i, j + 1], totals[i + 1, j]) + STALL
            totals[i + 1, j + 1] = min(totals[i, j] + costs[i, j], stalled) + costs[i, j]
    return totals[n, m] / (n + m)


@given(
    st.sampled_from([7, 13, 31]),
    st.sampled_from([11, 17, 53]),
    st.integers(0, 999),
    st.sampled_from([4, 256]),
)
def test_the_kernels_agree_with_plain_numpy(n, m, seed, levels):
    rng = np.random.default_rng(seed)
    a, b = (rng.integers(0, levels, (count, WIDTH + 3), np.uint8) for count in (n, m))
    apart = np.abs(a[:, None].astype(int) - b)
    costs = apart[..., :WIDTH].sum(axis=2)
    cost, path = warp(a, b)
    assert cost == pytest.approx(slow_warp(costs))

    i, j = path[::-1].T
    steps = np.diff(path[::-1], axis=0, prepend=-1)
    assert (i[-1], j[-1]) == (n - 1, m - 1)
    assert set(map(tuple, steps.tolist())) <= {(0, 1), (1, 0), (1, 1)}
    paid = costs[i, j] + np.where(steps.all(axis=1), costs[i, j], STALL)
    assert paid.sum() / (n + m) == pytest.approx(cost)

    assert differences(a, b, path, 2, 18) == pytest.approx(apart[i, j, 2:18].mean())
    for side, frames in enumerate((i, j)):
        expected = np.bincount(frames, costs[i, j]) / np.bincount(frames)
        assert frame_costs(a, b, path, side, 0.5) == pytest.approx(expected / 2)
