import json
import shutil
from typing import NamedTuple

import pytest

import paraph
from paraph.cli import main
from paraph.synthetic import Signer


class Ran(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    def failed(self, cause):
        """Whether it gave status 2, no result, and one line that names the cause."""
        return (self.status, self.out, self.err.count("\n")) == (2, "", 1) and cause in self.err


@pytest.fixture
def run(capsys, monkeypatch, tmp_path):
    """Runs a command line in an empty folder, with a data folder of its own."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PARAPH_DB", raising=False)
    monkeypatch.delenv("PARAPH_DEBUG", raising=False)
    monkeypatch.setattr("platformdirs.user_data_path", lambda name, **_: tmp_path / "data" / name)

    def run(*arguments):
        return Ran(main([str(each) for each in arguments]), *capsys.readouterr())

    return run


@pytest.fixture(scope="session")
def desk_files(tmp_path_factory):
    from PIL import Image

    folder = tmp_path_factory.mktemp("desk")
    Image.new("L", (600, 300), 255).save(folder / "blank.png")
    with paraph.Registry(folder / "registry.db") as registry:
        for seed, person in enumerate(("alice", "bob")):
            files = [folder / f"{person[0]}{act}.png" for act in range(7)]
            for act, file in enumerate(files):
                file.write_bytes(Signer(seed).scan(act).to_bytes())
            registry.enroll(person, files[:5])
    references = [folder / f"a{act}.png" for act in range(5)]
    scans = (Signer(0).scan(act) for act in range(10, 40))
    accepted = next(each for each in scans if paraph.compare(each, references).decision == "accept")
    (folder / "good.png").write_bytes(accepted.to_bytes())
    return folder


@pytest.fixture
def desk(desk_files, run, tmp_path, monkeypatch):
    """alice and bob, enrolled from a0-a4.png and b0-b4.png. alice's good.png is accepted."""
    shutil.copytree(desk_files, tmp_path, dirs_exist_ok=True)
    monkeypatch.setenv("PARAPH_DB", "registry.db")
    return tmp_path
