import json
import stat
from dataclasses import replace
from zipfile import ZipFile

import pytest

from paraph.errors import BadInput, Conflict
from paraph.registry import Once, Registry


@pytest.fixture
def archive(registry, alice, bob, carol, other_model, tmp_path):
    registry.use_model(other_model)
    registry.verify("alice", alice.accepted[0], reference="1", once=Once("key"))
    registry.verify("carol", carol.accepted[0], reference="gone")
    decided = registry.verify("bob", carol.accepted[0], queue=True).check_id
    registry.reviews.decide(decided, "reject", note="by carol?")
    registry.batch("b1", "monday").record({7: registry.assess(["alice", "bob"], bob.accepted[0])})
    registry.erase("carol")
    contents = registry.export(tmp_path / "backup.zip")
    assert (contents.people, contents.references, contents.waiting) == (2, 10, 1)
    return tmp_path / "backup.zip"


def edited(archive, name, change):
    with ZipFile(archive) as old, ZipFile(archive.with_name("edited.zip"), "w") as new:
        for member in old.namelist():
            new.writestr(member, change(old.read(member)) if member == name else old.read(member))
    return archive.with_name("edited.zip")


@pytest.mark.parametrize("target", ["sqlite", "postgresql"])
def test_a_registry_moves_with_identical_results(registry, archive, alice, bob, target, request):
    assert stat.S_IMODE(archive.stat().st_mode) == 0o600
    location = archive.with_name("new.db")
    if target == "postgresql":
        location = request.getfixturevalue("new_postgres_url")()
    with Registry(location) as moved:
        moved.import_(archive)
        assert [each.action for each in moved.history(limit=2)] == ["import", "switch_model"]
        assert moved.history()[2:] == registry.history()[1:]
        for question in (
            lambda each: (each.people(), each.show("alice"), each.checks(), each.batches()),
            lambda each: (each.reviews.settings(), each.checks(reference="1")),
            lambda each: each.reviews.questioned(each.checks(waiting=True)[0].id)[0].digest,
            lambda each: each.verify("alice", alice.accepted[0], reference="1", once=Once("key")),
            lambda each: each.verify("alice", alice.accepted[0], reference="2").reasons,
            lambda each: replace(each.verify("bob", bob.accepted[1]), check_id=None),
            lambda each: each.identify(bob.accepted[2]).candidates,
        ):
            assert question(moved) == question(registry)


def test_colliding_ids_are_refused_and_nothing_is_imported(archive, stranger):
    with Registry(archive.with_name("new.db")) as other:
        other.enroll("bob", stranger.references[0])
        with pytest.raises(Conflict, match="'bob' is enrolled here already"):
            other.import_(archive)
        assert (other.people(), len(other.history())) == (["bob"], 1)


def test_an_import_does_not_undo_an_erasure(registry, archive):
    registry.erase("alice")
    registry.erase("bob")
    with pytest.raises(Conflict, match="'alice' has been erased"):
        registry.import_(archive)


def test_a_registry_with_people_keeps_its_own_model(archive, alice, stranger):
    with Registry(archive.with_name("new.db")) as other:
        other.enroll("dave", stranger.references[0])
        model = other.verifier.model.id
        other.import_(archive)
        assert other.people() == ["alice", "bob", "dave"]
        assert other.verify("alice", alice.accepted[1]).model == model


def test_a_newer_or_damaged_archive_is_refused(archive):
    def newer(manifest):
        return json.dumps(json.loads(manifest) | {"version": 2})

    archive.with_name("cut.zip").write_bytes(archive.read_bytes()[:-200])
    with Registry(archive.with_name("new.db")) as other:
        for make, cause in [
            (lambda: edited(archive, "manifest.json", newer), "version 2.*upgrade Paraph"),
            (lambda: edited(archive, "manifest.json", lambda _: "[]"), "not a Paraph archive"),
            (lambda: edited(archive, "events.jsonl", lambda _: ""), "lines that the manifest"),
            (lambda: edited(archive, "questioned.jsonl", lambda _: "{}"), "no usable about"),
            (lambda: archive.with_name("cut.zip"), "damaged"),
            (lambda: archive.with_name("missing.zip"), "No such file"),
        ]:
            with pytest.raises(BadInput, match=cause):
                other.import_(make())
        assert other.people() == other.history() == []


def test_an_export_is_one_moment(registry, db, stranger, tmp_path):
    def enrol_meanwhile(done, total):
        if "dave" not in registry.people():
            registry.enroll("dave", stranger.references[0])

    with Registry(db, progress=enrol_meanwhile) as exporting:
        exporting.export(tmp_path / "backup.zip")
    with Registry(tmp_path / "new.db") as moved:
        assert moved.import_(tmp_path / "backup.zip").references == 15
    assert "dave" in registry.people()


def test_a_registry_is_not_exported_over_itself(tmp_path):
    with Registry(tmp_path / "a.db") as registry, pytest.raises(BadInput, match="itself"):
        registry.export(tmp_path / "a.db")
