"""`paraph serve` and `paraph keys`."""

import json
import os
import re
import shutil
import signal
import socket
import ssl
import subprocess
import sys
from pathlib import Path

import httpx
import pytest

from paraph.cli import main
from paraph.registry import Registry


@pytest.fixture
def location(tmp_path, monkeypatch):
    monkeypatch.delenv("PARAPH_ADMIN_KEY", raising=False)
    monkeypatch.setenv("PARAPH_DB", str(tmp_path / "registry.db"))
    return tmp_path / "registry.db"


@pytest.fixture
def served(monkeypatch):
    """The settings of each server that would have run. Only loopback is ever bound."""
    settings = []
    monkeypatch.setattr(
        "paraph.server.listening.Listener.serve", lambda self, _, given: settings.append(given)
    )
    monkeypatch.setattr(
        "paraph.server.listening._bind", lambda host, port: socket.create_server(("127.0.0.1", 0))
    )
    return settings


def role_of(location, secret):
    with Registry(location) as registry:
        key = registry.keys.authenticate(secret)
    return key and key.role


def test_keys_are_created_listed_and_revoked(location, capsys):
    assert main(["keys", "create", "desk", "--role", "review"]) == 0
    secret = capsys.readouterr().out.strip()
    assert role_of(location, secret) == "review"
    assert secret.encode() not in location.read_bytes()

    assert main(["keys", "revoke", "desk"]) == 0
    assert role_of(location, secret) is None
    capsys.readouterr()
    assert main(["keys", "list", "--json"]) == 0
    (listed,) = json.loads(capsys.readouterr().out)
    assert listed["name"] == "desk" and listed["revoked"]
    assert main(["keys", "list"]) == 0
    assert "review" in capsys.readouterr().out
    assert main(["keys", "revoke", "unknown"]) == 2


def test_the_first_key_goes_in_a_private_file_once(location, served, capsys):
    assert main(["keys", "create", "till"]) == main(["serve"]) == 0
    file = Path(f"{location}.admin-key")
    secret = file.read_text().strip()
    assert role_of(location, secret) == "admin"
    assert file.stat().st_mode & 0o077 == 0
    printed = "".join(capsys.readouterr())
    assert str(file) in printed and secret not in printed

    file.unlink()
    assert main(["serve"]) == 0
    assert not file.exists()


def test_a_terminal_shows_the_first_key(location, served, capsys, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    assert main(["serve"]) == 0
    assert role_of(location, capsys.readouterr().out.split()[-1]) == "admin"
    assert not Path(f"{location}.admin-key").exists()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--host", "0.0.0.0"], "--tls-cert"),
        (["--host", ""], "--tls-cert"),
        (["--proxy", "nginx"], "IP address"),
        (["--tls-cert", "missing.pem"], "missing.pem"),
        (["--tls-key", "key.pem"], "needs --tls-cert"),
        (["--proxy", "127.0.0.1"], "20 characters"),
    ],
)
def test_unsafe_starts_are_refused(location, served, capsys, monkeypatch, arguments, cause):
    monkeypatch.setenv("PARAPH_ADMIN_KEY", "short")
    assert main(["serve", *arguments]) == 2
    assert cause in capsys.readouterr().err
    assert not served and not location.exists()


def test_options_reach_the_server_and_the_registry(location, served):
    options = "--host 0.0.0.0 --proxy 192.0.2.0/24 --spot-checks 0.5 --keep-days 7 --max-body 2"
    assert main(["serve", *options.split()]) == 0
    assert (served[0].loopback_only, served[0].max_body) == (False, 2 << 20)
    with Registry(location) as registry:
        assert registry.reviews.settings().to_dict() == {"spot_share": 0.5, "keep_days": 7}


def test_a_taken_port_is_named(location, capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert main(["serve", "--port", str(taken.getsockname()[1])]) == 2
    assert "in use" in capsys.readouterr().err


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl")
def test_the_command_serves_tls_with_the_key_from_the_environment(location, tmp_path):
    request = (
        "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 "
        "-subj /CN=localhost -addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out cert.pem"
    )
    subprocess.run(request.split(), cwd=tmp_path, check=True, capture_output=True)
    key = "a-key-chosen-by-the-operator"
    command = "-m paraph serve --port 0 --tls-cert cert.pem --tls-key key.pem"
    with subprocess.Popen(
        [sys.executable, *command.split()],
        cwd=tmp_path,
        env=os.environ | {"PARAPH_ADMIN_KEY": key},
        stderr=subprocess.PIPE,
        text=True,
    ) as server:
        try:
            url = re.search(r"https://\S+", server.stderr.readline())[0]
            me = httpx.get(
                f"{url}/v1/me",
                headers={"Authorization": f"Bearer {key}"},
                verify=ssl.create_default_context(cafile=tmp_path / "cert.pem"),
                trust_env=False,
                timeout=120,
            )
        finally:
            server.send_signal(signal.SIGINT)
        log = server.stderr.read()
    assert me.json()["role"] == "admin"
    assert "show_own_key 200" in log and key not in log and "Traceback" not in log
    assert server.returncode == 130
    assert not Path(f"{location}.admin-key").exists()
