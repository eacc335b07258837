"""A check with no registry."""

import os
from collections.abc import Iterable, Sequence
from typing import Any

from paraph.errors import BadInput
from paraph.intake import Intake, gather
from paraph.reading import Source
from paraph.verification.model import Model
from paraph.verification.policy import Policy
from paraph.verification.reference import Reference
from paraph.verification.result import Result
from paraph.verification.verifier import Verifier

Sources = Source | Intake | Iterable[Source | Intake]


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
    genuine = [each for one in listed(references) for each in gather(one).signatures]
    forged = [each for one in listed(forgeries) for each in gather(one).signatures]
    if not genuine:
        raise BadInput("Give at least one reference signature.")
    offered = [
        Reference(signature, forgery=number > len(genuine), id=str(number))
        for number, signature in enumerate(genuine + forged, start=1)
    ]
    return verifier.check(verifier.enrol(offered).template, questioned, policy)


def listed(sources: Sources) -> list[Source | Intake]:
    """A list of sources, from several or from one alone."""
    single = isinstance(sources, str | bytes | bytearray | memoryview) or any(
        hasattr(sources, mark) for mark in ("read", "shape")
    )
    several: Any = [sources] if single or not isinstance(sources, Iterable) else sources
    return list(several)
