import numpy as np
import pytest

from paraph.drawing import draw
from paraph.errors import BadInput
from paraph.synthetic import Signer


def test_a_seed_and_an_act_fix_the_signature():
    signer = Signer(5)
    made = [signer.trace(0), signer.trace(1), signer.forged_trace(0), Signer(6).trace(0)]
    assert len({trace.digest for trace in made}) == len(made)
    assert Signer(5).trace(1).digest == made[1].digest


def test_a_scan_is_the_picture_of_the_same_act():
    assert Signer(1).scan(2).digest == draw(Signer(1).trace(2)).digest
    assert Signer(1).forged_scan(2).digest == draw(Signer(1).forged_trace(2)).digest


def test_signers_take_a_human_time_and_forgers_longer():
    signers = [Signer(seed) for seed in range(60)]
    own = np.array([np.ptp(signer.trace().t) for signer in signers])
    forged = np.array([np.ptp(signer.forged_trace().t) for signer in signers])
    assert 1000 < own.min() < own.max() < 12_000
    assert np.median(forged / own) > 1.5


def test_a_negative_seed_is_refused():
    with pytest.raises(BadInput, match="negative"):
        Signer(-1)
