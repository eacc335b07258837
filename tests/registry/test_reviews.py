from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest

from paraph.errors import BadInput, Conflict, NotFound
from paraph.registry import Once, reviews


@pytest.fixture
def doubtful(registry, alice):
    """The id of a waiting check of a genuine signature."""
    result = registry.verify("alice", alice.accepted[0], max_false_accept=0, queue=True)
    return result.check_id


def test_nothing_is_kept_unless_the_caller_asks(registry, bob):
    check_id = registry.verify("alice", bob.accepted[0]).check_id
    assert registry.checks(waiting=True) == registry.reviews.questioned(check_id) == []
    with pytest.raises(Conflict, match="not waiting"):
        registry.reviews.decide(check_id, "accept")


def test_the_queue_holds_reviews_and_rejects(registry, doubtful, alice, bob):
    registry.verify("alice", alice.accepted[1], queue=True)
    rejected = registry.verify("alice", bob.accepted[0], queue=True)
    code = rejected.reasons[0].code
    assert [each.id for each in registry.checks(waiting=True)] == [doubtful, rejected.check_id]
    for wanted in ({"reason": code}, {"decision": "reject"}, {"after": doubtful}):
        assert [each.id for each in registry.checks(waiting=True, **wanted)] == [rejected.check_id]
    assert (registry.reviews.count(), registry.reviews.count(reason=code)) == (2, 1)
    assert registry.reviews.reasons()[code] == 1
    assert len(registry.checks(waiting=False)) == 1
    assert registry.reviews.questioned(doubtful)[0].digest == alice.accepted[0].digest


def test_a_decision_is_final_and_goes_into_the_trail(registry, doubtful, alice):
    def decide():
        once = Once("key")
        return registry.reviews.decide(doubtful, "accept", note="phoned", actor="rita", once=once)

    check = decide()
    assert (check.decision, check.outcome, check.waiting) == ("review", "accept", False)
    assert decide() == check
    (event,) = registry.history("alice", limit=1)
    assert (event.action, event.actor, event.note) == ("review", "rita", "phoned")
    with pytest.raises(Conflict, match="'rita' has decided"):
        registry.reviews.decide(doubtful, "reject")
    lifted = registry.verify("alice", alice.accepted[0], reference="another cheque")
    assert lifted.reasons[0].code == "reused"


def test_of_many_reviewers_at_once_one_decides(registry, doubtful):
    with ThreadPoolExecutor(6) as pool:
        tries = [pool.submit(registry.reviews.decide, doubtful, "reject") for _ in range(6)]
    assert sorted(isinstance(each.exception(), Conflict) for each in tries) == [False] + [True] * 5


def test_a_confirmed_signature_can_become_a_reference(registry, doubtful, alice):
    with pytest.raises(Conflict, match="reviewer has accepted"):
        registry.promote(doubtful)
    registry.reviews.decide(doubtful, "accept")
    (added,) = registry.promote(doubtful).added
    assert registry.reference("alice", added.id).signature.digest == alice.accepted[0].digest
    assert registry.history(limit=1)[0].about == doubtful


def test_a_spot_check_can_overturn_an_accept(registry, alice):
    registry.reviews.configure(spot_share=1)
    result = registry.verify("alice", alice.accepted[0], queue=True)
    (check,) = registry.checks(waiting=True, reason="spot_check")
    assert (result.decision, check.outcome, check.spot_check) == ("accept", "accept", True)
    assert registry.reviews.decide(check.id, "reject").outcome == "reject"


def test_images_are_kept_while_they_wait_and_then_for_the_stated_time(
    registry, doubtful, monkeypatch
):
    def pass_days(days):
        later = reviews.now() + timedelta(days)
        monkeypatch.setattr(reviews, "now", lambda: later)
        return registry.reviews.purge(), len(registry.reviews.questioned(doubtful))

    assert pass_days(400) == (0, 1)
    registry.reviews.decide(doubtful, "accept")
    assert pass_days(29) == (0, 1)
    assert pass_days(2) == (1, 0)
    with pytest.raises(NotFound, match="no longer kept"):
        registry.promote(doubtful)


def test_unusable_settings_and_decisions_are_refused(registry, doubtful):
    for settings in ({"spot_share": 2}, {"spot_share": float("nan")}, {"keep_days": -1}):
        with pytest.raises(BadInput):
            registry.reviews.configure(**settings)
    with pytest.raises(BadInput, match="accept or reject"):
        registry.reviews.decide(doubtful, "review")


def test_keys_are_stored_hashed_and_can_be_revoked(registry, db, file_bytes):
    secret = registry.keys.create("app", "verify")
    assert registry.keys.authenticate(secret).role == "verify"
    assert registry.keys.authenticate(secret + "\ud800") is None
    if "://" not in db:
        assert secret.encode() not in file_bytes(db)
    registry.keys.revoke("app")
    assert registry.keys.authenticate(secret) is None
    assert [(key.name, bool(key.revoked)) for key in registry.keys.all()] == [("app", True)]
    with pytest.raises(Conflict):
        registry.keys.create("app", "admin")
    with pytest.raises(NotFound):
        registry.keys.revoke("app")
    with pytest.raises(BadInput, match="role"):
        registry.keys.create("root", "owner")
