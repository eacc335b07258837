import numpy as np
import pytest

from paraph import Model
from paraph.verification.identification import STRANGERS_NAMED, naming_bar

ROUTE = Model.shipped().routes["scan"]


def test_the_bar_rises_with_the_people_and_with_the_runner_up():
    by_people = [naming_bar(ROUTE, [2.0], people) for people in (1, 100, 1000, 100_000)]
    assert by_people == sorted(set(by_people))
    assert naming_bar(ROUTE, [-3.0], 100_000) < by_people[-1] < naming_bar(ROUTE, [], 100_000)


@pytest.mark.parametrize("people", [10, 1000, 100_000])
def test_strangers_with_the_modelled_tail_are_rarely_named(people):
    base, slope = ROUTE.stranger
    # The two rarest of many uniform draws, as scores.
    rarities = np.random.default_rng(0).exponential(size=(5000, 2)).cumsum(axis=1) / people
    scores = base - slope * np.log10(rarities)
    named = np.mean([first >= naming_bar(ROUTE, [second], people) for first, second in scores])
    assert 0 < named <= 2 * STRANGERS_NAMED
