"""From an input and a person's template to a result."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date

import numpy as np

from paraph.signatures import Scan, Signature
from paraph.verification.decision import Finding, doubts, examine
from paraph.verification.examiner import Examiners, route_for, spaces_of
from paraph.verification.policy import Policy
from paraph.verification.reasons import reason
from paraph.verification.result import Decision, Result, Thresholds
from paraph.verification.template import Template

_RANK = {Decision.REJECT: 0, Decision.REVIEW: 1, Decision.ACCEPT: 2}


def check(
    signature: Signature,
    template: Template,
    examiners: Examiners,
    policy: Policy,
    screen: bool,
    today: date,
) -> Result:
    """Check one signature against the style of the person's that suits it best."""
    space = template.require_space(signature)
    profile, examiner = template.profiles[space], examiners.of(space)
    compared_as = route_for(signature, space)
    route, questioned = examiners.model.route(compared_as), examiner.describe(signature)
    unjudged = Result(
        decision=Decision.REVIEW,
        score=0.0,
        stage=2,
        reasons=(reason("unconfirmed_references"),),
        compared_as=compared_as,
        thresholds=Thresholds(None, None),
        model=template.model,
        references=(),
        place=signature.place if isinstance(signature, Scan) else None,
        fingerprint=examiner.name[:1].encode() + questioned.fingerprint.tobytes(),
    )
    if not profile.styles:
        return unjudged
    findings = [
        examine(questioned, each, examiner, route, policy, screen, may_tilt=compared_as == "scan")
        for each in profile.styles
    ]
    finding = max(findings, key=_standing)
    guards = list(doubts(questioned, finding, profile, examiner, today))
    # Otherwise a forger could shed the evidence of their timing by deleting it.
    untimed = spaces_of(signature) == ("drawn",) and "trace" in template.profiles
    if untimed and finding.decision is Decision.ACCEPT:
        guards.append("no_timing")
    codes = guards + finding.codes() + ["compared_as_drawing"] * (compared_as == "drawn")
    return replace(
        unjudged,
        decision=Decision.REVIEW if guards else finding.decision,
        score=finding.score,
        stage=finding.stage,
        reasons=tuple(map(reason, codes)),
        thresholds=finding.thresholds,
        references=finding.references,
    )


def combined(results: Sequence[Result], may_hold_more: bool) -> Result:
    """The result for an input. Of several signatures, the match may be on the wrong line."""
    result = results[0] if len(results) == 1 else _of_several(results)
    return result.for_review(reason("other_handwriting")) if may_hold_more else result


def _of_several(results: Sequence[Result]) -> Result:
    several = reason("several_signatures")
    each = [one.for_review(several) if one.decision is Decision.ACCEPT else one for one in results]
    best = max(each, key=_standing)
    reasons = best.reasons if several in best.reasons else (*best.reasons, several)
    return replace(best, reasons=reasons, signatures=tuple(each))


def repeats(result: Result, earlier: Sequence[bytes], examiners: Examiners) -> bool:
    """Whether an earlier fingerprint is this act's. The first byte of each names its kind."""
    own = result.fingerprint
    alike = [other for other in earlier if len(other) == len(own) and other[:1] == own[:1]]
    first, *others = (np.frombuffer(each, np.uint8, offset=1) for each in (own, *alike))
    return examiners.of(result.compared_as).is_copy(first, others)


def _standing(outcome: Finding | Result) -> tuple[int, float]:
    return _RANK[outcome.decision], outcome.score
