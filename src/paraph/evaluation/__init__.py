"""Measuring a model on signatures whose truth is known."""

from paraph.evaluation.corpus import Corpus, Writer, find_corpora
from paraph.evaluation.figures import Figures
from paraph.evaluation.inputs import Truth
from paraph.evaluation.protocol import Alteration, Protocol
from paraph.evaluation.running import Evaluation, evaluate

__all__ = [
    "Alteration",
    "Corpus",
    "Evaluation",
    "Figures",
    "Protocol",
    "Truth",
    "Writer",
    "evaluate",
    "find_corpora",
]
