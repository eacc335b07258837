"""Every reason that a check can give. The codes are stable; the sentences may change."""

from paraph.verification.result import Reason

_FINDINGS = {
    "match": "It matches the references as closely as this person's signatures do.",
    "inconclusive": "It is neither close enough to accept nor different enough to reject.",
    "mismatch": "It differs from the references more than this person's signatures do.",
    "different_signature": "Its overall form is unlike the references.",
    "few_references": "There are fewer than five references; more would settle more checks.",
    "compared_as_drawing": "A pen trace was drawn and compared as a picture, without its timing.",
}

_GUARDS = {
    "copy_of_reference": "It is a copy of a stored signature, so it shows nothing of who made it.",
    "reused": "It repeats a signature that was accepted on an earlier document.",
    "like_known_forgery": "It is closer to a known forgery than to any reference.",
    "old_references": "All references are over five years old, and signatures drift.",
    "poor_references": "Every reference is too small, blurred or cut off to rely on.",
    "unconfirmed_references": "The references disagree with each other, and none is confirmed.",
    "several_signatures": "The input holds several signatures; give a box to say which one counts.",
    "other_handwriting": "Other handwriting may be a signature too; give a box to settle it.",
    "no_timing": "The references record timing and this trace does not.",
    "askew": "It lies askew to the references, and the answer depends on turning it level.",
    "too_small": "The signature has too few pixels to judge.",
    "blurred": "The signature is too blurred to judge.",
    "cut_off": "Part of the signature is cut off.",
    "obscured": "Print, a pattern or a stamp is hard to tell from the signature's strokes.",
}

#: Reasons that send a check to review whatever its score.
GUARDS = tuple(_GUARDS)

#: Reasons about the input alone. They reveal nothing of the references, so anyone may see them.
INPUT_FAULTS = frozenset(
    {"no_signature", "several_signatures", "other_handwriting"}
    | {"too_small", "blurred", "cut_off", "obscured"}
)


def reason(code: str) -> Reason:
    """The reason with this code."""
    return Reason(code, _FINDINGS.get(code) or _GUARDS[code])
