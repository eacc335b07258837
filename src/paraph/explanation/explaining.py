"""From a check to its picture and its report."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from PIL import Image

from paraph.drawing import draw
from paraph.errors import BadInput
from paraph.explanation import canvas, features, inks, motion
from paraph.intake import Intake, gather
from paraph.measurements import MeasurementKind
from paraph.reading import Source
from paraph.signatures import Measurements, Signature, Trace
from paraph.verification import Match, Reference, Result, Verifier
from paraph.verification.examiner import spaces_of
from paraph.verification.reference import HELD

#: A region is marked if it matches worse than this share of a genuine pair's regions do ...
_USUAL = 0.97
#: ... or, with no such pair to go by, this share of its own pair's.
_WORST = 0.88
#: The longer side of a picture of one signature, at most.
_PICTURE_SIDE = 1400


@dataclass(frozen=True)
class Explanation:
    """A questioned signature set against its closest reference."""

    match: Match
    image: Image.Image
    #: Says how to read the picture.
    caption: str
    verifier: Verifier
    name: str
    result: Result | None

    def png(self) -> bytes:
        return canvas.png(self.image)

    def originals(self) -> dict[str, bytes]:
        """The two signatures as given, as PNGs by their titles. Measurements have none."""
        both = {
            "Questioned": self.match.questioned,
            "Closest reference": self.match.reference.signature,
        }
        return {
            title: picture(each, canvas.WIDTH // 2)
            for title, each in both.items()
            if not isinstance(each, Measurements)
        }

    def html(self) -> str:
        """One page that needs no other file."""
        from paraph.explanation.report import html

        if self.result is None:
            raise BadInput("A report needs the result of the check.")
        return html(self, self.result)


def explain(
    verifier: Verifier,
    references: Sequence[Reference],
    source: Source | Intake,
    result: Result | None = None,
) -> Explanation:
    """Picture how an input differs from a person's references.

    With the `result` of its check, the picture is of the signature and the style that decided it.
    """
    intake = gather(source)
    usable = [each for each in references if not each.forgery]
    if result is not None:
        usable = [each for each in usable if each.id in result.references] or usable
        if len(result.signatures) == len(intake.signatures):
            best = [(each.decision, each.score) for each in result.signatures]
            at = best.index((result.decision, result.score))
            intake = replace(intake, signatures=intake.signatures[at : at + 1])
    if not usable:
        raise BadInput("There is no genuine reference to compare with.")
    session = Verifier(verifier.model, remember=True)
    match = session.match(usable, intake)
    kind = (
        verifier.model.describer("measurements").kind
        if match.compared_as == "measurements"
        else None
    )
    if isinstance(kind, MeasurementKind):
        image, caption = features.compared(match, kind)
    else:
        image, caption = _overlaid(match, _usual_cost(session, usable, match))
    return Explanation(match, image, caption, verifier, intake.name, result)


def picture(signature: Signature, side: int = _PICTURE_SIDE) -> bytes:
    """One signature as a PNG. A scan or a trace is reduced to at most `side` pixels."""
    if isinstance(signature, Measurements):
        return canvas.png(features.listing(signature))
    image = Image.fromarray(inks.as_scan(signature).pixels)
    image.thumbnail((side, side))
    return canvas.png(image)


def _overlaid(match: Match, usual: float | None) -> tuple[Image.Image, str]:
    bar = float(np.quantile(match.alignment.questioned_costs, _WORST)) if usual is None else usual
    timed = match.compared_as == "trace"
    parts = motion.trace_overlay(match, bar) if timed else [inks.scan_overlay(match, bar)]
    how = "most" if usual is None else "more than this person's references do among themselves"
    caption = (
        "The questioned signature in black, over its closest reference in blue. Orange marks the "
        f"parts that differ {how}{', in shape or in movement' * timed}. Genuine signatures have "
        "some such parts too."
    )
    legend = canvas.legend("Differs most" if usual is None else "Differs more than usual")
    return canvas.stacked([legend, *parts]), caption


def _usual_cost(verifier: Verifier, references: Sequence[Reference], match: Match) -> float | None:
    """How badly a region may match, going by the closest reference and its nearest neighbour."""
    closest = match.reference.signature
    others = [
        each
        for each in references
        if each.signature.digest != closest.digest
        and each.status != HELD
        and spaces_of(each.signature) == spaces_of(closest)
    ]
    if not others:
        return None
    if isinstance(closest, Trace) and match.compared_as != "trace":
        closest = draw(closest)
    return float(np.quantile(verifier.match(others, closest).alignment.questioned_costs, _USUAL))
