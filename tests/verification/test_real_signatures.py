"""The shipped model on writers that it was not trained on."""

import pytest

from paraph.evaluation import Protocol, evaluate
from paraph.evaluation.corpus import find_corpora


@pytest.mark.parametrize(("name", "most"), [("cedar", 0.10), ("hindi", 0.065), ("svc1-pen", 0.04)])
def test_error_rates_hold(corpora, name, most):
    protocol = Protocol(references=(5,), draws=2, identify=False)
    figures = evaluate(find_corpora([corpora / "test" / name]), None, protocol).figures(name, 5)
    assert figures.eer <= most
    assert figures.skilled.accept <= 0.03
    assert figures.genuine.reject <= 0.02
    assert figures.random.accept == 0
