"""Enrolling, checking and identifying with one model. Nothing here stores anything."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date

from paraph.errors import BadInput, TooLarge
from paraph.intake import Intake, gather
from paraph.kinds import Alignment, Description
from paraph.reading import Source
from paraph.signatures import Signature
from paraph.verification.checking import check, combined, repeats
from paraph.verification.enrolment import MAX_REFERENCES, Enrolment, build_template, vet
from paraph.verification.examiner import (
    KIND_OF,
    Examiners,
    incomparable,
    route_for,
    spaces_for,
    spaces_of,
)
from paraph.verification.identification import Probe, identify
from paraph.verification.model import Model
from paraph.verification.policy import Policy
from paraph.verification.reasons import reason
from paraph.verification.reference import HELD, Reference
from paraph.verification.result import Decision, Identification, Result
from paraph.verification.template import Template

_DEFAULT = Policy()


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
        self._examiners = Examiners(self.model, remember)

    def forget(self) -> None:
        self._examiners.clear()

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
        examiners = self._remembering()
        vetted = {each.id: each for each in vet(offered, kept, examiners)}
        added = [vetted[each.id] for each in offered if each.id in vetted]
        duplicates = [each for each in offered if each.id not in vetted]
        return Enrolment(added, duplicates, build_template([*kept, *added], examiners))

    def template(self, references: Sequence[Reference]) -> Template:
        """Build a template from references as they stand, less any that this model cannot use."""
        return build_template(references, self._remembering())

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
        terms = (template, self._examiners, policy, self.screen, today or date.today())
        intake = gather(source)
        return combined([check(each, *terms) for each in intake.signatures], intake.may_hold_more)

    def reused(self, result: Result, earlier: Sequence[bytes]) -> Result:
        """Send an accept to review if it repeats the act behind one of the earlier fingerprints."""
        if result.decision is Decision.ACCEPT and repeats(result, earlier, self._examiners):
            return result.for_review(reason("reused"))
        return result

    def probe(self, source: Source | Intake) -> Probe:
        """Prepare a signature for `identify`."""
        signature, *others = gather(source).signatures
        if others:
            raise BadInput(f"The input holds {len(others) + 1} signatures: give one, or a box.")
        kind = KIND_OF[spaces_of(signature)[0]]
        return Probe(kind, signature, self._examiners[kind].describe(signature))

    def identify(
        self, probe: Probe, templates: Mapping[str, Template], population: int
    ) -> Identification:
        """Rank a shortlist. The more people it was drawn from, the more it takes to be named."""
        return identify(probe, templates, population, self._examiners)

    def match(self, references: Sequence[Reference], source: Source | Intake) -> Match:
        """Align an input with its closest reference; of several signatures, the closest one."""
        genuine = [each for each in references if not each.forgery]
        usable = [each for each in genuine if each.status != HELD] or genuine
        examiners, matches = self._remembering(), []
        for signature in gather(source).signatures:
            covered = (each for each in spaces_for(signature) if each in self.model.routes)
            space = next((each for each in covered if examiners.usable(usable, each)), None)
            if space is None:
                raise incomparable(signature)
            examiner, route = examiners.of(space), route_for(signature, space)
            for reference in examiners.usable(usable, space):
                both = examiner.describe(signature), examiner.describe(reference.signature)
                matches.append(Match(signature, reference, route, *both, examiner.align(*both)))
        return min(matches, key=lambda match: float(match.alignment.distances[0]))

    def _remembering(self) -> Examiners:
        """Examiners for one piece of work that meets each reference many times."""
        return self._examiners if self._remember else Examiners(self.model, remember=True)
