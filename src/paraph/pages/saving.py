"""Saving what was found: each signature's crop, and pages with their boxes drawn."""

import os
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from PIL import Image, ImageDraw

from paraph.errors import BadInput
from paraph.files import replacing
from paraph.reading.pictures import Pixels
from paraph.scans.ink_paper import resized
from paraph.signatures import Box, Place, Scan

_FORMATS = {
    ".png": "PNG", ".jpg": "JPEG", ".jpeg": "JPEG", ".pdf": "PDF", ".tif": "TIFF", ".tiff": "TIFF",
}  # fmt: skip
_LONG_SIDE = 1600
_MOST_PAGES = 40
_MARK = (220, 0, 90)


def save_crops(found: Sequence[tuple[Place, Scan]], folder: str | os.PathLike[str]) -> None:
    """Write page1-1.png and so on: each signature as it stands on the page."""
    try:
        Path(folder).mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise BadInput(f"Cannot make the folder {folder}: {error.strerror}.") from error
    counts: Counter[int] = Counter()
    for place, scan in found:
        counts[place.page] += 1
        with replacing(Path(folder, f"page{place.page}-{counts[place.page]}.png")) as file:
            Image.fromarray(scan.pixels).save(file, "PNG")


class MarkedPages:
    """Collects the signed pages, or the first page if none is signed, into one file."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self._path = Path(path)
        if self._path.suffix.lower() not in _FORMATS:
            raise BadInput(f"The marked-up page must be named as one of {', '.join(_FORMATS)}.")
        self._signed: list[Image.Image] = []
        self._first: Image.Image | None = None

    def add(self, pixels: Pixels, boxes: Sequence[Box]) -> None:
        if boxes and len(self._signed) == _MOST_PAGES:
            raise BadInput(f"At most {_MOST_PAGES} signed pages can be marked up: choose a page.")
        if boxes:
            self._signed.append(_marked(pixels, boxes))
        elif self._first is None:
            self._first = _marked(pixels, boxes)

    def save(self) -> None:
        pages = self._signed or ([self._first] if self._first else [])
        file_format = _FORMATS[self._path.suffix.lower()]
        with replacing(self._path) as file:
            if file_format in ("PDF", "TIFF"):
                pages[0].save(file, file_format, save_all=True, append_images=pages[1:])
            else:
                _stacked(pages).save(file, file_format)


def _marked(pixels: Pixels, boxes: Sequence[Box]) -> Image.Image:
    scale = min(_LONG_SIDE / max(pixels.shape), 1)
    page = Image.fromarray(resized(pixels, scale)).convert("RGB")
    for x, y, width, height in boxes:
        corners = (x * scale - 4, y * scale - 4, (x + width) * scale + 4, (y + height) * scale + 4)
        ImageDraw.Draw(page).rectangle(corners, outline=_MARK, width=3)
    return page


def _stacked(pages: Sequence[Image.Image]) -> Image.Image:
    size = (max(page.width for page in pages), sum(page.height for page in pages))
    stack, top = Image.new("RGB", size, "grey"), 0
    for page in pages:
        stack.paste(page, (0, top))
        top += page.height
    return stack
