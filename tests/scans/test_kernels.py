"""Each compiled loop against a slow, plain version of it."""

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from paraph.scans import line, matching, patches
from paraph.scans.ink import EDGE
from paraph.scans.line import DX, DY, ROUGHLY_THIN, THIN, TREMOR, TURN, X, Y, centre_line
from paraph.synthetic import Signer

seeds = st.integers(0, 10_000)


def random_steps(rng, count=60):
    steps = rng.normal(size=(count, 8)).astype(np.float32)
    steps[:, [DX, DY]] *= 0.03
    steps[:, [THIN, TREMOR]] = np.abs(steps[:, [THIN, TREMOR]])
    return steps


@given(seeds)
def test_moments_and_maps(seed):
    rng = np.random.default_rng(seed)
    steps, affine = random_steps(rng), rng.normal(size=(2, 3))
    moved = line.mapped(steps, affine)
    assert moved[:, :2] == pytest.approx(steps[:, :2] @ affine[:, :2].T + affine[:, 2], abs=1e-5)
    assert moved[:, 2:4] == pytest.approx(steps[:, 2:4] @ affine[:, :2].T, abs=1e-5)
    lengths = np.hypot(steps[:, DX], steps[:, DY])
    spread = np.cov(steps[:, :2].T, aweights=lengths, bias=True)
    plain = [*np.average(steps[:, :2], 0, lengths), *spread[np.triu_indices(2)]]
    assert line.moments(steps) == pytest.approx(plain, abs=1e-4)


@given(seeds)
def test_outline_smoothing(seed):
    corners = np.random.default_rng(seed).normal(size=(40, 2)).cumsum(0).astype(np.float32)
    steps = line._trace_outlines(corners, np.array([0, 40]), 2.0)
    taps = np.arange(-6, 7)
    kernel = np.exp(-0.5 * (taps / 2) ** 2)
    smooth = sum(w * np.roll(corners, -tap, 0) for w, tap in zip(kernel, taps, strict=True))
    points = (smooth / kernel.sum())[::2]
    before, after = points - np.roll(points, 1, 0), np.roll(points, -1, 0) - points
    turns = np.angle((after @ [1, 1j]) / (before @ [1, 1j]))
    gentle = turns.clip(-0.25, 0.25)
    tremor = np.abs(gentle - np.mean([np.roll(gentle, near) for near in range(-3, 4)], 0))
    assert steps[:, :4] == pytest.approx(np.hstack([points, (before + after) / 2]), abs=1e-4)
    assert steps[:, TURN] == pytest.approx(turns, abs=1e-2)
    assert steps[:, TREMOR] == pytest.approx(tremor, abs=1e-2)


@pytest.mark.parametrize("pen", [3, 7, 13])
def test_both_edges_of_a_ring_fall_on_its_middle(pen):
    mask = cv2.circle(np.zeros((240, 240), np.uint8), (120, 120), 90, 1, pen)
    outlines, _ = cv2.findContours(mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)
    corners = np.concatenate(outlines)[:, 0].astype(np.float32)
    steps = line._trace_outlines(corners, np.cumsum([0, *map(len, outlines)]), 2.0)
    line._move_to_middle(steps, mask)
    assert np.hypot(steps[:, X] - 120, steps[:, Y] - 120) == pytest.approx(90, abs=1)
    assert steps[:, ROUGHLY_THIN].mean() < 0.1


@given(seeds)
def test_thinness_is_the_ink_across_each_step(seed):
    rng = np.random.default_rng(seed)
    depth = cv2.resize(rng.integers(40, 216, (4, 4), np.uint8), (90, 90))
    steps = random_steps(rng)
    steps[:, :2] = rng.uniform(5, 84, (len(steps), 2))
    lengths = np.hypot(steps[:, DX], steps[:, DY])
    across = np.array([-steps[:, DY], steps[:, DX]]) / lengths
    x, y = np.float32(steps.T[:2, :, None] + across[..., None] * np.linspace(-3, 3, 601))
    widths = (cv2.remap(np.float32(depth), x, y, cv2.INTER_LINEAR) > EDGE + 0.5).mean(axis=1)
    line._measure_thinness(steps, depth, 3.0)
    usual = 1.08 * np.average(widths, weights=lengths)
    if usual > 0.2:
        assert np.abs(steps[:, THIN] - (1 - widths / usual).clip(0)).mean() < 0.01


@given(seeds)
def test_painting_and_gathering(seed):
    steps = random_steps(np.random.default_rng(seed)).clip(-2, 2)
    plane, sums = np.zeros((80, 80, 12), np.float32), np.zeros((40, 40, 3), np.float32)
    patches._paint(steps, THIN, -2.5, -2.5, plane)
    patches._gather(steps, -2.5, -2.5, sums)
    lengths = np.hypot(steps[:, DX], steps[:, DY])
    tents = 1 - np.abs((steps[:, :2, None] + 2.5) / patches._PIXEL - np.arange(80)).clip(max=1)
    turns = np.arctan2(steps[:, DY], steps[:, DX])[:, None] * 8 / np.pi - np.arange(8)
    directions = 1 - np.abs((turns + 4) % 8 - 4).clip(max=1)
    sharp = (np.abs(steps[:, TURN]) - 4 * lengths).clip(0) / 2
    ink = lengths[:, None] / patches._PIXEL
    bends = [sharp * (steps[:, TURN] < 0), sharp * (steps[:, TURN] >= 0)]
    channels = np.column_stack([ink * directions, *bends, ink * steps[:, [THIN, TREMOR]] * (2, 5)])
    plain = np.einsum("sy,sx,sc->yxc", tents[:, 1], tents[:, 0], channels, optimize=True)
    assert np.abs(plane - plain).max() < 1e-3
    edges = -2.5 + patches._CELL * np.arange(41)
    cells = np.histogram2d(steps[:, Y], steps[:, X], [edges, edges], weights=lengths)[0]
    assert np.abs(sums[..., 2] - cells).max() < 1e-5


