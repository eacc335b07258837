import io
import json
from concurrent.futures import ThreadPoolExecutor
from datetime import date, timedelta
from itertools import product

import numpy as np
import pytest

from paraph.errors import BadInput, Conflict, NoSignature, NotFound
from paraph.intake import Intake
from paraph.registry import Once, Registry
from paraph.signatures import Box, Place, Scan, Trace
from paraph.verification import compare


def test_references_come_back_exactly_as_read(db, papers, alice, bob):
    signatures = [*papers[0].references[:2], *alice.references[:2]]
    with Registry(db) as registry:
        enrolment = registry.enroll("ann", signatures, [bob.references[0]], signed=date(2020, 1, 2))
    with Registry(db, create=False) as registry:
        stored, shown = registry.references("ann"), registry.show("ann")
    assert [each.signature.digest for each in stored] == [
        each.digest for each in [*signatures, bob.references[0]]
    ]
    assert [each.id for each in stored] == [each.id for each in enrolment.added]
    assert [each.forgery for each in shown.references] == [False] * 4 + [True]
    assert [each.signed for each in shown.references] == [date(2020, 1, 2)] * 4 + [None]
    assert json.loads(json.dumps(shown.to_dict()))["references"][0]["signed"] == "2020-01-02"


def test_any_text_is_an_id(db, alice):
    ids = ["00123", "123", " ", "a\0b", "O'Neil; DROP TABLE people", "%_", "张三", "Ann", "ann"]
    with Registry(db) as registry:
        for person in [*ids, "Rene\u0301"]:
            registry.enroll(person, alice.references[0])
        assert registry.people() == sorted([*ids, "René"])
        assert registry.show("René").id == "René"
        assert registry.people(offset=1, limit=2) == ["%_", "00123"]
        assert registry.people(containing="AN") == ["Ann", "ann"]
        assert registry.people(offset=10**30) == []
        assert registry.count() == 10


@pytest.mark.parametrize("person", ["", "\ud800", 7, None, "x" * 10_001])
def test_what_is_not_text_is_no_id(tmp_path, alice, person):
    with Registry(tmp_path / "a.db") as registry, pytest.raises(BadInput, match="person's id"):
        registry.enroll(person, alice.references)


def test_an_enrolment_with_one_bad_file_stores_nothing(registry, stranger, tmp_path):
    line = Intake((Trace(np.arange(50), np.arange(50), np.arange(50) * 10),), "", "line.csv")
    before = registry.history()
    with pytest.raises(BadInput, match=r"gone\.png"):
        registry.enroll("dave", [*stranger.references, tmp_path / "gone.png"])
    with pytest.raises(NoSignature, match=r"line\.csv"):
        registry.enroll("dave", [*stranger.references, line])
    with pytest.raises(BadInput, match="forgeries alone"):
        registry.enroll("dave", [], stranger.references)
    with pytest.raises(BadInput, match="future"):
        registry.enroll("dave", stranger.references, signed=date.today() + timedelta(30))
    assert "dave" not in registry.people()
    assert registry.history() == before


def test_one_source_needs_no_list(db, papers):
    png = papers[0].references[0].to_bytes()
    with Registry(db) as registry:
        for n, source in enumerate([png, io.BytesIO(png), papers[0].references[0].pixels]):
            assert registry.enroll(str(n), source).total == 1


def test_a_reference_enrolled_twice_counts_once(registry, alice):
    enrolment = registry.enroll("alice", [alice.references[0], alice.accepted[0]])
    assert [each.status for each in enrolment.offered] == ["duplicate", "active"]
    assert enrolment.total == len(registry.references("alice")) == 6


def test_someone_elses_signature_is_named_and_held_until_confirmed(registry, bob):
    enrolment = registry.enroll("alice", Intake((bob.references[0],), "", "bob.svc"))
    (held,) = enrolment.held
    assert (held.name, enrolment.total) == ("bob.svc", 5)
    assert held.id not in registry.verify("alice", bob.accepted[0]).references
    registry.confirm_reference("alice", held.id)
    assert registry.verify("alice", bob.accepted[0]).references == (held.id,)
    assert registry.reference("alice", held.id).status == "confirmed"
    with pytest.raises(Conflict, match="not held"):
        registry.confirm_reference("alice", held.id)


def test_a_page_signed_by_two_hands_enrols_neither(tmp_path, papers):
    def page(*scans):
        placed = (Scan(s.pixels, Place(1, Box(0, 500 * n, 400, 200))) for n, s in enumerate(scans))
        return Intake(tuple(placed), "", "deed.pdf")

    pairs = product(*(hand.references for hand in papers))
    unlike = next((a, b) for a, b in pairs if compare(a, [b]).decision == "reject")
    with pytest.raises(BadInput, match="different hands"):
        compare(unlike[0], page(*unlike))
    with Registry(tmp_path / "a.db") as registry:
        with pytest.raises(BadInput, match=r"deed\.pdf .*different hands.*0,500,400,200"):
            registry.enroll("ann", page(*unlike))
        assert registry.people() == []
        sheet = registry.enroll("ann", page(*papers[0].references))
        assert [each.place.box.y for each in sheet.added] == [0, 500, 1000, 1500, 2000]


def test_references_can_be_removed_but_not_the_last(registry, alice):
    first, *others = [each.id for each in registry.show("alice").references]
    with pytest.raises(NotFound):
        registry.remove_reference("bob", first)
    for reference_id in others:
        registry.remove_reference("alice", reference_id)
    assert registry.verify("alice", alice.accepted[0]).references == (first,)
    with pytest.raises(Conflict, match="last genuine reference"):
        registry.remove_reference("alice", first)


def test_enrolments_of_one_person_at_once_all_count(db, alice):
    with Registry(db) as registry, ThreadPoolExecutor(5) as pool:
        list(pool.map(lambda each: registry.enroll("ann", each), alice.references))
        stored = registry.references("ann")
        assert len(stored) == 5
        in_use = {each.id for each in stored if each.status == "active"}
        assert set(registry.verify("ann", alice.accepted[0]).references) == in_use


def test_a_repeated_change_acts_once(registry, alice):
    calls = [
        lambda once: registry.enroll("alice", alice.accepted[0], once=once),
        lambda once: registry.remove_reference("alice", oldest, once=once),
        lambda once: registry.verify("alice", alice.accepted[1], once=once),
        lambda once: registry.identify(alice.accepted[1], once=once),
        lambda once: registry.erase("alice", once=once),
    ]
    oldest, before = registry.show("alice").references[0].id, len(registry.history())
    for n, call in enumerate(calls):
        with ThreadPoolExecutor(3) as pool:
            first, *again = pool.map(call, [Once(f"key {n}", "request")] * 3)
        assert again == [first, first]
    assert len(registry.history()) == before + len(calls)
    with pytest.raises(Conflict, match="another request"):
        registry.erase("bob", once=Once("key 4", "other request"))
    assert registry.people() == ["bob", "carol"]
