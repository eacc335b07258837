"""The signatures on one page."""

from typing import NamedTuple

from paraph.errors import NoSignature
from paraph.reading.pictures import Pixels
from paraph.scans.ink import extract_ink
from paraph.signatures import Box, Place, Scan


class Found(NamedTuple):
    box: Box
    scan: Scan
    is_whole: bool


class Survey(NamedTuple):
    found: list[Found]
    why_none: str = "No signature was found on the page."


def find_on_page(pixels: Pixels) -> Survey:
    scan = Scan(pixels)
    try:
        return Survey([Found(extract_ink(scan).box, scan, True)])
    except NoSignature as error:
        return Survey([], str(error))


def find_in_box(pixels: Pixels, place: Place) -> Scan:
    x, y, width, height = place.box
    return Scan(pixels[y : y + height, x : x + width].copy(), place)
