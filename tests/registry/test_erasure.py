import random
import re
import sqlite3
from contextlib import closing

import pytest
from sqlalchemy import bindparam, text

from paraph.errors import NotFound
from paraph.registry import Once, Registry, Unavailable, sqlite, tables
from paraph.registry.columns import overwrite
from paraph.registry.erasure import strike
from paraph.registry.opening import open_database

ID = "zoë-quist"


def all_values(db):
    with closing(open_database(db, create=False)) as database, database.read() as connection:
        rows = [
            connection.execute(text(f"SELECT * FROM {name}")) for name in tables.metadata.tables
        ]
        values = [value for table in rows for row in table for value in row]
    return b"".join(each if isinstance(each, bytes) else str(each).encode() for each in values)


def pieces(data):
    """Runs of 24 bytes, varied enough that they occur nowhere else."""
    runs = (data[at : at + 24] for at in range(0, len(data) - 24, 97))
    return {run for run in runs if len(set(run)) > 16}


def test_nothing_of_the_person_remains(registry, db, alice, stranger, file_bytes):
    def stored():
        return all_values(db) + (b"" if "://" in db else file_bytes(db))

    before = stored()
    draft = registry.draft(ID, stranger.references)
    registry.batch("enrol").enroll({0: draft})
    accepted = registry.verify(
        ID, stranger.accepted[0], reference="cheque-771", actor=f"{ID} (app)"
    )
    doubtful = registry.verify(ID, stranger.accepted[1], max_false_accept=0, queue=True)
    registry.reviews.decide(doubtful.check_id, "accept", note="lives on Elm Street")
    row = registry.assess([ID, "bob"], stranger.accepted[2], reference="mandate-55")
    joint = registry.batch("b1", f"{ID}.csv").record({0: row})[0]
    registry.identify(stranger.accepted[0], reference=f"is it {ID}", once=Once(ID, ID))
    other = registry.verify("bob", alice.accepted[0], reference=f"to {ID.upper()}", queue=True)
    registry.reviews.decide(other.check_id, "reject", note=f"Looks like {ID}'s hand")

    texts = [ID, ID.upper(), "cheque-771", "Elm Street", "mandate-55", stranger.accepted[0].digest]
    blobs = [each.to_bytes() for each in [*stranger.references, *stranger.accepted[1:]]]
    blobs += [draft.packed.template, accepted.fingerprint, doubtful.fingerprint]
    blobs += [vectors for _, _, vectors in draft.packed.summaries]
    filled = stored()
    assert all(each.encode() in filled for each in texts)
    runs = random.Random(0).sample
    samples = [
        run for blob in blobs for run in runs(sorted(pieces(blob)), min(len(pieces(blob)), 20))
    ]
    secrets = [each.encode() for each in texts] + [run for run in samples if run not in before]
    assert sum(each in filled for each in secrets) > 100

    with Registry(db) as bystander:
        assert bystander.identify(stranger.accepted[0]).person == ID
        registry.erase(ID)
        left = stored()
        assert [each for each in secrets if each in left] == []
        assert ID not in dict(bystander.identify(stranger.accepted[1]).candidates)

    assert registry.check(joint.id).people == (None, "bob")
    assert registry.checks(waiting=True) == registry.checks(reference="cheque-771") == []
    assert registry.check(accepted.check_id).result == accepted
    (kept,) = registry.checks(reference=f"to {ID.upper()}")
    assert (kept.reference, kept.review.note) == ("to [erased]", "Looks like [erased]'s hand")


def test_the_trail_keeps_anonymous_rows_and_the_id_can_start_afresh(registry, alice, bob):
    token, score = registry.show("alice").token, registry.verify("bob", bob.accepted[0]).score
    registry.verify("alice", alice.accepted[0], reference="1")
    registry.erase("alice")
    rows = [each for each in registry.history() if each.token == token]
    assert [(each.action, each.person, each.actor) for each in rows] == [
        (action, None, "clerk") for action in ("erase", "verify", "enroll")
    ]
    with pytest.raises(NotFound):
        registry.erase("alice")
    assert registry.verify("bob", bob.accepted[0]).score == score
    registry.enroll("alice", alice.references)
    assert len(registry.history("alice")) == 1
    assert registry.verify("alice", alice.accepted[0], reference="2").decision == "accept"


def test_no_stray_copy_survives_in_pages_that_were_split_and_merged(tmp_path, file_bytes):
    """With ordinary rows and `secure_delete` alone, a few of these marks stay in the file."""
    chance, path = random.Random(1), tmp_path / "a.db"
    marks = {seq: b"<%06d>" % seq for seq in range(1, 6001)}
    erased = chance.sample(sorted(marks), 4000)
    sealed, in_place = tables.questioned, tables.fingerprints
    with closing(open_database(path, create=True)) as database:
        with database.write() as connection:
            values = [mark * chance.randrange(1, 110) for mark in marks.values()]
            rows = [{"about": "", "kind": "", "data": each} for each in values]
            connection.execute(sealed.insert(), rows)
            rows = [{"person": "", "seen": b"", "value": each} for each in values]
            connection.execute(in_place.insert(), rows)
        with database.write() as connection:
            deletion = sealed.delete().where(sealed.c.seq == bindparam("at"))
            connection.execute(deletion, [{"at": seq} for seq in erased])
            overwrite(connection, in_place.c.value, in_place.c.seq.in_(erased))
        assert database.scrub(wait=True)
        left = set(re.findall(rb"<\d{6}>", file_bytes(path)))
    assert left == {marks[seq] for seq in marks.keys() - set(erased)}


def test_a_reader_that_holds_the_bytes_is_reported(tmp_path, alice, file_bytes, monkeypatch):
    monkeypatch.setattr(sqlite, "PATIENCE_SECONDS", 0)
    with Registry(path := tmp_path / "a.db") as registry, closing(sqlite3.connect(path)) as reader:
        registry.enroll(ID, alice.references[0])
        reader.execute("BEGIN").execute("SELECT * FROM names").fetchall()
        with pytest.raises(Unavailable, match="Erase again"):
            registry.erase(ID)
        assert registry.people() == []
        reader.rollback()
        assert ID.encode() in file_bytes(path)
        with Registry(path):
            assert ID.encode() not in file_bytes(path)


@pytest.mark.parametrize(
    ("person", "note", "expected"),
    [
        (
            "ann",
            "Ann, annual, joanne, ann_2, ann7, forAnn",
            "###, annual, joanne, ###_2, ###7, for###",
        ),
        ("12", "12 112 123 no12 12.png", "## 112 123 no## ##.png"),
        ("张三", "这是张三的", "这是######的"),
        ("a.*", "abc a.*", "abc ###"),
    ],
)
def test_a_mention_is_struck_but_not_a_longer_word(person, note, expected):
    assert strike(person, note.encode()) == expected.encode().replace(b"#", b"\xff")
