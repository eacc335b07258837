import pytest

from paraph.kinds import Hand
from paraph.synthetic import Signer
from paraph.traces import TraceKind, learn


@pytest.fixture(scope="session")
def hands():
    signers = map(Signer, range(100, 120))
    return [Hand("made up", [signer.trace(act) for act in range(5)], []) for signer in signers]


@pytest.fixture(scope="session")
def kind(hands):
    return TraceKind(learn(hands))
