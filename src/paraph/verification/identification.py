"""Whose signature is this? Ranking a shortlist of people, and naming one or nobody."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from paraph.kinds import Description, Floats
from paraph.signatures import Signature
from paraph.verification.evidence import weigh
from paraph.verification.examiner import Examiners, route_for
from paraph.verification.judge import Route
from paraph.verification.result import Candidate, Identification
from paraph.verification.template import Template

#: How many of the people with the nearest summaries should be ranked.
SHORTLIST = 24

#: The share of strangers that may be given a name, whatever the number of people.
STRANGERS_NAMED = 0.005

#: Up to about this many people, the bar rests on tails that training has seen.
_MEASURED_PEOPLE = 200
_LEAST_SCORE = 0.5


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
    described, candidates, routes = {probe.space: probe.description}, [], {}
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
        routes[person] = route
    candidates.sort(key=lambda candidate: (-candidate.score, candidate.person))
    scores = [candidate.score for candidate in candidates]
    sure = bool(scores) and scores[0] >= naming_bar(
        routes[candidates[0].person], scores[1:], population
    )
    return Identification(candidates[0].person if sure else None, tuple(candidates))


def naming_bar(route: Route, runners_up: Sequence[float], population: int) -> float:
    """The score that the first candidate needs. It never falls as people are added.

    Carrying the training strangers' tail on to a large registry soon asks for more than any
    signature scores. But there the runner-up shows how high chance reaches for this very signature:
    in an exponential tail, the gap from it to the first does not depend on the number of people.
    """
    base, slope = route.stranger.tolist()
    decades = -math.log10(STRANGERS_NAMED)

    def among(people: int) -> float:
        return float(max(base + slope * (decades + math.log10(max(people, 1))), _LEAST_SCORE))

    beyond_chance = max(runners_up, default=math.inf) + slope * decades
    return min(among(population), max(among(_MEASURED_PEOPLE), beyond_chance))
