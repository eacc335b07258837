"""Set PARAPH_TEST_KILLS=200 for the long run: that many kills for each test and database."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from paraph.registry import Registry, Unavailable

KILLS = int(os.environ.get("PARAPH_TEST_KILLS", "6"))


def survives(scenario, location, rounds):
    """Returns the number of processes killed in the middle of their work."""
    command = [
        sys.executable,
        Path(__file__).with_name("faults.py"),
        scenario,
        location,
        str(rounds),
    ]
    run = subprocess.run(command, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    return int(run.stdout)


def test_kills_during_enrolment_checks_and_erasure(db):
    assert survives("kills", db, KILLS) == KILLS


def test_kills_during_creation_and_migration(db):
    assert survives("migration", db, KILLS) > KILLS / 2


def test_a_full_disk(tmp_path):
    survives("disk", tmp_path / "registry.db", 4)


def test_eight_writers(db):
    survives("writers", db, 2)


def test_a_postgresql_crash(postgres_server, alice):
    with Registry(postgres_server.url) as registry:
        registry.enroll("alice", alice.references)
        acknowledged = registry.verify("alice", alice.accepted[0])
        postgres_server.stop()
        with pytest.raises(Unavailable):
            registry.verify("alice", alice.accepted[1])
        postgres_server.start()
        assert [each.result for each in registry.checks()] == [acknowledged]
        assert registry.verify("alice", alice.accepted[1]).decision == "accept"
