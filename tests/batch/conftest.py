import csv
import shutil

import pytest

import paraph
from paraph.synthetic import Signer

PEOPLE = ("alice", "bob", "00123")


class Office:
    """A folder with `people/`, `in/<person>-<act>.png` for acts 5 to 9, and an unsigned page."""

    def __init__(self, folder):
        self.folder = folder
        self.db = folder / "registry.db"
        self.output = folder / "results.csv"

    def table(self, *lines, name="checks.csv"):
        path = self.folder / name
        path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
        return path

    def long_table(self, rows):
        """Every fifth row is someone else's signature, and every eleventh a missing file."""
        lines = ["row,person,file"]
        for row in range(1, rows + 1):
            person, signer = PEOPLE[row % 3], PEOPLE[(row + (row % 5 == 0)) % 3]
            lines.append(f"{row},{person},in/{signer}-{5 + row % 4 if row % 11 else 'lost'}.png")
        return self.table(*lines)

    def read(self, path=None):
        with (path or self.output).open(newline="", encoding="utf-8") as file:
            return list(csv.DictReader(file))

    def assert_complete(self, registry, rows):
        """Each row of the long table is once in the results and once in the audit trail."""
        results = self.read()
        assert [int(each["row"]) for each in results] == list(range(1, rows + 1))
        assert [bool(each["error"]) for each in results] == [
            n % 11 == 0 for n in range(1, rows + 1)
        ]
        checks = registry.checks(limit=None)
        assert sorted((check.row, check.id, check.decision) for check in checks) == [
            (int(each["row"]), each["check_id"], each["decision"])
            for each in results
            if not each["error"]
        ]


@pytest.fixture(scope="session")
def furnished(tmp_path_factory):
    from PIL import Image

    folder = tmp_path_factory.mktemp("office")
    (folder / "in").mkdir()
    Image.new("L", (600, 300), 255).save(folder / "in/blank.png")
    with paraph.Registry(folder / "registry.db") as registry:
        for seed, person in enumerate(PEOPLE):
            own = folder / "people" / person
            own.mkdir(parents=True)
            for act in range(10):
                path = own / f"{act}.png" if act < 5 else folder / f"in/{person}-{act}.png"
                path.write_bytes(Signer(seed).scan(act).to_bytes())
            registry.enroll(person, sorted(own.iterdir()))
    return folder


@pytest.fixture
def office(furnished, tmp_path):
    return Office(shutil.copytree(furnished, tmp_path / "office"))


@pytest.fixture
def registry(office):
    with paraph.Registry(office.db) as registry:
        yield registry
