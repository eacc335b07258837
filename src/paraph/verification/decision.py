"""Checking one signature against one style: screen, judge, policy, then the guards."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta

import numpy as np

from paraph.kinds import Alignment, Description, Floats
from paraph.verification.evidence import weigh
from paraph.verification.examiner import Examiner
from paraph.verification.judge import Route, rounded
from paraph.verification.policy import Policy
from paraph.verification.result import Decision, Thresholds
from paraph.verification.template import Profile, Style

OLD = timedelta(days=5 * 365 + 1)
_ENOUGH_REFERENCES = 5
_VERDICTS = {Decision.ACCEPT: "match", Decision.REVIEW: "inconclusive", Decision.REJECT: "mismatch"}


@dataclass(frozen=True)
class Finding:
    """What the two stages make of a signature, before any guard."""

    style: Style
    score: float
    stage: int
    thresholds: Thresholds
    #: With each reference of the style; none if the screen decided.
    alignments: list[Alignment]
    #: The score of the signature as it came, if it was then turned level.
    askew_score: float | None = None

    @property
    def decision(self) -> Decision:
        return self.decision_at(self.score)

    def decision_at(self, score: float) -> Decision:
        accept, reject = self.thresholds
        if accept is not None and score >= accept:
            return Decision.ACCEPT
        return Decision.REJECT if reject is not None and score < reject else Decision.REVIEW

    @property
    def references(self) -> tuple[str, ...]:
        """The ids of the references, the closest first."""
        distances = [float(alignment.distances[0]) for alignment in self.alignments]
        order = np.argsort(distances, kind="stable") if distances else range(len(self.style.ids))
        return tuple(self.style.ids[at] for at in order)

    def codes(self) -> list[str]:
        """Why the score led to the decision."""
        if self.stage == 1:
            return ["different_signature"]
        codes = [_VERDICTS[self.decision]]
        if self.decision is Decision.REVIEW and len(self.style.ids) < _ENOUGH_REFERENCES:
            codes.append("few_references")
        return codes


def examine(
    questioned: Description,
    style: Style,
    examiner: Examiner,
    route: Route,
    policy: Policy,
    screen: bool,
    may_tilt: bool,
) -> Finding:
    """Run the screen and, unless it rejects, the judge."""
    count = len(style.ids)
    thresholds = route.calibration.thresholds(policy, count)
    gate = route.gates[route.calibration.row(count)]
    output = style.screen.output(questioned.summary, examiner.population)
    if screen and output < gate.bar:
        early = Finding(style, gate.score(output), 1, thresholds, [])
        if early.decision is Decision.REJECT:
            return early
    evidence, alignments = weigh(style.panels, questioned, examiner.align)
    score = _score(route, evidence, output)
    if may_tilt and (turned := examiner.weigh_level(style.panels, questioned, alignments)):
        evidence, level = turned
        output = style.screen.output(level.summary, examiner.population)
        return Finding(style, _score(route, evidence, output), 2, thresholds, alignments, score)
    return Finding(style, score, 2, thresholds, alignments)


def _score(route: Route, evidence: Floats, screened: float) -> float:
    return rounded(route.scores(evidence[None], np.array([screened], np.float32))[0])


def doubts(
    questioned: Description, finding: Finding, profile: Profile, examiner: Examiner, today: date
) -> Iterator[str]:
    """The codes of all that sends this finding to review, whatever its score."""
    if examiner.is_copy(questioned.fingerprint, profile.fingerprints):
        yield "copy_of_reference"
    yield from questioned.faults
    # The error rates are those of signatures as they come, so turning one may not decide alone.
    askew = finding.askew_score
    if askew is not None and finding.decision not in (Decision.REVIEW, finding.decision_at(askew)):
        yield "askew"
    style = finding.style
    if all(reference.faults for reference in style.references):
        yield "poor_references"
    if finding.decision is Decision.REJECT:
        yield from (code for code in questioned.suspicions if code not in questioned.faults)
        is_whole = "cut_off" not in (*questioned.faults, *questioned.suspicions)
        if is_whole and examiner.is_part(questioned, style.references):
            yield "cut_off"
        if style.newest and today - style.newest > OLD:
            yield "old_references"
    if finding.decision is Decision.ACCEPT and profile.forgeries:
        nearest = min(alignment.distances[0] for alignment in finding.alignments)
        if any(
            examiner.align(questioned, each).distances[0] < nearest for each in profile.forgeries
        ):
            yield "like_known_forgery"
