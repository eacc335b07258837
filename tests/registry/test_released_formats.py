"""Files written by released formats must open in every later release. Never rewrite them.

Run this file to add the current format's, once, before that format is first released.
"""

import json
import lzma
import tempfile
from datetime import date
from pathlib import Path

import pytest

from paraph.registry import Once, Registry, schema
from paraph.synthetic import Signer

FOLDER = Path(__file__).with_name("released")
FORMATS = range(1, schema.FORMAT + 1)


def observe(registry):
    people = registry.people()
    waiting = registry.checks(waiting=True)
    seen = {
        # The model is left out: a template that a later release cannot read is rebuilt.
        "people": [registry.show(person).to_dict() | {"model": None} for person in people],
        "references": [each.signature.digest for p in people for each in registry.references(p)],
        "checks": [check.to_dict() for check in registry.checks()],
        "by reference": [check.id for check in registry.checks(reference="cheque 1")],
        "questioned": [
            s.digest for check in waiting for s in registry.reviews.questioned(check.id)
        ],
        "batches": [batch.to_dict() for batch in registry.batches()],
        "settings": registry.reviews.settings().to_dict(),
    }
    return json.loads(json.dumps(seen))


def covers(found, expected):
    """Equal, but for fields that later releases have added."""
    if isinstance(expected, dict):
        return all(covers(found[name], value) for name, value in expected.items())
    if isinstance(expected, list):
        return len(found) == len(expected) and all(map(covers, found, expected))
    return found == expected


def assert_usable(registry, number):
    expected = json.loads((FOLDER / f"format-{number}.json").read_text())
    for name, found in observe(registry).items():
        assert covers(found, expected[name]), name
    for person in ("ann", "ben"):
        own = registry.references(person)[0].signature
        assert registry.verify(person, own).reasons[0].code == "copy_of_reference"
        assert registry.identify(own).candidates[0].person == person
    repeated = registry.verify("ann", own, once=Once("key"))
    assert [repeated.check_id] == expected["by reference"]
    registry.erase("ben")


@pytest.mark.parametrize("number", FORMATS)
def test_a_released_registry_opens(tmp_path, number):
    (tmp_path / "old.db").write_bytes(
        lzma.decompress((FOLDER / f"format-{number}.db.xz").read_bytes())
    )
    with Registry(tmp_path / "old.db", create=False) as registry:
        assert_usable(registry, number)
        assert [key.name for key in registry.keys.all()] == ["app"]


@pytest.mark.parametrize("number", FORMATS)
def test_a_released_archive_imports(db, number):
    with Registry(db) as registry:
        registry.import_(FOLDER / f"format-{number}.zip")
        assert_usable(registry, number)


def add_current_format():
    ann, ben, gone = Signer(1), Signer(2), Signer(3)
    stem = FOLDER / f"format-{schema.FORMAT}"
    with tempfile.TemporaryDirectory() as folder:
        with Registry(path := Path(folder, "a.db"), actor="clerk") as registry:
            registry.reviews.configure(spot_share=0, keep_days=7)
            registry.keys.create("app", "verify")
            registry.enroll("ann", [ann.scan(0), ann.scan(1)], signed=date(2024, 5, 6))
            registry.enroll("ben", [ben.trace(n) for n in range(3)], ben.forged_trace(0))
            registry.enroll("Zoë", Signer(4).trace(0))
            registry.enroll("gone", gone.trace(0))
            registry.verify("ann", ann.scan(2), reference="cheque 1", once=Once("key"))
            registry.verify("ben", ben.trace(5))
            registry.verify("gone", gone.trace(1), reference="cheque 2")
            doubtful = registry.verify("ben", ben.trace(6), max_false_accept=0, queue=True)
            registry.reviews.decide(doubtful.check_id, "accept", note="Not gone's hand")
            joint = registry.assess(["ann", "ben"], ben.trace(7))
            registry.batch("b1", "monday.csv").record({2: joint})
            registry.erase("gone")
            with stem.with_suffix(".json").open("x") as file:
                json.dump(observe(registry), file)
            registry.export(stem.with_suffix(".zip"))
        stem.with_suffix(".db.xz").write_bytes(lzma.compress(path.read_bytes()))


if __name__ == "__main__":
    add_current_format()