@given(seeds)
def test_sampling(seed):
    rng = np.random.default_rng(seed)
    plane = rng.random((9, 11, 12), np.float32)
    places, ring = rng.uniform(-1, 11, (6, 2)).astype(np.float32), patches._RINGS[0]
    features = np.zeros((6, len(ring) * 12), np.float32)
    patches._sample(plane, places, ring, np.float32(2), features, 0)
    for found, (x, y) in zip(
        features.reshape(-1, 12), (places[:, None] + ring).reshape(-1, 2), strict=True
    ):
        tents = [1 - np.abs(at - np.arange(size)).clip(max=1) for at, size in ((y, 9), (x, 11))]
        inside = 0 <= x < 10 and 0 <= y < 8
        assert found == pytest.approx(2 * inside * np.einsum("y,x,yxc", *tents, plane), abs=1e-4)


@given(seeds, st.integers(1, 40), st.integers(1, 40))
def test_pairing(seed, first, second):
    rng = np.random.default_rng(seed)
    likeness = rng.uniform(-1, 1, (first, second)).astype(np.float32)
    places = rng.normal(size=(2, first + second)).astype(np.float32)
    partners = np.zeros(first + second, np.int32)
    matching._pair(likeness, places, np.float32(0.3), partners)
    costs = 0.3 * ((places[:, :first, None] - places[:, None, first:]) ** 2).sum(0) - likeness
    assert costs[range(first), partners[:first] - first] == pytest.approx(costs.min(1), abs=1e-4)
    assert costs[partners[first:], range(second)] == pytest.approx(costs.min(0), abs=1e-4)


@given(seeds)
def test_stretching_is_weighted_least_squares(seed):
    rng = np.random.default_rng(seed)
    votes = rng.normal(size=(20, 5)).astype(np.float32)
    votes[:, 4] = rng.random(20)
    places = rng.normal(size=(2, 20)).astype(np.float32)
    terms = np.column_stack([votes[:, :2], np.ones(20)])
    weighted = terms.T * votes[:, 4]
    fitted = np.linalg.solve(weighted @ terms + 0.01 * np.eye(3), weighted @ votes[:, 2:4])
    halves = np.where(np.arange(20) < 8, 0.5, -0.5)
    plain = places + halves * (fitted.T @ np.vstack([places, np.ones(20)]))
    matching._stretch(places, 8, votes)
    assert places == pytest.approx(plain, abs=1e-4)


def test_bending_closes_a_local_gap_and_leaves_far_regions_alone():
    places = np.array([[-2, 2, -1.8, 2], [0, 0, 0.1, 0]], np.float32)
    votes = np.array([[-1.9, 0.05, 0.2, 0.1, 1], [2, 0, 0, 0, 1]] * 2, np.float32)
    matching._bend(places, 2, votes)
    assert places == pytest.approx(np.array([[-1.9, 2, -1.9, 2], [0.05, 0, 0.05, 0]]), abs=2e-3)


def test_registration_undoes_a_smooth_distortion():
    found = patches.patches_of(centre_line(Signer(3).scan(0)))
    codes = found.features / np.linalg.norm(found.features, axis=1, keepdims=True)
    x, y = found.points.T
    places = np.hstack([[x, y], [1.1 * x + 0.2 * y, y + 0.15 * np.sin(x)]]).astype(np.float32)
    count = len(x)
    result = matching.register(codes @ codes.T, places, np.full(2 * count, 1 / count, np.float32))
    assert (result.partners[:count] == count + np.arange(count)).mean() > 0.98
    assert result.measures[1] < 0.1 * np.hypot(*(places[:, :count] - places[:, count:])).mean()


@given(seeds)
def test_the_turn_between_counterparts(seed):
    rng = np.random.default_rng(seed)
    own = rng.normal(size=(2, 9))
    other = line.rotation(rng.uniform(-1, 1)) @ own + rng.normal(3, 0.2, own.shape)
    weights, costs = rng.uniform(0.1, 1, (2, 18)).astype(np.float32)
    points, partners = np.hstack([own, other], dtype=np.float32), np.int32(np.r_[9:18, :9])
    votes = (weights / (1 + (costs / matching._DOUBT) ** 2)).reshape(2, 9).sum(axis=0)
    left, _, right = np.linalg.svd(np.cov(other, own, aweights=votes)[:2, 2:])
    best = left @ np.diag([1, np.linalg.det(left @ right)]) @ right
    turn = matching.turn_between(points, weights, partners, costs)
    assert turn == pytest.approx(np.arctan2(best[1, 0], best[0, 0]), abs=1e-3)
