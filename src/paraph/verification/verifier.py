"""Enrolling, checking and identifying with one model. Nothing here stores anything."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import date

import numpy as np

from paraph.errors import BadInput, NoSignature, TooLarge
from paraph.intake import Intake, gather
from paraph.kinds import Alignment, Description, Floats
from paraph.reading import Source
from paraph.signatures import Scan, Signature
from paraph.verification.decision import doubts, examine
from paraph.verification.enrolment import MAX_REFERENCES, Enroller, Enrolment
from paraph.verification.evidence import weigh
from paraph.verification.examiner import KIND_OF, Examiner, RememberingExaminer, spaces_of
from paraph.verification.model import Model
from paraph.verification.policy import Policy
from paraph.verification.reasons import reason
from paraph.verification.reference import HELD, Reference
from paraph.verification.result import Candidate, Decision, Identification, Result, Thresholds
from paraph.verification.template import Template

#: How many of the people with the nearest summaries `identify` should be given.
SHORTLIST = 24

#: The share of strangers that may be given a name, whatever the number of people.
STRANGERS_NAMED = 0.005

_DEFAULT = Policy()
_RANK = {Decision.REJECT: 0, Decision.REVIEW: 1, Decision.ACCEPT: 2}


@dataclass(frozen=True)
class Probe:
    """A signature to be identified. Its summary is comparable with those of `space`."""

    space: str
    summary: Floats
    signature: Signature
    descriptions: dict[str, Description] = field(repr=False)


@dataclass(frozen=True)
class Match:
    """A questioned signature aligned with its closest reference."""

    questioned: Signature
    reference: Reference
    compared_as: str
    questioned_description: Description
    reference_description: Description
    alignment: Alignment


class Verifier:
    """The two stages and the policy. With `screen=False` every check goes to the judge.

    With `remember=True` it keeps descriptions and alignments until `forget` is called.
    """

    def __init__(
        self, model: Model | None = None, screen: bool = True, remember: bool = False
    ) -> None:
        self.model = model or Model.shipped()
        self.screen = screen
        self._remember = remember
        self._examiners: dict[str, Examiner] = {}

    def forget(self) -> None:
        self._examiners = {}

    def validate(self, policy: Policy) -> None:
        """Refuse at once a policy that no part of the model can keep."""
        refusals = []
        for route in self.model.routes.values():
            try:
                route.calibration.thresholds(policy, 1)
            except BadInput as refusal:
                refusals.append(refusal)
        if len(refusals) == len(self.model.routes):
            raise refusals[0]

    def enrol(self, offered: Sequence[Reference], kept: Sequence[Reference] = ()) -> Enrolment:
        """Vet new references against those already kept, and build the template of them all."""
        if len(offered) + len(kept) > MAX_REFERENCES:
            raise TooLarge(f"One person may hold at most {MAX_REFERENCES} references.")
        session = self._session()
        vetted = {}
        for space in {spaces_of(reference.signature)[0] for reference in offered}:
            new = [each for each in offered if spaces_of(each.signature)[0] == space]
            old = [each for each in kept if spaces_of(each.signature)[0] == space]
            vetted |= {each.id: each for each in session._enroller(space).vet(new, old)}
        added = [vetted[each.id] for each in offered if each.id in vetted]
        duplicates = [each for each in offered if each.id not in vetted]
        return Enrolment(added, duplicates, session.template([*kept, *added]))

    def template(self, references: Sequence[Reference]) -> Template:
        """Build a template from references as they stand, leaving out what this model cannot use."""
        session, profiles = self._session(), {}
        for space in sorted(self.model.routes):
            members = list(session._usable(references, space))
            if any(not member.forgery for member in members):
                profiles[space] = session._enroller(space).profile(members)
        return Template(self.model.id, profiles)

    def check(
        self,
        template: Template,
        source: Source | Intake,
        policy: Policy = _DEFAULT,
        today: date | None = None,
    ) -> Result:
        """Check an input against a person. Of several signatures, none can be accepted."""
        if template.model != self.model.id:
            raise BadInput("This template was built with another model: build it again.")
        intake, today = gather(source), today or date.today()
        results = [self._check(template, each, policy, today) for each in intake.signatures]
        if len(results) == 1:
            return results[0]
        several = reason("several_signatures")
        each = [
            result.for_review(several) if result.decision is Decision.ACCEPT else result
            for result in results
        ]
        best = max(each, key=lambda result: (_RANK[result.decision], result.score))
        reasons = best.reasons if several in best.reasons else (*best.reasons, several)
        return replace(best, reasons=reasons, signatures=tuple(each))

    def reused(self, result: Result, earlier: Sequence[bytes]) -> Result:
        """Send an accept to review if it repeats the act behind one of the earlier fingerprints."""
        if result.decision is not Decision.ACCEPT:
            return result
        own = result.fingerprint
        alike = [other for other in earlier if len(other) == len(own) and other[:1] == own[:1]]
        first, *others = (np.frombuffer(each, np.uint8, offset=1) for each in (own, *alike))
        repeated = self._examiner(result.compared_as).is_copy(first, others)
        return result.for_review(reason("reused")) if repeated else result

    def probe(self, source: Source | Intake) -> Probe:
        """Prepare a signature for `identify`."""
        signatures = gather(source).signatures
        if len(signatures) > 1:
            raise BadInput(
                f"The input holds {len(signatures)} signatures: give just one, or a box."
            )
        kind = KIND_OF[spaces_of(signatures[0])[0]]
        description = self._examiner(kind).describe(signatures[0])
        return Probe(kind, description.summary, signatures[0], {kind: description})

    def identify(
        self, probe: Probe, templates: Mapping[str, Template], population: int
    ) -> Identification:
        """Rank a shortlist. The more people it was drawn from, the more it takes to be named."""
        ranked = []
        for person, template in templates.items():
            space = template.space_for(spaces_of(probe.signature))
            if space is None:
                continue
            examiner = self._examiner(space)
            route = self.model.route(_compared_as(probe.signature, space))
            if examiner.name not in probe.descriptions:
                probe.descriptions[examiner.name] = examiner.describe(probe.signature)
            scores = [
                route.kinship(
                    weigh(style.panels, probe.descriptions[examiner.name], examiner.align)[0]
                )
                for style in template.profiles[space].styles
            ]
            if scores:
                bar = route.naming_bar(STRANGERS_NAMED / max(population, 1))
                ranked.append((Candidate(person, max(scores)), bar))
        ranked.sort(key=lambda entry: (-entry[0].score, entry[0].person))
        named = ranked[0][0].person if ranked and ranked[0][0].score >= ranked[0][1] else None
        return Identification(named, tuple(candidate for candidate, _ in ranked))

    def match(self, references: Sequence[Reference], source: Source | Intake) -> Match:
        """Align an input with its closest reference; of several signatures, the closest one."""
        genuine = [each for each in references if not each.forgery]
        usable = [each for each in genuine if each.status != HELD] or genuine
        session = self._session()
        template, matches = (
            session.template([replace(each, status="active") for each in usable]),
            [],
        )
        for signature in gather(source).signatures:
            space = _space(template, signature)
            examiner, compared_as = session._examiner(space), _compared_as(signature, space)
            questioned = examiner.describe(signature)
            for reference in session._usable(usable, space):
                described = examiner.describe(reference.signature)
                alignment = examiner.align(questioned, described)
                matches.append(
                    Match(signature, reference, compared_as, questioned, described, alignment)
                )
        return min(matches, key=lambda match: float(match.alignment.distances[0]))

    def _check(
        self, template: Template, signature: Signature, policy: Policy, today: date
    ) -> Result:
        space = _space(template, signature)
        profile, examiner = template.profiles[space], self._examiner(space)
        compared_as = _compared_as(signature, space)
        route, questioned = self.model.route(compared_as), examiner.describe(signature)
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
        finding = max(
            (
                examine(questioned, style, examiner, route, policy, self.screen)
                for style in profile.styles
            ),
            key=lambda each: (_RANK[each.decision], each.score),
        )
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

    def _session(self) -> "Verifier":
        """A verifier that remembers, for one piece of work that meets each reference many times."""
        return self if self._remember else Verifier(self.model, self.screen, remember=True)

    def _examiner(self, space: str) -> Examiner:
        kind = KIND_OF[space]
        if kind not in self._examiners:
            make = RememberingExaminer if self._remember else Examiner
            self._examiners[kind] = make(self.model.describer(kind))
        return self._examiners[kind]

    def _enroller(self, space: str) -> Enroller:
        return Enroller(self._examiner(space), self.model.route(space))

    def _usable(self, references: Sequence[Reference], space: str) -> Iterator[Reference]:
        """Those that can be described in a space. Another model may have let in some that cannot."""
        for reference in references:
            if space in spaces_of(reference.signature):
                with suppress(NoSignature, BadInput):
                    self._examiner(space).describe(reference.signature)
                    yield reference


def _space(template: Template, signature: Signature) -> str:
    space = template.space_for(spaces_of(signature))
    if space is None:
        given = signature.kind if signature.kind == "measurements" else f"a {signature.kind}"
        raise BadInput(f"The model in use can compare none of the references with {given}.")
    return space


def _compared_as(signature: Signature, space: str) -> str:
    return "drawn" if space == "scan" and not isinstance(signature, Scan) else space
