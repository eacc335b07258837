"""A person as one object: their descriptions, their networks, and the model that made them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from paraph.kinds import Description, Floats
from paraph.neural import Network
from paraph.signatures import Signature
from paraph.verification.evidence import Panel
from paraph.verification.examiner import incomparable, spaces_for
from paraph.verification.packing import pack, unpack
from paraph.verification.screen import Screen

VERSION = 1


@dataclass(frozen=True)
class Style:
    """One way in which a person signs."""

    panels: Sequence[Panel]
    #: The id of each reference, in the order of the panels.
    ids: Sequence[str]
    screen: Screen
    #: When the newest reference was signed; None if any has no date.
    newest: date | None

    @property
    def references(self) -> list[Description]:
        return [reference for panel in self.panels for reference in panel.references]


@dataclass(frozen=True)
class Profile:
    """A person's references of one space. It has no style while all of them are held."""

    styles: Sequence[Style]
    forgeries: Sequence[Description]
    #: Of every genuine reference, the held ones too.
    fingerprints: list[NDArray[np.uint8]]


@dataclass(frozen=True)
class Template:
    """All that a check needs to know of a person."""

    model: str
    profiles: Mapping[str, Profile]

    def space_for(self, signature: Signature) -> str | None:
        """The profile to compare a signature with: of its own kind if possible, else pictures."""
        present = [space for space in spaces_for(signature) if space in self.profiles]
        usable = [space for space in present if self.profiles[space].styles]
        return next(iter(usable + present), None)

    def require_space(self, signature: Signature) -> str:
        space = self.space_for(signature)
        if space is None:
            raise incomparable(signature)
        return space

    @property
    def summaries(self) -> dict[str, Floats]:
        """The mean summary of each style, for shortlists. Drawn traces are listed with scans."""
        rows: dict[str, list[Floats]] = {}
        for space, profile in self.profiles.items():
            for style in profile.styles:
                mean = np.mean([reference.summary for reference in style.references], axis=0)
                rows.setdefault("scan" if space == "drawn" else space, []).append(mean)
        return {space: np.array(means, np.float32) for space, means in rows.items()}

    def to_bytes(self) -> bytes:
        profiles = {
            space: {
                "styles": [_style_tree(style) for style in profile.styles],
                "forgeries": [_description_tree(forgery) for forgery in profile.forgeries],
                "fingerprints": np.array(profile.fingerprints, np.uint8),
            }
            for space, profile in self.profiles.items()
        }
        return pack("template", VERSION, {"model": self.model, "profiles": profiles})

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        tree = unpack("template", VERSION, data)
        profiles = {
            space: Profile(
                [_style(style) for style in profile["styles"]],
                [_description(forgery) for forgery in profile["forgeries"]],
                list(profile["fingerprints"]),
            )
            for space, profile in tree["profiles"].items()
        }
        return cls(tree["model"], profiles)


def _description_tree(description: Description) -> dict[str, Any]:
    return vars(description) | {"detail": dict(description.detail), "source": None}


def _description(tree: dict[str, Any]) -> Description:
    codes: dict[str, Any] = {name: tuple(tree[name]) for name in ("faults", "suspicions")}
    return Description(**tree | codes)


def _style_tree(style: Style) -> dict[str, Any]:
    return {
        "panels": [
            vars(panel) | {"references": [_description_tree(each) for each in panel.references]}
            for panel in style.panels
        ],
        "ids": style.ids,
        "centre": style.screen.centre,
        "network": style.screen.network.to_arrays(),
        "newest": style.newest and style.newest.isoformat(),
    }


def _style(tree: dict[str, Any]) -> Style:
    return Style(
        [
            Panel(**panel | {"references": [_description(each) for each in panel["references"]]})
            for panel in tree["panels"]
        ],
        tree["ids"],
        Screen(tree["centre"], Network.from_arrays(tree["network"])),
        tree["newest"] and date.fromisoformat(tree["newest"]),
    )
