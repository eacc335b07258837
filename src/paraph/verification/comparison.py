"""A check with no registry."""

import os
from collections.abc import Sequence

from paraph.errors import BadInput
from paraph.intake import Intake, gather
from paraph.reading import Source
from paraph.verification.model import Model
from paraph.verification.offers import Sources, enrol_offers, gathered, listed
from paraph.verification.policy import Policy
from paraph.verification.reference import Reference
from paraph.verification.result import Result
from paraph.verification.verifier import Verifier


def compare(
    source: Source | Intake,
    references: Sources,
    *,
    forgeries: Sources = (),
    model: Model | str | os.PathLike[str] | None = None,
    page: int | None = None,
    box: Sequence[int] | None = None,
    max_false_accept: float | None = None,
    max_false_reject: float | None = None,
) -> Result:
    """Check a signature against references, as `Registry.verify` would after enrolling them.

    `page` and `box` say where the questioned signature is. In the result, references go by their
    position in the list, from "1".
    """
    verifier = Verifier(model if model is None or isinstance(model, Model) else Model.load(model))
    policy = Policy(max_false_accept, max_false_reject)
    questioned = gather(source, page=page, box=box)
    genuine = listed(references)
    if not genuine:
        raise BadInput("Give at least one reference signature.")
    signatures, origins = gathered(genuine + listed(forgeries))
    offered = [
        Reference(signature, forgery=origin.source >= len(genuine), id=str(number))
        for number, (signature, origin) in enumerate(zip(signatures, origins, strict=True), start=1)
    ]
    return verifier.check(enrol_offers(verifier, offered, origins).template, questioned, policy)
