import json
import pickle
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import paraph
from paraph.errors import BadInput, Conflict, NoSignature, NotFound
from paraph.intake import Intake
from paraph.registry import Registry, Throttle, joint
from paraph.signatures import Scan, Trace
from paraph.verification import Decision, Result, Thresholds

BLANK = Scan(np.full((200, 400), 255, np.uint8)).to_bytes()
EVERYONE = ["alice", "bob", "carol"]


def replayed(trace):
    return Trace(trace.x * 2 + 5, trace.y * 2, trace.t + 1000, trace.pressure, trace.stroke)


def on_one_page(*signatures):
    return Intake(signatures, "page", "page.pdf")


def test_verify_gives_the_answer_of_compare_and_records_it(registry, alice):
    questioned = alice.accepted[0]
    result = registry.verify("alice", questioned, reference="cheque 17", actor="teller")
    assert result.score == paraph.compare(questioned, alice.references).score
    (event,) = registry.history("alice", limit=1)
    assert (event.id, event.actor, event.reference) == (result.check_id, "teller", "cheque 17")
    assert (event.person, event.token) == ("alice", registry.show("alice").token)
    assert (event.input, event.decision) == (questioned.digest, "accept")
    assert event.detail["references"] == list(result.references)
    (check,) = registry.checks(reference="cheque 17", actor="teller")
    assert check == registry.check(result.check_id) == registry.checks(ids=[event.id])[0]
    assert (check.result, check.outcome, check.waiting) == (result, "accept", False)
    assert json.loads(json.dumps(check.to_dict()))["result"] == result.to_dict()
    assert registry.checks(reference="cheque 17", actor="other") == []


def test_unknown_ids_are_named(registry, alice):
    with pytest.raises(NotFound, match="'alicia'"):
        registry.verify("alicia", alice.accepted[0])
    for call in (registry.check, lambda id: registry.history(before=id)):
        with pytest.raises(NotFound):
            call("no\0such\ud800")


def test_history_and_checks_come_in_pages(registry, alice):
    ids = [registry.verify("alice", alice.accepted[0]).check_id for _ in range(4)]
    assert [each.id for each in registry.history(before=ids[3], limit=2)] == [ids[2], ids[1]]
    assert [each.id for each in registry.checks(after=ids[0], limit=2)] == ids[1:3]
    assert registry.show("alice").checks == 4


def test_an_unsigned_input_is_recorded_and_refused(registry):
    with pytest.raises(NoSignature):
        registry.verify("alice", BLANK, queue=True)
    (check,) = registry.checks()
    assert (check.decision, check.waiting, check.reasons[0].code) == (None, False, "no_signature")
    assert registry.history(limit=1)[0].input


def test_an_accepted_act_is_good_only_for_its_own_file_and_reference(registry, alice):
    trace = alice.accepted[0]
    first = registry.verify("alice", trace, reference="1")
    for source, reference in [(trace, "2"), (trace, None), (replayed(trace), "1")]:
        result = registry.verify("alice", source, reference=reference)
        assert (result.decision, result.reasons[0].code) == ("review", "reused")
    again = registry.verify("alice", trace, reference="1")
    assert replace(again, check_id=first.check_id) == first
    assert registry.verify("alice", alice.accepted[1], reference="3").decision == "accept"


def test_a_lifted_scan_goes_to_review(db, papers):
    scan = papers[0].accepted[0]
    with Registry(db) as registry:
        registry.enroll("ann", papers[0].references)
        assert registry.verify("ann", scan).decision == "accept"
        lifted = np.pad(scan.pixels, [(30, 5), (9, 40)] + [(0, 0)] * (scan.pixels.ndim - 2), "edge")
        assert registry.verify("ann", lifted).reasons[0].code == "reused"


def test_one_act_presented_many_times_at_once_is_accepted_once(registry, alice):
    def present(n):
        return registry.verify("alice", alice.accepted[0], reference=str(n)).decision

    with ThreadPoolExecutor(8) as pool:
        assert sorted(pool.map(present, range(8))) == ["accept"] + ["review"] * 7


def test_repeated_failures_send_an_accept_to_review(registry, alice, bob):
    def decision(person, signature, seconds=900):
        return registry.verify(person, signature, throttle=Throttle(2, seconds)).reasons[0].code

    decision("alice", bob.accepted[0])
    assert decision("alice", alice.accepted[0]) != "repeated_failures"
    decision("alice", bob.accepted[1])
    assert decision("alice", alice.accepted[1]) == "repeated_failures"
    assert decision("bob", bob.accepted[0]) != "repeated_failures"
    assert decision("alice", alice.accepted[1], seconds=0) != "repeated_failures"


def test_any_two_of_three(registry, alice, carol):
    page = on_one_page(carol.accepted[0], alice.accepted[0])
    result = registry.verify_joint(EVERYONE, page, required=2, reference="mandate")
    assert result.decision == "accept"
    assert [each.result and each.result.decision for each in result.signatories] == [
        "accept",
        None,
        "accept",
    ]
    assert result.score == min(each.result.score for each in result.signatories[::2])
    assert registry.check(result.check_id).result == result
    assert registry.history("bob", limit=1)[0].about == result.check_id
    assert [each.id for each in registry.checks(person="carol")] == [result.check_id]
    assert registry.verify("alice", alice.accepted[0]).reasons[0].code == "reused"


