import subprocess
from dataclasses import replace
from functools import cache
from itertools import islice
from pathlib import Path

import pytest

from paraph.registry import Registry
from paraph.synthetic import Signer
from paraph.verification import Model, Reference, Verifier


class Hand:
    """A made-up signer's five references, and further acts that the shipped model accepts."""

    def __init__(self, seed, kind):
        self.act = cache(getattr(Signer(seed), kind))
        self.references = [self.act(n) for n in range(5)]
        verifier = Verifier()
        enrolled = verifier.enrol([Reference(each) for each in self.references])
        results = ((n, verifier.check(enrolled.template, self.act(n))) for n in range(5, 20))
        accepted = (self.act(n) for n, result in results if result.decision == "accept")
        self.accepted = [] if enrolled.held else list(islice(accepted, 3))


def hands(kind, count):
    """Only signers whom the model accepts, and tells apart, whichever model is shipped."""
    verifier, chosen = Verifier(), []
    for seed in range(60):
        hand = Hand(seed, kind)
        if len(hand.accepted) < 3:
            continue
        hand.template = verifier.template([Reference(each) for each in hand.references])
        pairs = [pair for other in chosen for pair in ((hand, other), (other, hand))]
        crossed = (verifier.check(a.template, each) for a, b in pairs for each in b.accepted)
        if all(result.decision == "reject" for result in crossed):
            chosen.append(hand)
        if len(chosen) == count:
            return chosen
    raise AssertionError(f"the model accepts too few synthetic signers' {kind}s")


@pytest.fixture(scope="session")
def pens():
    return hands("trace", 4)


@pytest.fixture(scope="session")
def alice(pens):
    return pens[0]


@pytest.fixture(scope="session")
def bob(pens):
    return pens[1]


@pytest.fixture(scope="session")
def carol(pens):
    return pens[2]


@pytest.fixture(scope="session")
def stranger(pens):
    return pens[3]


@pytest.fixture(scope="session")
def papers():
    return hands("scan", 2)


@pytest.fixture(scope="session")
def other_model():
    """The shipped model under another id."""
    shipped = Model.shipped()
    return replace(shipped, card={**shipped.card, "note": "a copy"})


@pytest.fixture(scope="session")
def drafts(tmp_path_factory, alice, bob, carol):
    with Registry(tmp_path_factory.mktemp("drafts") / "empty.db") as empty:
        named = {"alice": alice, "bob": bob, "carol": carol}
        return [empty.draft(name, hand.references) for name, hand in named.items()]


@pytest.fixture
def registry(db, drafts):
    """Holds alice, bob and carol, and makes no spot checks."""
    with Registry(db, actor="clerk") as registry:
        registry.batch("people").enroll(dict(enumerate(drafts)))
        registry.reviews.configure(spot_share=0)
        yield registry


@pytest.fixture
def file_bytes():
    """All that a SQLite registry has on disk, read by another process so that no lock is lost."""

    def read(path):
        files = sorted(Path(path).parent.glob(f"{Path(path).name}*"))
        return subprocess.run(["cat", *files], capture_output=True, check=True).stdout

    return read
