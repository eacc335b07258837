"""From any source to the signatures that it holds."""

import hashlib
import operator
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from PIL import Image

from paraph.errors import BadInput, NoSignature, ParaphError
from paraph.pages import find_in_box, find_on_page
from paraph.reading import Source
from paraph.reading.documents import Document, is_pdf, open_document
from paraph.reading.pictures import Pixels, array_pixels, image_pixels
from paraph.reading.sources import name_of, read_bytes
from paraph.scans.ink import placed
from paraph.scans.ink_paper import resized
from paraph.signatures import Box, Place, Scan, Signature

Progress = Callable[[int, int], None]

_PREVIEW_SIDE = 1200


@dataclass(frozen=True)
class Intake:
    """The signatures of one input, in reading order. There is at least one."""

    signatures: tuple[Signature, ...]
    #: SHA-256 of the input, in hexadecimal.
    digest: str
    #: What to call the input in a message; empty if it has no name.
    name: str
    #: Whether a page has other handwriting that may be a signature too.
    may_hold_more: bool = False


class _Opened(NamedTuple):
    digest: str
    #: None if the input is no picture, and then `data` holds it.
    pages: Document | None
    data: bytes = b""


def gather(
    source: Source | Intake,
    *,
    page: int | None = None,
    box: Sequence[int] | None = None,
    name: str | None = None,
    progress: Progress | None = None,
) -> Intake:
    """Read a source and find its signatures, or raise `NoSignature`.

    `page` counts from 1. `box` is x, y, width and height in pixels, and holds one signature.
    """
    if isinstance(source, Intake):
        return source
    name = name_of(source) if name is None else name
    if isinstance(source, Signature) and (box is None or not isinstance(source, Scan)):
        _refuse_place(page, box)
        return Intake((source,), source.digest, name)
    with _naming(name), _opened(source) as (digest, pages, data):
        if pages is None:
            signatures = _read_text(data)
            _refuse_place(page, box)
        elif box is None:
            scans, more = _search(pages, page, progress, is_paged=len(pages) > 1 or is_pdf(data))
            return Intake(scans, digest, name, more)
        else:
            if page is None and len(pages) > 1:
                raise BadInput(f"There are {len(pages)} pages: say which page the box is on.")
            number = _page_numbers(pages, page)[0]
            pixels = pages[number - 1]
            signatures = [find_in_box(pixels, Place(number, _box_on(pixels, box)))]
        return Intake(tuple(signatures), digest, name)


def locate(
    source: Source,
    *,
    page: int | None = None,
    crops: str | os.PathLike[str] | None = None,
    marked: str | os.PathLike[str] | None = None,
    name: str | None = None,
    progress: Progress | None = None,
) -> list[Place]:
    """Where a picture or a PDF is signed, in reading order; empty if it is not.

    Each signature is saved in the folder `crops`, and the pages with their boxes drawn are saved as
    the file `marked`, where these are given.
    """
    from paraph.pages.saving import MarkedPages, save_crops

    sheets = None if marked is None else MarkedPages(marked)
    found: list[tuple[Place, Scan]] = []
    with _naming(name_of(source) if name is None else name), _opened(source) as (_, pages, _):
        for number, pixels in _each_page(_pictures(pages), page, progress):
            on_page = [(Place(number, box), scan) for box, scan in find_on_page(pixels).found]
            found += on_page
            if sheets is not None:
                sheets.add(pixels, [place.box for place, _ in on_page])
    if crops is not None:
        save_crops(found, crops)
    if sheets is not None:
        sheets.save()
    return [place for place, _ in found]


def preview(source: Source, *, page: int | None = None, box: Sequence[int] | None = None) -> Intake:
    """A page, or the box on it, as one small scan for a person to look at. Nothing is searched."""
    name = name_of(source)
    with _naming(name), _opened(source) as (digest, pages, _):
        pages = _pictures(pages)
        pixels = pages[_page_numbers(pages, page)[0] - 1]
        if box is not None:
            x, y, width, height = _box_on(pixels, box)
            pixels = pixels[y : y + height, x : x + width]
        pixels = resized(pixels, min(_PREVIEW_SIDE / max(pixels.shape), 1)).copy()
        return Intake((Scan(pixels),), digest, name)


@contextmanager
def _naming(name: str) -> Iterator[None]:
    try:
        yield
    except ParaphError as error:
        if not name:
            raise
        raise type(error)(f"{name}: {error}") from error


@contextmanager
def _opened(source: Source) -> Iterator[_Opened]:
    if isinstance(source, Image.Image):
        source = Scan(image_pixels(source))
    elif isinstance(source, np.ndarray):
        source = Scan(array_pixels(source))
    if isinstance(source, Signature):
        yield _Opened(source.digest, [source.pixels] if isinstance(source, Scan) else None)
        return
    data = read_bytes(source)
    with open_document(data) as pages:
        yield _Opened(hashlib.sha256(data).hexdigest(), pages, data)


def _search(
    pages: Document, page: int | None, progress: Progress | None, is_paged: bool
) -> tuple[tuple[Scan, ...], bool]:
    scans, may_hold_more = [], False
    for number, pixels in _each_page(pages, page, progress):
        survey = find_on_page(pixels)
        may_hold_more |= survey.may_hold_more
        for box, scan in survey.found:
            scans.append(
                scan if survey.is_bare and not is_paged else placed(scan, Place(number, box))
            )
    if not scans:
        is_single = len(pages) == 1 or page is not None
        raise NoSignature(survey.why_none if is_single else "No page holds a signature.")
    return tuple(scans), may_hold_more


def _read_text(data: bytes) -> list[Signature]:
    from paraph.reading.pen import read_pen

    if (trace := read_pen(data)) is not None:
        return [trace]
    from paraph.reading.features import read_measurements

    if rows := read_measurements(data):
        return list(rows)
    raise BadInput("The file is not a picture, a PDF, a pen recording or a table of measurements.")


def _pictures(pages: Document | None) -> Document:
    if pages is None:
        raise BadInput("The file is not a picture or a PDF.")
    return pages


def _refuse_place(page: int | None, box: Sequence[int] | None) -> None:
    if page not in (None, 1) or box is not None:
        raise BadInput("A page or a box can be given only for a picture or a PDF.")


def _each_page(
    pages: Document, page: int | None, progress: Progress | None
) -> Iterator[tuple[int, Pixels]]:
    numbers = _page_numbers(pages, page)
    for done, number in enumerate(numbers, 1):
        yield number, pages[number - 1]
        if progress and len(numbers) > 1:
            progress(done, len(numbers))


def _page_numbers(pages: Document, page: int | None) -> range:
    numbers = range(1, len(pages) + 1)
    if page is None:
        return numbers
    if page not in numbers:
        raise BadInput(f"There is no page {page!r}: the pages are numbered 1 to {len(pages)}.")
    return numbers[int(page) - 1 : int(page)]


def _box_on(pixels: Pixels, box: Sequence[float]) -> Box:
    """The part of a caller's box that lies on the page."""
    try:
        x, y, width, height = (operator.index(round(value)) for value in box)
    except (TypeError, ValueError, OverflowError) as error:
        raise BadInput("A box is four numbers: x, y, width and height, in pixels.") from error
    down, across = pixels.shape[:2]
    left, top = max(x, 0), max(y, 0)
    right, bottom = min(x + width, across), min(y + height, down)
    if right <= left or bottom <= top:
        raise BadInput(
            f"The box {x},{y},{width},{height} (x, y, width, height) covers nothing of the page, "
            f"which is {across} x {down} pixels."
        )
    return Box(left, top, right - left, bottom - top)
