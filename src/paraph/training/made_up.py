"""Corpora of synthetic signers, for a model that owes nothing to any real signature."""

from paraph.evaluation.corpus import Corpus, Writer
from paraph.synthetic import Signer

ABOUT = (
    "Trained on synthetic signers alone, so it is free of any corpus's terms. Its error rates were "
    "measured on synthetic signers too, and do not hold for real ones."
)

_FIRST_SIGNER = 1_000_000
_ACTS = range(14)


def synthetic_corpora(writers: int = 180) -> list[Corpus]:
    """Scans of this many signers, and pen traces of a third of them."""
    signers = [Signer(_FIRST_SIGNER + number) for number in range(writers)]
    scans = [
        Writer(
            str(number),
            [signer.scan(act).to_bytes() for act in _ACTS],
            [signer.forged_scan(act).to_bytes() for act in _ACTS],
        )
        for number, signer in enumerate(signers)
    ]
    traces = [
        Writer(str(number), [*map(signer.trace, _ACTS)], [*map(signer.forged_trace, _ACTS)])
        for number, signer in enumerate(signers[: writers // 3])
    ]
    return [Corpus("synthetic scans", scans), Corpus("synthetic traces", traces)]
