"""Anything that has pages of pixels: a picture, a multi-page TIFF or a PDF."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Protocol

from paraph.errors import BadInput
from paraph.reading.pictures import PictureFile, Pixels, picture_format


class Document(Protocol):
    """Pages that are decoded when asked for, so that only one is in memory."""

    def __len__(self) -> int: ...

    def __getitem__(self, index: int, /) -> Pixels: ...


def is_pdf(data: bytes) -> bool:
    return picture_format(data) is None and b"%PDF-" in data[:1024]


@contextmanager
def open_document(data: bytes) -> Iterator[Document | None]:
    """The pages of a file, recognised by its content; None if it is neither picture nor PDF."""
    if file_format := picture_format(data):
        yield PictureFile(data, file_format)
    elif is_pdf(data):
        if b"%%EOF" not in data[-8192:]:  # PDFium would show what is left, without a word
            raise BadInput("The PDF is truncated: its end is missing.")
        from paraph.reading.pdf import PdfFile

        with closing(PdfFile(data)) as document:
            yield document
    else:
        yield None
