"""Whose signature is this? Ranking a shortlist of people, and naming one or nobody."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from paraph.kinds import Description, Floats
from paraph.signatures import Signature
from paraph.verification.evidence import weigh
from paraph.verification.examiner import Examiners, route_for
from paraph.verification.result import Candidate, Identification
from paraph.verification.template import Template

#: How many of the people with the nearest summaries should be ranked.
SHORTLIST = 24

#: The share of strangers that may be given a name, whatever the number of people.
STRANGERS_NAMED = 0.005


@dataclass(frozen=True)
class Probe:
    """A signature to be identified. Its summary is comparable with those of `space`."""

    space: str
    signature: Signature
    description: Description = field(repr=False)

    @property
    def summary(self) -> Floats:
        return self.description.summary


def identify(
    probe: Probe, templates: Mapping[str, Template], population: int, examiners: Examiners
) -> Identification:
    described, candidates, bars = {probe.space: probe.description}, [], {}
    for person, template in templates.items():
        space = template.space_for(probe.signature)
        if space is None or not (styles := template.profiles[space].styles):
            continue
        examiner = examiners.of(space)
        route = examiners.model.route(route_for(probe.signature, space))
        if examiner.name not in described:
            described[examiner.name] = examiner.describe(probe.signature)
        evidence = [
            weigh(each.panels, described[examiner.name], examiner.align)[0] for each in styles
        ]
        candidates.append(Candidate(person, max(map(route.kinship, evidence))))
        bars[person] = route.naming_bar(STRANGERS_NAMED / max(population, 1))
    candidates.sort(key=lambda candidate: (-candidate.score, candidate.person))
    sure = bool(candidates) and candidates[0].score >= bars[candidates[0].person]
    return Identification(candidates[0].person if sure else None, tuple(candidates))
