"""The signatures on one page, by the cheapest way that is safe.

A bare signature is taken whole. A close-up with some clutter, and a full page, are each shown to
the spotter at their own scale, and what it finds goes through the cleaner.
"""

import math
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

import numpy as np

from paraph.errors import BadInput, NoSignature
from paraph.pages.choosing import chances
from paraph.pages.cleaning import Found, lift
from paraph.pages.doubts import is_solid, looks_made, may_be_cluttered, may_be_several
from paraph.pages.sights import (
    CLOSE_UP_SIDE,
    PAGE_SIDE,
    Bounds,
    View,
    around,
    bounds_of,
    cut,
    view_of,
)
from paraph.pages.spotting import is_printed, spot
from paraph.reading.pictures import Pixels
from paraph.scans.ink import Ink, extract_ink, placed
from paraph.scans.ink_checks import is_poor
from paraph.scans.ink_paper import Plane, has_light_ink, to_grey
from paraph.signatures import Place, Scan

_CROP_PIXELS = 2_000_000  # a larger picture is more likely a page
_LEAST_PAGE = 700  # pixels along a page without much print
_BARE, _PLAIN = 0.93, 0.45  # shares of the ink that is handwriting
#: By the chooser's probability, handwriting is too like a signature to be passed over in silence.
_POSSIBLE = 0.15
_NONE = "No signature was found."
_UNSURE = f"{_NONE} Some handwriting may be one: give a box to have it checked."


class _Bar(NamedTuple):
    """What makes handwriting a signature. The less likely it is, the surer the cleaner must be."""

    chance: float
    #: The cleaner's least log odds at an even chance, and how fast they fall with the chooser's.
    verdict: float
    slope: float

    def verdict_at(self, chance: float) -> float:
        return self.verdict - self.slope * math.log(chance / (1.002 - chance))


# A printed page has many fields to mistake for a signature, and bare paper has hardly any.
_PRINTED, _UNPRINTED = _Bar(0.5, 8, 2), _Bar(0.45, 0, 0.5)


class Survey(NamedTuple):
    #: In reading order.
    found: list[Found]
    #: Whether some other handwriting may be a signature too.
    may_hold_more: bool = False
    #: Whether the picture is one signature and nothing else.
    is_bare: bool = False
    why_none: str = _NONE


class _Page:
    def __init__(self, pixels: Pixels) -> None:
        self.pixels = pixels
        self.is_large = pixels.shape[0] * pixels.shape[1] > _CROP_PIXELS

    @cached_property
    def is_dark(self) -> bool:
        return has_light_ink(self._grey)

    @cached_property
    def view(self) -> View:
        return self._seen_at(PAGE_SIDE)

    @cached_property
    def is_printed(self) -> bool:
        return is_printed(self.view.dark)

    def from_afar(self) -> Survey:
        return self._survey(self.view, 0)

    def from_near(self, least: float) -> Survey:
        """The signatures whose mean side is at least this share of the picture's long side."""
        return self._survey(self._seen_at(CLOSE_UP_SIDE), least * CLOSE_UP_SIDE)

    def _survey(self, view: View, least_side: float) -> Survey:
        spots, bar = spot(view.dark), _PRINTED if self.is_printed else _UNPRINTED
        sides = np.sqrt((spots.boxes[:, 2:] - spots.boxes[:, :2]).prod(axis=1))
        likely = chances(view.dark, spots) * (sides > least_side)
        if least_side and np.count_nonzero(spots.sureness > 0) > 3:  # a page of them
            return Survey([])
        every: list[Bounds] = [tuple(box / view.scale) for box in spots.boxes]
        found: list[Found] = []
        passed_over = []
        for index in np.argsort(-likely, kind="stable"):
            chance = likely[index]
            if chance < _POSSIBLE or any(_holds(every[index], each) for each in found):
                continue
            if chance > bar.chance:
                others = [b for at, b in enumerate(every) if at != index and spots.sureness[at] > 1]
                least = bar.verdict_at(chance)
                with suppress(NoSignature):
                    found.append(lift(self.pixels, self.is_dark, every[index], others, least))
                    continue
            passed_over.append(index)
        return Survey(_in_reading_order(found), bool(passed_over))

    def _seen_at(self, long_side: int) -> View:
        return view_of(~self._grey if self.is_dark else self._grey, long_side)

    @cached_property
    def _grey(self) -> Plane:
        return to_grey(self.pixels)


