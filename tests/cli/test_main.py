import subprocess
import sys
from importlib import import_module

import pytest
import typer
from hypothesis import given
from hypothesis import strategies as st

from paraph import cli
from paraph.cli.output import plain, progress_bar

READERS = [
    "verify alice a.png",
    "identify a.png",
    "people",
    "show alice",
    "history",
    "erase alice",
    "references list alice",
    "references remove alice 1",
    "model use shipped",
    "export backup.paraph",
    "batch checks.csv -o results.csv",
    "outcomes results.csv -o final.csv",
]


def python(code, *arguments):
    command = [sys.executable, "-c", code, *arguments]
    return subprocess.run(command, capture_output=True, text=True, timeout=300)


def test_every_command_is_mounted_from_its_home():
    for name, home in cli._HOMES.items():
        app = typer.Typer()
        app.add_typer(import_module(f"paraph.cli.{home}").app)
        assert name in typer.main.get_command(app).commands
    assert set(typer.main.get_command(cli._app("")).commands) == set(cli._HOMES)


@pytest.mark.parametrize("arguments", [[], ["--help"], ["verify", "-h"], ["--version"]])
def test_help_and_version(run, arguments):
    ran = run(*arguments)
    assert (ran.status, ran.err) == (0, "")
    assert "paraph" in ran.out


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("enrol alice a.png", "Did you mean 'enroll'"),
        ("verify", "paraph verify --help"),
        ("verify alice", "a person and then a file"),
        ("verify alice a.png --max-false-accept low", "not a rate"),
        ("people --colour", "--colour"),
        ("verify alice a.png --page 0", "--page"),
        ("verify alice a.png --box 1,2,3", "four numbers"),
        ("references", "Missing command"),
        ("enroll alice", "--from"),
        ("enroll --from people --signed 2020-01-01", "--from"),
        ("enroll alice a.png --signed 01/02/2020", "could be"),
        ("people --db=", "empty"),
    ],
)
def test_a_usage_error_is_one_line_and_status_2(run, line, cause):
    assert run(*line.split()).failed(cause)


@pytest.mark.parametrize(
    ("error", "cause"),
    [
        (ZeroDivisionError("two\nlines"), "PARAPH_DEBUG"),
        (PermissionError(13, "Permission denied", "x.db"), "x.db: Permission denied"),
        (MemoryError(), "memory"),
        (typer.Abort(), "Cancelled"),
    ],
)
def test_no_failure_looks_like_a_reject(run, monkeypatch, error, cause):
    def fail(*arguments, **options):
        raise error

    monkeypatch.setattr("paraph.registry.Registry", fail)
    assert run("verify", "alice", "a.png").failed(cause)


@pytest.mark.parametrize("line", READERS)
@pytest.mark.parametrize("db", [[], ["--db", "typo.db"]])
def test_commands_that_add_nothing_create_no_registry(run, tmp_path, line, db):
    assert run(*line.split(), *db).failed("typo.db" if db else "registry.db")
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("line", ["enroll al lost.png", "enroll --from lost", "import lost.paraph"])
def test_a_missing_input_creates_no_registry(run, tmp_path, line):
    assert run(*line.split(), "--db", "new.db").failed("lost")
    assert list(tmp_path.iterdir()) == []


def test_help_loads_no_heavy_library():
    ran = python("import sys, paraph.cli; paraph.cli.main(['--help']); print(*sys.modules)")
    assert not {"numpy", "numba", "sqlalchemy", "fastapi", "matplotlib"} & set(ran.stdout.split())
    assert "paraph.cli.lab" in ran.stdout.split()


def test_verify_loads_only_what_it_needs(desk):
    code = "import sys, paraph.cli; print(paraph.cli.main(), *sys.modules)"
    status, *modules = python(code, "verify", "alice", "good.png").stdout.splitlines()[-1].split()
    unwanted = {"rich", "matplotlib", "fastapi", "jinja2", "alembic", "openpyxl", "loky", "torch"}
    assert (status, unwanted & set(modules)) == ("0", set())


def test_a_closed_pipe_is_status_2_and_silent(desk):
    command = [sys.executable, "-m", "paraph", "people"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 2)


@given(st.text())
def test_no_text_can_steer_a_terminal(text):
    shown = plain(f"\x1b[2J\x9b\u202e{text}")
    assert shown.startswith(r"\x1b[2J\x9b\u202e")
    assert len(shown.splitlines()) == 1
    assert not any(ord(letter) < 32 or 127 <= ord(letter) < 160 for letter in shown)


@pytest.mark.parametrize("terminal", [False, True])
def test_progress_goes_to_standard_error(capsys, monkeypatch, terminal):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: terminal)
    with progress_bar("[red]Work") as progress:
        for done in range(1001):
            progress(done, 1000)
    out, err = capsys.readouterr()
    assert out == ""
    assert "[red]Work" in err
    assert ("1000/1000" if terminal else "1,000 of 1,000") in err
    assert len(err.splitlines()) <= 11
