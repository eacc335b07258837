import numpy as np
import pytest

from paraph.neural import (
    IdentityCode,
    MinMax,
    NetworkError,
    NetworkPerPerson,
    SharedNetwork,
    confidence,
    unit_length,
)

CENTRES = np.random.default_rng(0).random((6, 12))
NAMES = ["a", "b", "c", "d", "e"]


def around(person, seed):
    return CENTRES[person] + np.random.default_rng([person, seed]).normal(0, 0.04, (10, 12))


PEOPLE = {name: around(index, 0) for index, name in enumerate(NAMES)}


def test_unit_length_makes_different_samples_collide():
    assert unit_length([[3, 4], [3e200, 4e200]]) == pytest.approx(np.array([[0.6, 0.8]] * 2))
    with pytest.raises(NetworkError, match="Sample 1"):
        unit_length([[1, 1], [0, 0]])


def test_own_bounds_make_people_alike_and_shared_bounds_keep_them_apart():
    a, b = np.array([[1.0], [2.0]]), np.array([[11.0], [12.0]])
    assert (MinMax.of_person(a)(a) == MinMax.of_person(b)(b)).all()
    shared = MinMax.of_population(np.vstack([a, b]), span=(-1, 1))
    assert -1 < shared(a).max() < 0 < shared(b).min() < 1


def test_min_max_clips_and_survives_a_constant_feature():
    assert MinMax([0, 5], [10, 5])([[5, 5], [20, 6], [-1, 4]]).tolist() == [
        [0.5, 0.5],
        [1, 1],
        [0, 0],
    ]


def test_confidence_comes_from_the_error():
    assert confidence([[0.9], [0.5], [3]], [[1], [0]]) == pytest.approx(
        np.array([[0.9, 0.1], [0.5, 0.5], [0, 0]])
    )


@pytest.mark.parametrize(
    ("way", "outputs"), [(NetworkPerPerson, 5), (SharedNetwork, 5), (IdentityCode, 3)]
)
def test_each_way_names_unseen_samples(way, outputs):
    recogniser = way([12, 10], seed=0)
    recogniser.train(PEOPLE, target_error=0.001)
    assert recogniser.predict(CENTRES).shape == (6, outputs)
    for index, name in enumerate(NAMES):
        answers = recogniser.recognise(around(index, 1))
        assert {answer.person for answer in answers} == {name}
        assert min(answer.confidence for answer in answers) > 0.6


@pytest.mark.parametrize(("way", "outputs"), [(NetworkPerPerson, 10), (SharedNetwork, 6)])
def test_the_dont_know_neuron_turns_strangers_away(way, outputs):
    recogniser = way([12, 10], dont_know=True, seed=0)
    recogniser.train(PEOPLE, around(5, 0), target_error=0.001)
    assert recogniser.predict(CENTRES).shape == (6, outputs)
    assert [answer.person for answer in recogniser.recognise(CENTRES)] == [*NAMES, None]


def test_a_newcomer_leaves_the_other_networks_alone():
    recogniser = NetworkPerPerson([12, 10], seed=0)
    recogniser.train(PEOPLE)
    before = [network.to_bytes() for network in recogniser.networks]
    recogniser.train({"f": around(5, 0)}, strangers=np.vstack(list(PEOPLE.values())))
    assert [network.to_bytes() for network in recogniser.networks[:5]] == before
    assert recogniser.recognise(CENTRES[5])[0].person == "f"
