from contextlib import closing

import numpy as np
import pytest

from paraph.errors import BadInput, NotFound
from paraph.registry import Registry, people
from paraph.registry.opening import open_database
from paraph.registry.shortlist import Shortlist
from paraph.registry.values import now
from paraph.synthetic import Signer


def test_it_names_the_writer_and_nobody_for_a_stranger(registry, bob, stranger):
    found = registry.identify(bob.accepted[0], reference="envelope 9")
    assert found.person == found.candidates[0].person == "bob"
    (event,) = registry.history("bob", limit=1)
    assert (event.id, event.reference, event.detail["population"]) == (
        found.check_id,
        "envelope 9",
        3,
    )
    assert registry.identify(stranger.accepted[0]).person is None


def test_an_empty_registry_names_nobody(db, bob):
    with Registry(db) as registry:
        found = registry.identify(bob.accepted[0])
    assert (found.person, found.candidates) == (None, ())


def test_it_can_be_limited_to_some_people(registry, bob):
    found = registry.identify(bob.accepted[0], among=["alice", "carol"])
    assert (found.person, sorted(dict(found.candidates))) == (None, ["alice", "carol"])
    with pytest.raises(NotFound, match="'dave'"):
        registry.identify(bob.accepted[0], among=["bob", "dave"])
    with pytest.raises(BadInput, match="empty"):
        registry.identify(bob.accepted[0], among=[])


def test_it_sees_changes_made_elsewhere_at_once(registry, db, stranger):
    assert registry.identify(stranger.accepted[0]).person is None
    with Registry(db) as elsewhere:
        elsewhere.enroll("dave", stranger.references)
        assert registry.identify(stranger.accepted[0]).person == "dave"
        elsewhere.erase("dave")
        assert sorted(dict(registry.identify(stranger.accepted[0]).candidates)) == registry.people()


def test_a_trace_is_also_sought_among_those_who_enrolled_scans(registry):
    signer = Signer(1000)
    registry.enroll("dave", [signer.scan(n) for n in range(3)])
    assert "dave" in dict(registry.identify(signer.trace(9)).candidates)


def test_the_shortlist_matches_a_plain_search_through_any_changes(db):
    chance, shortlist, truth = np.random.default_rng(0), Shortlist(), {}
    with closing(open_database(db, create=True)) as database:
        for _ in range(8):
            with database.change() as connection:
                for token in map(str, chance.integers(60, size=20)):
                    vectors = chance.random((chance.integers(1, 4), 6), np.float32)
                    model = chance.choice(["current"] * 4 + ["other"])
                    packed = people.Packed(str(model), b"", (("scan", 6, vectors.tobytes()),))
                    if people.find(connection, token):
                        people.update(connection, token, packed)
                    else:
                        people.create(connection, token, token, now(), packed)
                    truth[token] = vectors if model == "current" else None
            probe = chance.random(6, np.float32)
            distance = {
                token: np.linalg.norm(vectors - probe, axis=1).min()
                for token, vectors in truth.items()
                if vectors is not None
            }
            for among in (None, [str(n) for n in range(0, 60, 7)]):
                ranked = sorted(distance.keys() & (among or distance), key=distance.get)
                with database.read() as connection:
                    found = shortlist.nearest(connection, "current", 5, among, "scan", probe)
                assert found == (ranked[:5], len(ranked))
