from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from paraph.errors import BadInput
from paraph.evaluation import Corpus, Protocol, Writer
from paraph.evaluation.protocol import MAX_STRANGERS, plan


def corpus(*sizes, forged=4, suffix="png"):
    def files(writer, sort, count):
        return [Path(f"{writer}/{sort}/{n:02}.{suffix}") for n in range(count)]

    writers = [
        Writer(str(at), files(at, "genuine", size), files(at, "forged", forged))
        for at, size in enumerate(sizes)
    ]
    return Corpus(suffix, writers)


@given(st.integers(2, 30), st.integers(1, 15), st.integers(0, 6), st.integers(0, 9))
def test_each_signature_is_enrolled_or_questioned_and_never_both(size, count, known, number):
    case = plan([corpus(size, 12, 12)], Protocol(known_forgeries=known))[0]
    draw = case.draw(count, number)
    assert sorted(draw.references + draw.genuine) == list(range(size))
    assert sorted(draw.known + draw.forged) == list(range(4))
    assert (len(draw.references), len(draw.known)) == (min(count, 10, size - 1), min(known, 3))


def test_references_are_limited_by_the_typical_writer():
    def counts(*sizes):
        return [len(case.draw(12, 0).references) for case in plan([corpus(*sizes)], Protocol())]

    assert counts(24, 12, 12, 12) == [10, 10, 10, 10]
    assert counts(24, 24, 6) == [12, 12, 5]


def test_draws_depend_on_the_seed_and_not_on_the_other_writers():
    def first(seed, number, *others):
        return plan([corpus(20, *others)], Protocol(seed=seed))[0].draw(5, number).references

    assert first(0, 0) == first(0, 0, 20, 20)
    assert len({tuple(first(seed, number)) for seed in (0, 1) for number in (0, 1)}) == 4


def test_sittings_do_not_mix():
    case = plan([corpus(20)], Protocol(across_sittings=True))[0]
    assert max(case.draw(5, 0).references) < 10
    assert sorted(case.draw(12, 0).references) == list(range(10))
    assert case.draw(5, 0).genuine == list(range(10, 20))


def test_two_records_of_one_act_are_never_compared():
    scans, traces = corpus(12), corpus(12, suffix="csv")
    del traces.writers[0].genuine[0]
    (case,) = plan([scans], Protocol(), traces)
    draw = case.draw(5, 0)
    enrolled = [case.enrolled.genuine[at] for at in draw.references]
    questioned = [case.writer.genuine[at] for at in draw.genuine]
    assert {file.suffix for file in enrolled} == {".csv"}
    assert sorted(file.stem for file in enrolled + questioned) == [f"{n:02}" for n in range(12)]


def test_strangers_are_one_genuine_signature_of_each_other_writer():
    writers = corpus(5, 5, 5).writers
    writers[0] = writers[0]._replace(forged=[])
    cases = plan([Corpus("c", writers)], Protocol())
    assert {case.writer.name: case.verified for case in cases} == {"0": False, "1": True, "2": True}
    assert [str(file.parent) for file in cases[0].strangers] == ["2/genuine", "0/genuine"]
    crowd = plan([corpus(*[2] * (MAX_STRANGERS + 9), forged=0)], Protocol())
    assert {(len(case.strangers), case.verified) for case in crowd} == {(MAX_STRANGERS, True)}


def test_what_cannot_be_run_is_refused():
    with pytest.raises(BadInput, match="two genuine"):
        plan([corpus(1, 1)], Protocol())
    with pytest.raises(BadInput, match="same name"):
        plan([corpus(5)], Protocol(), Corpus("other", []))
    with pytest.raises(BadInput, match="at least 1"):
        Protocol(references=(0, 5))
