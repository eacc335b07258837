import shutil
import sqlite3
import stat
import subprocess
import sys
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import inspect, text

from paraph.errors import RegistryError
from paraph.registry import Registry, Unavailable, schema, tables
from paraph.registry.opening import open_database


def folder_contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if "-shm" not in path.name}


def test_the_migrations_build_the_tables_that_the_code_uses(db):
    with closing(open_database(db, create=True)) as database, database.read() as connection:
        context = MigrationContext.configure(
            connection, opts={"version_table": schema.FORMAT_TABLE}
        )
        assert compare_metadata(context, tables.metadata) == []
        # Erasure relies on the order of the columns.
        for name, table in tables.metadata.tables.items():
            assert [
                each["name"] for each in inspect(connection).get_columns(name)
            ] == table.c.keys()
    assert ScriptDirectory(str(schema.MIGRATIONS)).get_current_head() == str(schema.FORMAT)


def test_reading_never_creates_a_registry(db, tmp_path):
    with pytest.raises(RegistryError, match="no registry"):
        Registry(db, create=False)
    with pytest.raises(RegistryError, match="no registry"):
        Registry(db, create=False)
    assert not list(tmp_path.iterdir())


def test_a_newer_registry_is_refused_by_name_and_left_untouched(db, tmp_path):
    with closing(open_database(db, create=True)) as database, database.write() as connection:
        connection.execute(text("UPDATE paraph_format SET version_num = '99'"))
    before = folder_contents(tmp_path)
    with pytest.raises(RegistryError, match=r"format 99.*upgrade Paraph"):
        Registry(db)
    assert folder_contents(tmp_path) == before


@pytest.mark.parametrize("journal", ["delete", "wal", "wal left by a crash"])
def test_another_programs_database_is_left_untouched(tmp_path, journal):
    (folder := tmp_path / "kept").mkdir()
    with closing(sqlite3.connect(tmp_path / "shop.db", isolation_level=None)) as connection:
        connection.execute(f"PRAGMA journal_mode = {journal.split()[0]}")
        connection.execute("CREATE TABLE people (name)")
        if "crash" in journal:
            shutil.copy(tmp_path / "shop.db-wal", folder)
            shutil.copy(tmp_path / "shop.db", folder)
    if "crash" not in journal:
        shutil.copy(tmp_path / "shop.db", folder)
    before, mode = folder_contents(folder), (folder / "shop.db").stat().st_mode
    with pytest.raises(RegistryError, match=r"shop\.db is another program's database"):
        Registry(folder / "shop.db")
    assert folder_contents(folder) == before
    assert (folder / "shop.db").stat().st_mode == mode


def test_another_programs_postgresql_database_is_refused(postgres_url):
    import psycopg

    with psycopg.connect(postgres_url, autocommit=True) as connection:
        connection.execute("CREATE TABLE orders (id int)")
        with pytest.raises(RegistryError, match="another program's database"):
            Registry(postgres_url)
        query = "SELECT tablename FROM pg_tables WHERE schemaname = 'public'"
        assert connection.execute(query).fetchall() == [("orders",)]


@pytest.mark.parametrize("content", [b"x", b"name,file\n" * 1000])
def test_a_file_that_is_no_database_is_left_untouched(tmp_path, content):
    (path := tmp_path / "table.csv").write_bytes(content)
    with pytest.raises(RegistryError, match=r"table\.csv is not a Paraph registry"):
        Registry(path)
    assert folder_contents(tmp_path) == {"table.csv": content}


@pytest.mark.parametrize("exists", [False, True])
def test_only_the_owner_can_read_the_files(tmp_path, exists):
    path = tmp_path / "odd ?#% name.db"
    if exists:
        path.touch(0o644)
    with Registry(path) as registry:
        registry.keys.create("app", "verify")
        modes = [stat.S_IMODE(each.stat().st_mode) for each in tmp_path.iterdir()]
    assert modes == [0o600] * 3


@pytest.mark.parametrize(
    ("location", "cause"),
    [
        ("", "needs a file's path"),
        (":memory:", "needs a file's path"),
        ("{}", "is a folder"),
        ("{}/missing/a.db", "No such file"),
        ("mysql://localhost/a", "not in mysql"),
        ("postgresql://a:b@host:port/c", "cannot be read"),
    ],
)
def test_an_unusable_location_is_named(tmp_path, location, cause):
    with pytest.raises(RegistryError, match=cause):
        Registry(location.format(tmp_path))


def test_a_sqlite_url_is_a_path(tmp_path):
    with Registry(f"sqlite:///{tmp_path}/a.db") as registry:
        assert registry.location == str(tmp_path / "a.db")


def test_an_error_does_not_show_the_password(tmp_path):
    pytest.importorskip("psycopg")
    with pytest.raises(Unavailable) as caught:
        Registry(f"postgresql://clerk:hunter2@/signatures?host={tmp_path}&password=hunter2")
    assert "hunter2" not in str(caught.value)
    assert "\n" not in str(caught.value)


def test_a_closed_registry_says_so(db):
    with Registry(db) as registry:
        assert registry.people() == []
    with pytest.raises(RegistryError, match="is closed"):
        registry.people()


def test_opening_a_current_registry_loads_no_migration_tools(tmp_path):
    Registry(tmp_path / "a.db").close()
    code = "import sys, paraph; paraph.Registry(sys.argv[1]).people(); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code, tmp_path / "a.db"], text=True)
    assert {"alembic", "psycopg", "sqlalchemy.orm", "sqlalchemy.dialects.postgresql"}.isdisjoint(
        loaded.split()
    )
