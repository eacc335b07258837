import pytest

from paraph.errors import ModelError
from paraph.registry import Rebuilding, Registry, identification, tables
from paraph.registry.opening import open_database
from paraph.verification import Model


def rebuilt(registry):
    return [each.person for each in registry.history()[::-1] if each.action == "rebuild"]


def spoil(db, table, values, *where):
    database = open_database(db, create=False)
    with database.write() as connection:
        connection.execute(table.update().where(*where), values)
    database.close()


def test_a_check_rebuilds_only_its_own_person(registry, db, alice, other_model, caplog):
    before = registry.verify("alice", alice.accepted[0])
    with Registry(db) as elsewhere:
        elsewhere.use_model(other_model)
    after = registry.verify("alice", alice.accepted[0])
    assert (after.model, after.score, after.decision) == (other_model.id, before.score, "accept")
    assert (rebuilt(registry), registry.outdated()) == (["alice"], 2)
    assert "Rebuilding templates" in caplog.text

    registry.use_model(None)
    assert registry.outdated() == 1
    assert registry.verify("alice", alice.accepted[0]).model == Model.shipped().id
    switches = [each.detail["to"] for each in registry.history() if each.action == "switch_model"]
    assert switches == [Model.shipped().id, other_model.id]


def test_a_new_release_rebuilds_without_being_asked(registry, db, bob, other_model, monkeypatch):
    monkeypatch.setattr(Model, "shipped", lambda: other_model)
    with Registry(db) as upgraded:
        assert upgraded.identify(bob.accepted[0]).person == "bob"
        assert upgraded.show("carol").model == other_model.id


def test_an_interrupted_rebuild_resumes(registry, db, other_model):
    def interrupt(done, total):
        raise KeyboardInterrupt

    registry.use_model(other_model)
    with Registry(db, progress=interrupt) as first, pytest.raises(KeyboardInterrupt):
        first.rebuild()
    left, steps = registry.outdated(), []
    assert 0 < left < 3
    with Registry(db, progress=lambda *step: steps.append(step)) as second:
        assert second.rebuild(workers=2) == left
    assert steps[-1] == (left, left)
    assert sorted(rebuilt(registry)) == ["alice", "bob", "carol"]


def test_identification_does_not_wait_for_a_long_rebuild(registry, bob, other_model, monkeypatch):
    monkeypatch.setattr(identification, "MAX_REBUILDS", 1)
    assert registry.identify(bob.accepted[0]).person == "bob"
    registry.use_model(other_model)
    with pytest.raises(Rebuilding):
        registry.identify(bob.accepted[0])
    assert registry.identify(bob.accepted[0], among=["bob"]).person == "bob"
    registry.rebuild()
    assert registry.identify(bob.accepted[0]).person == "bob"


def test_a_draft_made_before_a_switch_is_stored_for_the_new_model(registry, stranger, other_model):
    draft = registry.draft("dave", stranger.references)
    registry.use_model(other_model)
    registry.batch("b").enroll({0: draft})
    assert registry.show("dave").model == other_model.id


def test_an_unreadable_template_is_rebuilt(registry, db, alice):
    spoil(db, tables.people, {"template": b"another layout"})
    assert registry.verify("alice", alice.accepted[0]).decision == "accept"
    assert rebuilt(registry) == ["alice"]


def test_one_damaged_person_does_not_stop_a_rebuild(registry, db, alice, bob, other_model):
    theirs = tables.specimens.c.person == registry.show("alice").token
    spoil(db, tables.specimens, {"data": b"\1"}, theirs)
    registry.use_model(other_model)
    assert (registry.rebuild(), registry.outdated()) == (3, 0)
    assert registry.identify(bob.accepted[0]).person == "bob"
    with pytest.raises(ModelError, match="references of 'alice'"):
        registry.verify("alice", alice.accepted[0])
