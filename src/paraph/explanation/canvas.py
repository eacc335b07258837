"""The colours, lettering and PNG encoding that all the pictures share."""

import io
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

Colour = tuple[int, int, int]

WIDTH = 900
MARGIN = 24

PAPER: Colour = (255, 255, 255)
QUESTIONED: Colour = (16, 24, 40)
REFERENCE: Colour = (86, 180, 233)
MARKED: Colour = (255, 200, 110)
RULE: Colour = (205, 211, 220)

_TEXT_SIZE = 18


def blank(height: int) -> Image.Image:
    return Image.new("RGB", (WIDTH, height), PAPER)


def write(image: Image.Image, x: float, y: float, text: str, anchor: str = "lm") -> float:
    """Write one line, centred on `y`, and give its width."""
    font = ImageFont.load_default(_TEXT_SIZE)
    ImageDraw.Draw(image).text((x, y), text, QUESTIONED, font, anchor)
    return float(font.getlength(text))


def legend(marked: str) -> Image.Image:
    """A strip that says what each colour means."""
    strip, x = blank(44), float(MARGIN)
    entries = ("Questioned", QUESTIONED), ("Closest reference", REFERENCE), (marked, MARKED)
    for text, colour in entries:
        ImageDraw.Draw(strip).rounded_rectangle((x, 14, x + 26, 30), 4, colour)
        x += write(strip, x + 34, 22, text) + 62
    return strip


def paint(pixels: NDArray[np.uint8], cover: NDArray[np.uint8], colour: Colour) -> None:
    """Lay a colour over the pixels, as thickly as `cover` says, from 0 to 255."""
    where = cover > 0
    share = cover[where][:, None] / 255
    pixels[where] = pixels[where] * (1 - share) + np.array(colour) * share


def stacked(parts: Sequence[Image.Image]) -> Image.Image:
    return Image.fromarray(np.concatenate([np.asarray(part) for part in parts]))


def png(image: Image.Image) -> bytes:
    buffer = io.BytesIO()
    image.save(buffer, "PNG", compress_level=3)
    return buffer.getvalue()
