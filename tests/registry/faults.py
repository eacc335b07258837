"""Subjects a registry to one kind of fault, and fails if anything acknowledged is lost.

Usage: faults.py {kills,migration,disk,writers} LOCATION ROUNDS

Each victim is a fork of this process, so that it starts with everything loaded.
"""

import itertools
import os
import random
import resource
import shutil
import signal
import sys
import tempfile
import traceback
from contextlib import closing
from pathlib import Path

from sqlalchemy import Engine, event, inspect, text

from paraph.errors import RegistryError
from paraph.registry import Registry, schema
from paraph.registry.opening import open_database
from paraph.synthetic import Signer
from paraph.verification import Reference, Verifier

CHANCE = random.Random(0)
#: For each kill, whether it came before the work was done.
INTERRUPTED = []
*REFERENCES, QUESTIONED = (Signer(1).trace(n) for n in range(3))

NEXT_FORMAT = """
import sqlalchemy as sa
from alembic import op

revision, down_revision = "{new}", "{old}"

def upgrade():
    op.add_column("specimens", sa.Column("origin", sa.Text))
    for step in range(20):
        op.execute(f"UPDATE specimens SET origin = 'step {{step}}'")
    op.create_table("offices", sa.Column("id", sa.Integer, primary_key=True))
"""


def start(work):
    """Run `work(acknowledge)` in a child. Returns its id, and the lines that it acknowledges."""
    reading, writing = os.pipe()
    if pid := os.fork():
        os.close(writing)
        return pid, os.fdopen(reading)
    try:
        work(lambda *words: os.write(writing, f"{' '.join(words)}\n".encode()))
    except BaseException:
        traceback.print_exc()
        os._exit(1)
    os._exit(0)


def finish(pid, lines, status=0):
    with lines:
        acknowledged = [line.split() for line in lines]
    assert os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]) == status
    return acknowledged


def kill_during(work, statements):
    """Kill a child within 2 ms of a random one of its first statements."""
    fatal, delay = CHANCE.randrange(statements), CHANCE.random() * 0.002

    def doomed(acknowledge):
        count = itertools.count()

        @event.listens_for(Engine, "before_cursor_execute")
        def light_the_fuse(*_):
            if next(count) == fatal:
                signal.setitimer(signal.ITIMER_REAL, delay + 1e-6)

        work(acknowledge)
        acknowledge("finished", "all")
        signal.raise_signal(signal.SIGALRM)

    signal.signal(signal.SIGALRM, signal.SIG_DFL)  # ends the process at once, as SIGKILL does
    acknowledged = finish(*start(doomed), -signal.SIGALRM)
    INTERRUPTED.append(["finished", "all"] not in acknowledged)
    return acknowledged


def churn(location, prefix, rounds):
    """Enrols people and checks them, and erases every second one."""

    def work(acknowledge):
        with Registry(location) as registry:
            for n in range(rounds):
                person = f"{prefix}-{n}-id"
                registry.enroll(person, REFERENCES)
                acknowledge("enrolled", person)
                acknowledge("checked", registry.verify(person, QUESTIONED, queue=True).check_id)
                if n % 2 == 0:
                    acknowledge("erasing", person)
                    registry.erase(person)
                    acknowledge("erased", person)

    return work


def audit(location, acknowledged):
    def said(word):
        return {each for first, each in acknowledged if first == word}

    with Registry(location) as registry:
        present = set(registry.people())
        assert said("enrolled") - said("erasing") <= present
        assert not said("erased") & present
        assert said("checked") <= {each.id for each in registry.checks(limit=None)}
        trail = [each.action for each in registry.history(limit=None)]
        assert trail.count("enroll") - trail.count("erase") == len(present) == registry.count()
        for person in present:
            assert len(registry.show(person).references) == len(REFERENCES)
        for check in registry.checks(waiting=True, limit=None):
            assert check.people[0] in present and registry.reviews.questioned(check.id)
        if present:
            registry.identify(QUESTIONED)
            assert registry.history(limit=1)[0].detail["population"] == len(present)
    with closing(open_database(location, create=False)) as database, database.read() as connection:
        stored = connection.scalar(text("SELECT count(*) FROM specimens"))
        assert stored == len(REFERENCES) * len(present)
        if "://" not in location:
            assert connection.scalar(text("PRAGMA integrity_check")) == "ok"
    if "://" not in location:
        left = b"".join(path.read_bytes() for path in Path(location).parent.iterdir())
        assert not any(person.encode() in left for person in said("erasing") - present)


def kills(location, rounds):
    Registry(location).close()
    acknowledged = []
    for n in range(rounds):
        acknowledged += kill_during(churn(location, f"round{n}", 4), statements=90)
        audit(location, acknowledged)


def migration(location, rounds):
    """Kills while a registry is created, and while it moves to a made-up next format."""

    def opening(acknowledge):
        Registry(location).close()

    def wipe():
        with (
            closing(open_database(location, create=True)) as database,
            database.write() as connection,
        ):
            for table in inspect(connection).get_table_names():
                connection.execute(text(f"DROP TABLE {table}"))

    current = schema.FORMAT
    with tempfile.TemporaryDirectory() as folder:
        schema.MIGRATIONS = shutil.copytree(schema.MIGRATIONS, Path(folder, "migrations"))
        script = NEXT_FORMAT.format(old=current, new=current + 1)
        (schema.MIGRATIONS / "versions" / "next.py").write_text(script)
        for n in range(0, rounds, 2):
            schema.FORMAT = current
            kill_during(opening, statements=45)
            acknowledged = finish(*start(churn(location, f"round{n}", 2)))
            schema.FORMAT = current + 1
            kill_during(opening, statements=35)
            audit(location, acknowledged)
            with (
                closing(open_database(location, create=False)) as database,
                database.read() as connection,
            ):
                assert set(connection.scalars(text("SELECT origin FROM specimens"))) == {"step 19"}
            wipe()


def disk(location, rounds):
    """Files cannot grow past a limit, which SQLite meets as it does a full disk."""
    Registry(location).close()
    acknowledged = []
    for n in range(rounds):
        limit = Path(location).stat().st_size + CHANCE.randrange(500_000)

        def work(acknowledge, n=n, limit=limit):
            resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))
            try:
                churn(location, f"round{n}", 1000)(acknowledge)
            except RegistryError as error:
                assert "disk" in str(error), error
            else:
                raise AssertionError("the disk never filled up")

        acknowledged += finish(*start(work))
        audit(location, acknowledged)


def writers(location, rounds):
    """Eight processes create one registry and change it at once."""
    children = [start(churn(location, f"writer{n}", rounds)) for n in range(8)]
    acknowledged = [line for child in children for line in finish(*child)]
    assert sum(word == "enrolled" for word, _ in acknowledged) == 8 * rounds
    audit(location, acknowledged)


if __name__ == "__main__":
    import alembic.command  # noqa: F401

    verifier = Verifier()
    verifier.check(verifier.enrol([Reference(each) for each in REFERENCES]).template, QUESTIONED)
    scenario, location, rounds = sys.argv[1:]
    globals()[scenario](location, int(rounds))
    print(sum(INTERRUPTED))
