import numpy as np
import pytest

from paraph.errors import BadInput, ModelError
from paraph.evaluation.metrics import eer
from paraph.kinds import Hand
from paraph.measurements import MeasurementKind, learn
from paraph.signatures import Measurements

NAMES = ["a", "b", "c", "d", "noise", "same"]


def hands(count, seed=0, units=1.0):
    """Four features tell writers apart, one is loud noise, and one never changes."""
    generator = np.random.default_rng(seed)
    found = []
    for _ in range(count):
        centre = generator.normal(0, 1, 6) * [1, 1, 1, 1, 0, 0] + 5
        rows = centre + generator.normal(0, 1, (8, 6)) * [0.1, 0.1, 0.1, 0.1, 50, 0]
        found.append(Hand("made up", [Measurements(NAMES, row * units) for row in rows], []))
    return found


@pytest.fixture(scope="module")
def kind():
    return MeasurementKind(learn(hands(30), seed=0))


def distances(kind, first, second):
    return kind.align(kind.describe(first), kind.describe(second)).distances


def test_unseen_writers_are_told_apart_through_the_noise(kind):
    rows = [hand.genuine for hand in hands(40, seed=1)]
    pairs = [(own[0], own[1]) for own in rows], [(rows[n][0], rows[n - 1][1]) for n in range(40)]
    learned = [[-distances(kind, *pair)[0] for pair in side] for side in pairs]
    plain = [[-np.linalg.norm(a.values - b.values) for a, b in side] for side in pairs]
    assert eer(*learned) < 0.05 < 0.3 < eer(*plain)


def test_units_do_not_matter(kind):
    units = np.array([1e-6, 1, -3, 1e9, 0.01, 2])
    other = MeasurementKind(learn(hands(30, units=units), seed=0))
    np.testing.assert_allclose(
        distances(other, *hands(1, 5, units)[0].genuine[:2]),
        distances(kind, *hands(1, 5)[0].genuine[:2]),
        rtol=1e-3,
    )


def test_an_absurd_value_is_far_and_finite(kind):
    first, second = hands(1)[0].genuine[:2]
    far = distances(kind, Measurements(NAMES, [1e308, *first.values[1:]]), second)
    assert np.isfinite(far).all()
    assert far[0] > 10 * distances(kind, first, second)[0]


def test_columns_match_by_name(kind):
    row = hands(1)[0].genuine[0]
    values = dict(zip(row.names, row.values, strict=True))
    assert not distances(kind, Measurements({**values, "amount": 9}), row).any()
    values["nois"] = values.pop("noise")
    with pytest.raises(BadInput, match=r"lack the column 'noise'.*not know the column 'nois'"):
        kind.describe(Measurements(values))


def test_a_rounded_row_is_a_copy_and_another_signature_is_not(kind):
    rows = hands(1)[0].genuine
    prints = np.array([kind.describe(row).fingerprint for row in rows])
    rounded = kind.describe(Measurements(NAMES, rows[0].values.round(3)))
    assert kind.copies(rounded.fingerprint, prints).tolist() == [True] + [False] * 7


def test_more_features_than_rows_give_a_short_summary():
    generator, names = np.random.default_rng(0), [str(n) for n in range(300)]
    rows = [Measurements(names, values) for values in generator.normal(size=(12, 300))]
    wide = MeasurementKind(learn([Hand("", rows[n::4], []) for n in range(4)], seed=0))
    summary = wide.describe(rows[0]).summary
    assert np.isfinite(summary).all()
    assert len(summary) <= 128


def test_single_rows_teach_nothing():
    with pytest.raises(ModelError, match="two or more"):
        learn([hand._replace(genuine=hand.genuine[:1]) for hand in hands(5)], seed=0)
