"""The shipped model on real signatures."""

from contextlib import suppress

import numpy as np
import pytest

from paraph import NoSignature
from paraph.evaluation import Protocol, evaluate
from paraph.evaluation.corpus import find_corpora
from paraph.intake import gather
from paraph.scans.ink import extract_ink
from paraph.verification import Reference, Verifier


@pytest.mark.parametrize(("name", "most"), [("cedar", 0.10), ("hindi", 0.065), ("svc1-pen", 0.04)])
def test_error_rates_hold(corpora, name, most):
    protocol = Protocol(references=(5,), draws=2, identify=False)
    figures = evaluate(find_corpora([corpora / "test" / name]), None, protocol).figures(name, 5)
    assert figures.eer <= most
    assert figures.skilled.accept <= 0.03
    assert figures.genuine.reject <= 0.02
    assert figures.random.accept == 0


def test_a_signature_that_lost_an_end_is_seldom_rejected(corpora):
    verifier, decisions = Verifier(), []
    for name in ("dutch", "hindi", "utsig"):
        for folder in sorted((corpora / "train" / name).glob("*/genuine"))[:8]:
            *own, last = (gather(path).signatures[0] for path in sorted(folder.iterdir())[:6])
            template = verifier.template([Reference(each) for each in own])
            x, _, width, _ = extract_ink(last).box
            for part in (np.s_[: x + 3 * width // 5], np.s_[x + 2 * width // 5 :]):
                with suppress(NoSignature):
                    decisions.append(verifier.check(template, last.pixels[:, part]).decision)
    assert len(decisions) > 40
    assert decisions.count("reject") <= 3