def test_too_few_signatories(registry, alice, stranger):
    signatures = [alice.accepted[0], alice.accepted[1], stranger.accepted[0]]
    assert registry.verify_joint(EVERYONE, signatures, required=2).decision == "reject"
    lenient = registry.verify_joint(EVERYONE, signatures[0], required=2, max_false_reject=0)
    assert (lenient.decision, lenient.score) == ("review", None)


def test_an_empty_line_does_not_spoil_a_joint_check(registry, alice, bob):
    signatures = [alice.accepted[0], BLANK, bob.accepted[0]]
    assert registry.verify_joint(EVERYONE, signatures, required=2).decision == "accept"


def test_a_strangers_signature_on_the_page_sends_it_to_review(registry, alice, bob, stranger):
    page = on_one_page(alice.accepted[0], stranger.accepted[0], bob.accepted[0])
    result = registry.verify_joint(EVERYONE, page, required=2)
    assert (result.decision, result.reasons[0].code) == ("review", "signatories_unplaced")


def test_one_signature_never_counts_for_two_people(registry, alice):
    registry.enroll("twin", alice.references)
    trace = alice.accepted[0]
    for signatures in ([trace], [trace, trace], [trace, replayed(trace)]):
        assert registry.verify_joint(["alice", "twin"], signatures).decision != "accept"


@pytest.mark.parametrize(
    ("people", "required", "cause"),
    [
        (["a", "a"], 2, "named twice"),
        (["a", "b"], 3, "From 1 to 2"),
        (["a"], 0, "From 1"),
        ([], 1, "Name"),
    ],
)
def test_impossible_mandates_are_refused(tmp_path, alice, people, required, cause):
    with Registry(tmp_path / "a.db") as registry, pytest.raises(BadInput, match=cause):
        registry.verify_joint(people, alice.accepted, required=required)


@given(
    st.lists(st.lists(st.sampled_from(Decision), min_size=4, max_size=4), min_size=1, max_size=4)
)
def test_the_joint_decision_is_the_best_of_all_assignments(table):
    cell = Result(Decision.REVIEW, 0, 2, (), "scan", Thresholds(1, -1), "", ())
    results = [[replace(cell, decision=each) for each in row] for row in table]

    def most(*good):
        orders = permutations(range(4), len(table))
        return max(sum(table[p][at] in good for p, at in enumerate(order)) for order in orders)

    for required in range(1, len(table) + 1):
        doubtful = "review" if most("accept", "review") >= required else "reject"
        verdict = joint.decide(results, required, frozenset(), may_reject=True)
        assert verdict.decision == ("accept" if most("accept") >= required else doubtful)
        assert len(set(verdict.signatures)) == len(table)


def test_a_batch_records_each_row_once(registry, alice, bob):
    rows = [
        registry.assess("alice", alice.accepted[0], reference="a"),
        registry.assess("alice", alice.accepted[0], reference="b"),
        registry.assess("alice", BLANK),
        registry.assess(["alice", "bob"], [alice.accepted[1], bob.accepted[0]]),
        registry.assess("carol", bob.accepted[1]),
    ]
    assert registry.checks() == []
    rows = dict(enumerate(pickle.loads(pickle.dumps(rows))))
    registry.erase("carol")
    first = registry.batch("b1", "monday.csv").record({n: rows[n] for n in (0, 1)})
    batch = registry.batch("b1", "monday.csv")
    assert batch.recorded(range(5)) == {0, 1}
    again = batch.record(rows)
    assert isinstance(again.pop(4), NotFound)
    assert again.items() >= first.items()
    assert [each.decision for each in again.values()] == ["accept", "review", "review", "accept"]
    assert batch.checks(range(10)) == again
    assert len(registry.history(batch="b1")) == 4
    assert [(each.name, each.waiting) for each in registry.batches()] == [("monday.csv", 2)]
    assert registry.reviews.questioned(again[2].id)[0].kind == "scan"


def test_a_batch_keeps_to_one_model(registry, alice, other_model):
    registry.batch("b1").record({0: registry.assess("alice", alice.accepted[0])})
    registry.use_model(other_model)
    with pytest.raises(Conflict, match="model has changed"):
        registry.batch("b1").record({1: registry.assess("alice", alice.accepted[1])})


def test_bulk_enrolment_stores_each_row_once_and_merges_rows_of_one_person(registry, stranger):
    halves = [stranger.references[:3], stranger.references[3:]]
    drafts = {
        n: pickle.loads(pickle.dumps(registry.draft("dave", half))) for n, half in enumerate(halves)
    }
    first = registry.batch("b2").enroll(drafts)
    assert registry.batch("b2").enroll(drafts) == first
    assert len(registry.references("dave")) == 5
    assert len(registry.history("dave")) == 2
    assert not registry.draft("dave", stranger.references).adds
