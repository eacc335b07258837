"""Fixtures that run a test on both databases.

PARAPH_TEST_POSTGRES is the URL of a server on which the tests may create and drop databases.
Without it, the PostgreSQL half of each test is skipped.
"""

import os
import secrets
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path

import pytest
from sqlalchemy import make_url


@pytest.fixture
def new_postgres_url():
    """Makes empty databases, which are dropped after the test."""
    server = os.environ.get("PARAPH_TEST_POSTGRES")
    if not server:
        pytest.skip("needs PARAPH_TEST_POSTGRES")
    psycopg = pytest.importorskip("psycopg")
    names = []

    def create():
        names.append(f"paraph_test_{secrets.token_hex(6)}")
        admin.execute(f"CREATE DATABASE {names[-1]}")
        return make_url(server).set(database=names[-1]).render_as_string(hide_password=False)

    with psycopg.connect(server, autocommit=True) as admin:
        yield create
        for name in names:
            admin.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture
def postgres_url(new_postgres_url):
    """An empty PostgreSQL database."""
    return new_postgres_url()


@pytest.fixture(params=["sqlite", "postgresql"])
def db(request, tmp_path):
    """A place for a new registry, as text: a SQLite path, then a PostgreSQL URL."""
    if request.param == "sqlite":
        return str(tmp_path / "registry.db")
    return request.getfixturevalue("postgres_url")


class PostgresServer:
    """A server on loopback that belongs to one test."""

    def __init__(self, binaries, folder):
        self._binaries, self._folder = binaries, folder
        self._user = "postgres" if os.geteuid() == 0 else None  # it will not run as root
        if self._user:
            shutil.chown(folder, self._user)
        with socket.create_server(("127.0.0.1", 0)) as free:
            self._port = free.getsockname()[1]
        self.url = f"postgresql://postgres@127.0.0.1:{self._port}/postgres"
        self._run("initdb", "-U", "postgres", "-A", "trust", "-E", "UTF8", "--no-sync")

    def start(self):
        options = f"-p {self._port} -c listen_addresses=127.0.0.1 -k {self._folder}"
        self._run("pg_ctl", "start", "-w", "-l", "log", "-o", options)

    def stop(self):
        """Stop as in a crash, so that the next start has to recover."""
        self._run("pg_ctl", "stop", "-w", "-m", "immediate")

    def restart(self):
        self.stop()
        self.start()

    def _run(self, program, *arguments):
        command = [self._binaries / program, "-D", "data", *arguments]
        subprocess.run(
            command, cwd=self._folder, user=self._user, stdout=subprocess.DEVNULL, check=True
        )


@pytest.fixture
def postgres_server():
    """A server that the test may stop and start. Leave it running."""
    found = sorted(Path("/usr/lib/postgresql").glob("*/bin/pg_ctl"))
    if not found or not os.environ.get("PARAPH_TEST_POSTGRES"):
        pytest.skip("needs PARAPH_TEST_POSTGRES and Debian's postgresql package")
    with tempfile.TemporaryDirectory(prefix="paraph-postgres-") as folder:
        server = PostgresServer(found[-1].parent, folder)
        server.start()
        yield server
        server.stop()
