"""What generated pages are made of: signatures, type and handwriting.

Each is a *cover*: a picture of bytes that is 255 under firm ink and 0 on bare paper.
"""

import random
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from paraph.scans.ink import extract_ink
from paraph.scans.ink_paper import Plane, darkness, resized, to_grey, tones
from paraph.signatures import Scan

#: Height of the cover of a line of type, and the size of the type in it.
LINE, EM = 48, 36

_PROSE = (
    "the of and to in that is for with as by on be at this from or which shall any all we you your "
    "our account bank payment agreement hereby authorise declare information provided true correct "
    "terms conditions please return form within thirty days customer holder application voter "
    "ballot county registered notice enclosed request regarding following services period, "
    "property. insurance (see below) 2019 14/03 No. 4471 $250.00 Ltd, Section I Dear Mr Office "
    "Street National First Union Trust Company Manager Director Jackson Wright Quigley e-mail:"
)
_HANDWRITTEN = (
    "John Maria Smith Lee Garcia Peter Anna Kumar Jones Miller Olga Ahmed Chen Brown Acme Ltd "
    "One Two Three five seven eight nine twenty forty fifty hundred thousand and only dollars "
    "rent invoice March July October High Street Road Park London Springfield teacher yes"
)
# Font files are told apart by how their names begin.
_HAND_FONTS = (
    "becausewe", "breip", "comicneue-l", "dancing", "delphine", "dkg", "ecolier", "humor",
    "kristi", "rufscript", "stevehand", "tomson",
)  # fmt: skip
_PRINT_FONTS = ("dejavus", "lato-b", "lato-l", "liberation", "lobster", "ocra.", "ocrb.", "kaushan")
_ICON_FONTS = ("fontawesome.",)


class Dice(random.Random):
    def chance(self, probability: float) -> bool:
        return self.random() < probability

    def arrays(self) -> np.random.Generator:
        return np.random.default_rng(self.getrandbits(32))


@dataclass(frozen=True)
class Fonts:
    printed: Sequence[Path]
    hand: Sequence[Path]
    icons: Sequence[Path]


def find_fonts(folder: Path) -> Fonts:
    files = sorted(folder.rglob("*.[ot]tf"))
    kinds = (_PRINT_FONTS, _HAND_FONTS, _ICON_FONTS)
    return Fonts(*([f for f in files if f.name.lower().startswith(kind)] for kind in kinds))


@dataclass(frozen=True)
class Stock:
    signatures: Sequence[Plane]
    #: Real pen strokes, written small into other fields so that only the layout tells them apart.
    scraps: Sequence[Plane]
    fonts: Fonts


def signature_cover(scan: Scan) -> Plane:
    """A signature lifted off its paper, with the unevenness of its ink."""
    x, y, width, height = extract_ink(scan).box
    dark = darkness(to_grey(scan.pixels), 61)
    paper, noise, firm = tones(dark)
    levels = (np.arange(256) - paper - 2 * noise) * 255 / (firm - 2 * noise)
    return cv2.LUT(dark[y : y + height, x : x + width], levels.clip(0, 255).astype(np.uint8))


def prose(dice: Dice, words: int) -> str:
    return " ".join(dice.choices(_PROSE.split(), k=words))


def figures(dice: Dice) -> str:
    shape = dice.choice(["##/##/####", "#.##.##", "##-##-##", "#,###.##", "###.##", "#### ####"])
    return "".join(dice.choice("0123456789") if mark == "#" else mark for mark in shape)


def typeset(text: str, font: Path) -> Plane:
    """The cover of one line of type."""
    return np.hstack([_piece(piece, font) for piece in re.findall(r"[^\d ]+|.", text)])


def icon(dice: Dice, fonts: Fonts) -> Plane:
    """A pictogram, or a large letter if there is no font of them."""
    if fonts.icons and dice.chance(0.8):
        text, font = chr(dice.randrange(0xF000, 0xF2E0)), dice.choice(fonts.icons)
    else:
        text, font = dice.choice("$&@ABGMQRSWX"), dice.choice(fonts.printed)
    return trimmed(_piece(text, font, 4))


def handwriting(dice: Dice, fonts: Fonts, words: int) -> Plane:
    """Some words, or figures if `words` is 0, in an unsteady hand."""
    if not fonts.hand or (words and dice.chance(0.12)):
        return _loops(dice, max(words, 1))
    text = " ".join(dice.choices(_HANDWRITTEN.split(), k=words)) if words else figures(dice)
    cover = typeset(text.upper() if dice.chance(0.2) else text, dice.choice(fonts.hand))
    if dice.chance(0.55):
        cover = _in_ballpoint(cover, dice.randint(2, 3))
    if dice.chance(0.7):
        cover = np.pad(cover, 12)
        height, width = cover.shape
        wobble = dice.arrays().normal(0, dice.uniform(0.5, 2), (4, width // 16 + 2, 2))
        at = cv2.resize(wobble.astype(np.float32), (width, height), interpolation=cv2.INTER_CUBIC)
        rows = np.arange(height)[:, None]
        at[..., 0] += np.arange(width) + dice.uniform(-0.15, 0.35) * (rows - height / 2)
        at[..., 1] += rows
        cover = cv2.remap(cover, at[..., 0], at[..., 1], cv2.INTER_LINEAR)
    return trimmed(cover)


def crossing_out(dice: Dice) -> Plane:
    """A word scribbled over."""
    cover = np.zeros((LINE, dice.randint(150, 450)), np.uint8)
    points = dice.arrays().uniform((0, 6), (60, LINE - 6), (dice.randint(12, 40), 2))
    points[::2, 0] = cover.shape[1] - points[::2, 0]
    return trimmed(cv2.polylines(cover, [points.astype(np.int32)], False, 255, 2, cv2.LINE_AA))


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
def _piece(text: str, font: Path, zoom: int = 1) -> Plane:
    face = _face(font, EM * zoom)
    image = Image.new("L", (max(round(face.getlength(text)), 1), LINE * zoom))
    ImageDraw.Draw(image).text((0, EM * zoom), text, 255, face, anchor="ls")
    return np.asarray(image)


@cache
def _face(font: Path, size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(font, size, layout_engine=ImageFont.Layout.BASIC)