def find_on_page(pixels: Pixels) -> Survey:
    page, whole, why_none, is_plain = _Page(pixels), Scan(pixels), _NONE, False
    if not (page.is_large and page.is_printed):
        try:
            ink = extract_ink(whole)
        except NoSignature as error:
            why_none = _NONE if page.is_printed else str(error)
        else:
            share = _handwritten_share(page, ink) if may_be_cluttered(ink, pixels) else 1
            if share > _BARE and not may_be_several(ink, pixels):
                return _bare(page, whole)
            is_plain = share > _PLAIN and len(ink.parts.areas) <= 20
    if min(page.view.dark.shape) < 16 or page.view.dark.max() < 12:
        return Survey([], why_none=why_none)
    survey = _search(page)
    survey = survey._replace(why_none=_UNSURE if survey.may_hold_more else why_none)
    # The spotter may miss a very plain signature, and that is no reason to refuse it.
    return _bare(page, whole) if is_plain and not survey.found else survey


def find_in_box(pixels: Pixels, place: Place) -> Scan:
    """The one signature in a box, with any of its strokes that run a little way out of it."""
    inside, bounds, held = _Page(cut(pixels, place.box).copy()), bounds_of(place.box), []
    scan = Scan(inside.pixels, place)
    with suppress(NoSignature):
        x, y, width, height = (ink := extract_ink(scan)).box
        room = min(x, y, place.box.width - x - width, place.box.height - y - height)
        if room > 1 and _handwritten_share(inside, ink) > _BARE:
            return scan
    is_loose = inside.pixels.size > 0.2 * pixels.size and inside.is_printed
    if not is_loose and inside.pixels.shape != pixels.shape:
        with suppress(NoSignature):
            held = [lift(pixels, inside.is_dark, bounds)]
    # The cleaner alone is unsure of the plainest signatures; the page's layout may vouch for one.
    held = held or [each for each in find_on_page(pixels).found if _holds(bounds, each)]
    if not held:
        raise NoSignature("The box holds no signature.")
    if len(held) > 1:
        raise BadInput(f"The box holds {len(held)} signatures: draw it around one.")
    return placed(held[0].scan, Place(place.page, held[0].box))


def _search(page: _Page) -> Survey:
    """Look at both scales, as far as the picture's size allows, and trust the likelier."""
    if max(page.pixels.shape) < _LEAST_PAGE:
        near = page.from_near(0.2 if page.is_printed else 0.11)
        return page.from_afar() if page.is_printed and not near.found else near
    far = page.from_afar()
    if page.is_printed:
        return far if far.found or page.is_large else page.from_near(0.24)
    if not (near := page.from_near(0.11)).found:
        return far
    taken = [bounds_of(around(bounds_of(each.box), 0.1, page.pixels)) for each in near.found]
    rest = [each for each in far.found if not any(_holds(bounds, each) for bounds in taken)]
    return near._replace(found=_in_reading_order(near.found + rest))


def _handwritten_share(page: _Page, ink: Ink) -> float:
    """How much of the ink the cleaner keeps."""
    if is_poor(ink.faults) and len(ink.parts.areas) <= 8 and not looks_made(ink):
        return 1.0  # too poor for the cleaner to know, so it goes to review as it is
    if len(ink.parts.areas) > 24 and page.is_printed:
        return 0.0
    areas = ink.parts.areas
    is_flourish = (len(areas) <= 3 or areas.max() > 0.7 * areas.sum()) and not is_solid(ink)
    try:
        found = lift(page.pixels, page.is_dark, bounds_of(ink.box), least=-3 * is_flourish)
    except NoSignature:
        return 0.0
    kept, all_ink = (
        each.parts.areas.sum() / each.scale**2 for each in (extract_ink(found.scan), ink)
    )
    return float(kept / all_ink)


def _bare(page: _Page, scan: Scan) -> Survey:
    box = extract_ink(scan).box
    if page.is_large:
        scan = Scan(cut(page.pixels, around(bounds_of(box), 0.1, page.pixels)).copy())
    return Survey([Found(box, scan)], is_bare=True)


def _holds(bounds: Bounds, found: Found) -> bool:
    (left, top, right, bottom), (x, y, width, height) = bounds, found.box
    return left <= x + width / 2 <= right and top <= y + height / 2 <= bottom


def _in_reading_order(found: list[Found]) -> list[Found]:
    rows: list[list[Found]] = []
    for each in sorted(found, key=lambda each: each.box.y):
        if rows and each.box.y < rows[-1][0].box.y + 0.7 * rows[-1][0].box.height:
            rows[-1].append(each)
        else:
            rows.append([each])
    return [each for row in rows for each in sorted(row, key=lambda each: each.box.x)]
