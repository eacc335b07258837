"""The pages of a PDF, as a viewer shows them: with annotations and fields, and nothing hidden."""

import math
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import pypdfium2 as pdfium

from paraph.errors import BadInput
from paraph.reading.limits import check_pages, check_pixels
from paraph.reading.pictures import Pixels

DPI = 300
#: A page larger than about A3 is rendered at fewer dots an inch.
_MOST_PIXELS = 18_000_000
_LONGEST_SIDE = 10_000

# PDFium may not be entered from two threads at once, not even to close something.
_PDFIUM = threading.Lock()


class PdfFile:
    def __init__(self, data: bytes) -> None:
        with _entered():
            self._document = pdfium.PdfDocument(data)
            self._document.init_forms()
            self._count = len(self._document)

    def __len__(self) -> int:
        check_pages(self._count)
        return self._count

    def __getitem__(self, index: int) -> Pixels:
        with _entered():
            page = self._document[index]
            try:
                return _render(page)
            finally:
                page.close()

    def close(self) -> None:
        with _PDFIUM:
            self._document.close()


def _render(page: Any) -> Pixels:
    for image in page.get_objects(filter=[pdfium.raw.FPDF_PAGEOBJ_IMAGE]):
        check_pixels(*image.get_px_size())
    width, height = page.get_size()
    scale = min(
        DPI / 72, math.sqrt(_MOST_PIXELS / (width * height)), _LONGEST_SIDE / max(width, height)
    )
    # Sizes are rounded up, so a scan would otherwise be stretched by a pixel and resampled.
    bitmap = page.render(scale=scale * (1 - 1e-6), rev_byteorder=True)
    try:
        return np.array(bitmap.to_numpy())
    finally:
        bitmap.close()


@contextmanager
def _entered() -> Iterator[None]:
    try:
        with _PDFIUM:
            yield
    except pdfium.PdfiumError as error:
        if error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY):
            raise BadInput("The PDF is password-protected: save a copy without one.") from error
        raise BadInput("The PDF is truncated or damaged, or has no pages.") from error
