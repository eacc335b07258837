"""Type and imitation handwriting, as *covers*: bytes that are 255 under firm ink and 0 on paper."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from paraph.scans.ink_paper import Plane, resized
from paraph.training.locator.dice import Dice

#: Height of the cover of a line of type, and the size of the type in it.
LINE, EM = 48, 36

# Font files are told apart by how their names begin.
_HAND_FONTS = (
    "becausewe", "breip.", "comicneue-l", "dancing", "delphine", "dkg", "ecolier", "humor",
    "kristi", "rufscript", "stevehand", "tomson", "setofont.", "kiloji_p", "yozrsp.",
)  # fmt: skip
_PRINT_FONTS = (
    "dejavus", "lato-b", "lato-l", "lato-r", "liberation", "lobster", "ocra.", "ocrb.", "kaushan",
    "c059-r", "p052", "urwbookman-l", "urwgothic", "z003",
)  # fmt: skip
_ICON_FONTS = ("fontawesome.",)


@dataclass(frozen=True)
class Fonts:
    printed: Sequence[Path]
    hand: Sequence[Path]
    icons: Sequence[Path]


def find_fonts(folder: Path) -> Fonts:
    return Fonts(*(fonts_named(folder, kind) for kind in (_PRINT_FONTS, _HAND_FONTS, _ICON_FONTS)))


def fonts_named(folder: Path, beginnings: tuple[str, ...]) -> list[Path]:
    return [f for f in sorted(folder.rglob("*.[ot]tf")) if f.name.lower().startswith(beginnings)]


def typeset(text: str, font: Path) -> Plane:
    """The cover of one line of type."""
    widths = [_glyph(letter, font)[1] for letter in text]
    starts = np.rint(np.cumsum([0, *widths])).astype(int).tolist()
    cover = np.zeros((LINE, starts[-1] + 3 * EM), np.uint8)
    for letter, start in zip(text, starts, strict=False):
        under = cover[:, start : start + 3 * EM]
        cv2.max(under, _glyph(letter, font)[0], dst=under)
    return cover[:, EM // 2 : EM // 2 + max(starts[-1], 1) + EM // 8]


def advance(text: str, font: Path) -> float:
    """How far a line of type goes, in pixels of its cover."""
    return sum(_glyph(letter, font)[1] for letter in text)


def icon(dice: Dice, fonts: Fonts) -> Plane:
    """A pictogram, or a large letter if there is no font of them."""
    if fonts.icons and dice.chance(0.8):
        text, font = chr(dice.randrange(0xF000, 0xF2E0)), dice.choice(fonts.icons)
    else:
        text, font = dice.choice("$&@ABGMQRSWX"), dice.choice(fonts.printed)
    return trimmed(_glyph(text, font, 4)[0])


def handwriting(dice: Dice, fonts: Fonts, text: str) -> Plane:
    """Some text in an unsteady hand."""
    if not fonts.hand or (text[0].isalpha() and dice.chance(0.12)):
        return _loops(dice, len(text.split()))
    cover = typeset(text, dice.choice(fonts.hand))
    if dice.chance(0.55):
        cover = _in_ballpoint(cover, dice.randint(2, 3))
    return unsteady(dice, cover, dice.uniform(0.5, 2.4)) if dice.chance(0.75) else trimmed(cover)


def unsteady(dice: Dice, cover: Plane, shake: float) -> Plane:
    """Slant a line of writing, and bend it here and there."""
    cover = np.pad(cover, len(cover) // 4)
    height, width = cover.shape
    wobble = dice.arrays().normal(0, shake, (4, 4 * width // height + 2, 2))
    at = cv2.resize(wobble.astype(np.float32), (width, height), interpolation=cv2.INTER_CUBIC)
    rows = np.arange(height)[:, None]
    at[..., 0] += np.arange(width) + dice.uniform(-0.15, 0.35) * (rows - height / 2)
    at[..., 1] += rows
    return trimmed(cv2.remap(cover, at[..., 0], at[..., 1], cv2.INTER_LINEAR))


def signed_name(dice: Dice, fonts: Fonts, name: str) -> Plane:
    """A legible signature: a name with tall capitals, in a fine pen."""
    font, tall, parts = dice.choice(fonts.hand), dice.uniform(1.2, 2), []
    for word in name.split():
        for text, zoom in ((word[0], tall), (word[1:] + " ", 1)):
            part = resized(typeset(text, font), 2 * zoom)
            above = round(2 * EM * (2 - zoom))
            parts.append(np.pad(part, ((above, max(4 * LINE - above - len(part), 0)), (0, 0))))
    cover = _in_ballpoint(np.hstack([part[: 4 * LINE] for part in parts]), dice.randint(3, 6))
    return unsteady(dice, trimmed(cover), dice.uniform(3, 7))


def crossing_out(dice: Dice) -> Plane:
    """A word scribbled over."""
    cover = np.zeros((LINE, dice.randint(150, 450)), np.uint8)
    points = dice.arrays().uniform((0, 6), (60, LINE - 6), (dice.randint(12, 40), 2))
    points[::2, 0] = cover.shape[1] - points[::2, 0]
    return trimmed(cv2.polylines(cover, [points.astype(np.int32)], False, 255, 2, cv2.LINE_AA))


def tick(dice: Dice) -> Plane:
    """A tick, a cross or a stroke of the pen."""
    strokes = dice.choice(
        [
            [[(10, 55), (35, 90), (90, 10)]],
            [[(10, 10), (50, 50), (90, 90)], [(90, 10), (50, 50), (10, 90)]],
            [[(5, 80), (50, 55), (95, 30)]],
        ]
    )
    points = np.asarray(dice.arrays().normal(strokes, 3) + 10, np.int32)
    cover = np.zeros((120, 120), np.uint8)
    return trimmed(cv2.polylines(cover, list(points), False, 255, dice.randint(2, 7), cv2.LINE_AA))


def trimmed(cover: Plane) -> Plane:
    x, y, width, height = cv2.boundingRect((cover > 40).view(np.uint8))
    return cover[y : y + height, x : x + width] if width else cover


def tilted(cover: Plane, degrees: float) -> Plane:
    image = Image.fromarray(cover).rotate(degrees, Image.Resampling.BILINEAR, expand=True)
    return trimmed(np.asarray(image))


def _in_ballpoint(cover: Plane, pen: int) -> Plane:
    """Redraw letters along the middle of their strokes, with a fine pen."""
    depth = cv2.distanceTransform((resized(cover, 2) > 90).view(np.uint8), cv2.DIST_L2, 3)
    ridge = cv2.Laplacian(cv2.GaussianBlur(depth, (0, 0), 1), cv2.CV_32F) < -0.4
    return resized(cv2.dilate(255 * ridge.view(np.uint8), np.ones((pen - 1,) * 2, np.uint8)), 0.5)


def _loops(dice: Dice, words: int) -> Plane:
    """Joined-up writing that spells nothing: a pen that circles as it moves along."""
    cover = np.zeros((2 * LINE, 330 * words), np.uint8)
    left = 20.0
    for _ in range(words):
        letters = dice.randint(3, 8)
        turn = np.linspace(0, letters, 24 * letters)
        heights = np.array([dice.choice([10, 12, 14, 30]) for _ in range(letters + 1)])
        swings = dice.arrays().uniform(-4, 14, letters + 1)
        x = left + dice.uniform(20, 34) * turn + swings[turn.astype(int)] * np.sin(2 * np.pi * turn)
        y = 76 - heights[turn.astype(int)] * (1 - np.cos(2 * np.pi * turn))
        cv2.polylines(
            cover, [np.asarray(np.column_stack([x, y]), np.int32)], False, 255, 3, cv2.LINE_AA
        )
        left = x.max() + 30
    return trimmed(resized(cover, 0.5))


@cache
def _glyph(letter: str, font: Path, zoom: int = 1) -> tuple[Plane, float]:
    """A letter drawn half an em from the left of its cover, and how far it advances the line."""
    face = _face(font, EM * zoom)
    image = Image.new("L", (3 * EM * zoom, LINE * zoom))
    ImageDraw.Draw(image).text((EM * zoom // 2, EM * zoom), letter, 255, face, anchor="ls")
    return np.asarray(image), face.getlength(letter)


@cache
def _face(font: Path, size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(font, size, layout_engine=ImageFont.Layout.BASIC)
