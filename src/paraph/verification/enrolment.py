"""From references to a template: dropping repeats, holding strangers', training the screen."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from paraph.kinds import Description
from paraph.verification.evidence import PANEL_SIZE, panels_of, weigh
from paraph.verification.examiner import Examiners, spaces_of
from paraph.verification.reference import ACTIVE, CONFIRMED, HELD, Reference
from paraph.verification.screen import Screen
from paraph.verification.template import Profile, Style, Template

#: The most references, with known forgeries, that one person may hold.
MAX_REFERENCES = 500


@dataclass(frozen=True)
class Enrolment:
    """What became of the offered references, and the template of all that the person now holds."""

    added: list[Reference]
    duplicates: list[Reference]
    template: Template

    @property
    def held(self) -> list[Reference]:
        return [reference for reference in self.added if reference.status == HELD]


def vet(
    offered: Sequence[Reference], kept: Sequence[Reference], examiners: Examiners
) -> list[Reference]:
    """The offered references that are not repeats, each with the status that it has earned."""
    spaces = {each.id: spaces_of(each.signature)[0] for each in (*offered, *kept)}
    if "drawn" in spaces.values():  # traces with and without times meet only as drawings
        spaces |= {key: "drawn" for key, space in spaces.items() if space == "trace"}
    return [
        reference
        for space in {spaces[each.id] for each in offered}
        for reference in _Enroller(examiners, space).vet(
            [each for each in offered if spaces[each.id] == space], examiners.usable(kept, space)
        )
    ]


def build_template(references: Sequence[Reference], examiners: Examiners) -> Template:
    profiles = {}
    for space in sorted(examiners.model.routes):
        members = examiners.usable(references, space)
        if any(not member.forgery for member in members):
            profiles[space] = _Enroller(examiners, space).profile(members)
    return Template(examiners.model.id, profiles)


class _Enroller:
    """Works on one person's references of one space, in an order that their content fixes."""

    def __init__(self, examiners: Examiners, space: str) -> None:
        self._examiner = examiners.of(space)
        self._route = examiners.model.route(space)

    def vet(self, offered: Sequence[Reference], kept: Sequence[Reference]) -> list[Reference]:
        seen = [self._describe(reference).fingerprint for reference in kept]
        fresh = []
        # A forgery goes first, so that the same act cannot also come in as genuine.
        for reference in sorted(_ordered(offered), key=lambda each: not each.forgery):
            fingerprint = self._describe(reference).fingerprint
            if not self._examiner.is_copy(fingerprint, seen):
                seen.append(fingerprint)
                fresh.append(reference)
        forgeries = [reference for reference in fresh if reference.forgery]
        genuine = [reference for reference in fresh if not reference.forgery]
        if styles := self._styles(kept):
            return forgeries + [self._placed(reference, styles) for reference in genuine]
        # With nothing to go by, the largest group that agrees is the person. A tie settles nothing.
        held = [reference for reference in kept if not reference.forgery]
        groups = sorted(self._groups(genuine + held), key=len, reverse=True)
        decided = len(groups) == 1 or (len(groups) > 1 and len(groups[0]) > len(groups[1]))
        trusted = {reference.id for reference in groups[0]} if decided else set()
        return forgeries + [
            replace(reference, status=ACTIVE if reference.id in trusted else HELD)
            for reference in genuine
        ]

    def profile(self, references: Sequence[Reference]) -> Profile:
        ordered = _ordered(references)
        forgeries = [self._describe(each) for each in ordered if each.forgery]
        fingerprints = [self._describe(each).fingerprint for each in ordered if not each.forgery]
        styles = [self._style(members, forgeries) for members in self._styles(ordered)]
        return Profile(styles, forgeries, fingerprints)

    def _describe(self, reference: Reference) -> Description:
        return self._examiner.describe(reference.signature)

    def _style(self, members: Sequence[Reference], forgeries: Sequence[Description]) -> Style:
        ids = {self._describe(member): member.id for member in members}
        panels = panels_of(list(ids), self._examiner.align)
        screen = Screen.train(
            np.array([description.summary for description in ids]),
            [forgery.summary for forgery in forgeries],
            self._examiner.population,
        )
        days = [member.signed for member in members if member.signed]
        newest = max(days) if len(days) == len(members) else None
        return Style(
            panels, [ids[each] for panel in panels for each in panel.references], screen, newest
        )

    def _styles(self, references: Sequence[Reference]) -> list[list[Reference]]:
        genuine = [each for each in _ordered(references) if not each.forgery]
        active = [each for each in genuine if each.status == ACTIVE]
        others = self._groups([each for each in genuine if each.status == CONFIRMED])
        return [active, *others] if active else others

    def _placed(self, reference: Reference, styles: Sequence[Sequence[Reference]]) -> Reference:
        margins = [self._margin(reference, style) for style in styles]
        nearest = styles[int(np.argmax(margins))]
        return replace(reference, status=nearest[0].status if max(margins) >= 0 else HELD)

    def _groups(self, references: Sequence[Reference]) -> list[list[Reference]]:
        """Part references by hand: grow a group from the most central one, and so on."""
        rest, groups = _ordered(references), []
        while rest:
            summaries = np.array([self._describe(reference).summary for reference in rest])
            gaps = np.array([np.linalg.norm(summaries - row, axis=1) for row in summaries])
            centre = np.sqrt(gaps).sum(axis=1).argmin()
            first, *candidates = (rest[at] for at in np.argsort(gaps[centre], kind="stable"))
            group, rest = [first], []
            for candidate in candidates:
                (group if self._margin(candidate, group) >= 0 else rest).append(candidate)
            groups.append(_ordered(group))
        return groups

    def _margin(self, reference: Reference, group: Sequence[Reference]) -> float:
        """Below zero if the reference is plainly not by the hand that wrote the group."""
        members = [self._describe(member) for member in group[:PANEL_SIZE]]
        align, route = self._examiner.align, self._route
        evidence, _ = weigh(panels_of(members, align), self._describe(reference), align)
        return route.kinship(evidence) - float(route.foreign[route.calibration.row(len(members))])


def _ordered(references: Sequence[Reference]) -> list[Reference]:
    return sorted(references, key=lambda reference: reference.signature.digest)
