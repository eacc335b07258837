"""A page being printed and filled in, which remembers where the handwriting went."""

import cv2
import numpy as np

from paraph.scans.ink_paper import Plane, resized
from paraph.training.locator import lettering, wording
from paraph.training.locator.dice import Dice
from paraph.training.locator.lettering import EM
from paraph.training.locator.stock import Stock

Colour = tuple[float, float, float]
#: Left, top, width, height.
Area = tuple[float, float, float, float]


class Canvas:
    """Lengths are given in units, each of which is `zoom` pixels. Recorded areas are in pixels."""

    def __init__(self, dice: Dice, stock: Stock, width: float, height: float, zoom: float) -> None:
        self.dice, self.stock, self.zoom = dice, stock, zoom
        self.width, self.height = width, height
        self.pixels: Plane = np.full((round(height * zoom), round(width * zoom), 3), 255, np.uint8)
        self.signatures: list[Area] = []
        self.writing: list[Area] = []
        #: The printed words that ask for a signature.
        self.cues: list[Area] = []
        #: Those that name another field.
        self.captions: list[Area] = []
        #: Stamps, stains, logos and pictures.
        self.decoys: list[Area] = []
        self.font = min(
            dice.choices(stock.fonts.printed, k=2), key=lambda font: font.name.count("Bold")
        )
        grey = dice.choice([0, 0, 20, 40, dice.uniform(40, 140)])
        self.toner: Colour = (grey, grey, grey) if dice.chance(0.75) else self.hue(0, 150)
        self.pen = self.any_pen()
        self._writes_scraps = bool(stock.scraps) and dice.chance(0.3)

    def hue(self, darkest: float, lightest: float) -> Colour:
        red, green, blue = (self.dice.uniform(darkest, lightest) for _ in range(3))
        return red, green, blue

    def any_pen(self) -> Colour:
        dice = self.dice
        if dice.chance(0.45):
            return dice.uniform(0, 60), dice.uniform(10, 80), dice.uniform(90, 210)
        if dice.chance(0.08):
            return self.hue(0, 170)
        grey = dice.uniform(90, 190) if dice.chance(0.25) else dice.uniform(0, 60)
        return grey, grey, grey

    def lay(self, cover: Plane, x: float, y: float, colour: Colour) -> Area:
        """Ink a cover, which is already in pixels, with its top left corner at (x, y)."""
        left, top = round(x * self.zoom), round(y * self.zoom)
        cover = cover[max(-top, 0) :, max(-left, 0) :]
        left, top = max(left, 0), max(top, 0)
        under = self.pixels[top : top + cover.shape[0], left : left + cover.shape[1]]
        height, width = under.shape[:2]
        if under.size:
            passed = 255 - np.arange(256)[:, None] * (1 - np.array(colour) / 255)
            light = cv2.merge([cover[:height, :width]] * 3)
            under[:] = cv2.multiply(
                under, cv2.LUT(light, np.asarray(passed[:, None], np.uint8)), scale=1 / 255
            )
        return left, top, width, height

    def decoy(self, cover: Plane, x: float, y: float, colour: Colour) -> None:
        self.decoys.append(self.lay(cover, x, y, colour))

    def fitted(self, cover: Plane, width: float, height: float) -> Plane:
        return resized(cover, self.zoom * min(width / cover.shape[1], height / cover.shape[0]))

    def text(self, text: str, x: float, y: float, size: float, room: float = 2000) -> float:
        """Print on the baseline y, and return where the line ends."""
        font = self.font if self.dice.chance(0.8) else self.dice.choice(self.stock.fonts.printed)
        text, scale = text[: int(room / size / 0.3) + 1], self.zoom * size / EM
        cover = resized(lettering.typeset(text, font), scale)[:, : max(round(room * self.zoom), 1)]
        left, top, width, height = self.lay(cover, x, y - size, self.toner)
        for words, areas in ((wording.CUE, self.cues), (wording.CAPTION, self.captions)):
            for word in words.finditer(text):
                start, end = (scale * lettering.advance(text[:at], font) for at in word.span())
                if end <= width + 1:
                    areas.append((left + start, top, end - start, height))
        return x + int(cover.shape[1]) / self.zoom

    def rule(self, x: float, y: float, length: float, weight: float, dash: float = 0) -> None:
        columns = np.arange(max(round(length * self.zoom), 1)) / self.zoom
        on = columns % dash < 0.6 * dash if dash else columns >= 0
        self.lay(np.asarray(np.outer(self._profile(weight), on), np.uint8), x, y, self.toner)

    def frame(self, area: Area, weight: float) -> None:
        x, y, width, height = area
        upright = np.tile(
            np.asarray(self._profile(weight), np.uint8), (round((height + weight) * self.zoom), 1)
        )
        for side in (0, 1):
            self.rule(x, y + side * height, width, weight)
            self.lay(upright, x + side * width, y, self.toner)

    def sign(self, area: Area, cover: Plane | None = None) -> tuple[Plane, Area]:
        """Write a signature somewhere in the area. Returns its cover and where that went."""
        dice, (x, y, width, height) = self.dice, area
        cover = dice.choice(self.stock.signatures) if cover is None else cover
        shrink = max(cover.shape[1] / width, cover.shape[0] / height) / self.zoom
        pen = self.pen if dice.chance(0.6) else self.any_pen()
        # A real pen does not get finer as the writing shrinks.
        if shrink > 2 and dice.chance(1 if min(pen) > 100 else 0.45):
            cover = cv2.dilate(cover, np.ones((round(shrink / 2 + 0.6),) * 2, np.uint8))
        if dice.chance(0.5):
            cover = lettering.tilted(cover, dice.gauss(1, 4))
        cover = self.fitted(cover, width, height)
        x += dice.random() * (width - cover.shape[1] / self.zoom)
        y += dice.uniform(0.4, 1) * (height - cover.shape[0] / self.zoom)
        if dice.chance(0.08):  # pasted in with the paper that it was scanned on
            patch = np.full(np.add(cover.shape, round(10 * self.zoom)), 255, np.uint8)
            self.lay(patch, x - 5, y - 5, (dice.uniform(225, 250),) * 3)
        placed = self.lay(cover, x, y, pen)
        self.signatures.append(placed)
        return cover, placed

    def write(self, area: Area, words: int) -> None:
        """Fill a field by hand, with figures if `words` is 0."""
        dice, (x, y, width, height) = self.dice, area
        if self._writes_scraps and dice.chance(0.8 if words else 0.5):
            scraps = dice.choices(self.stock.scraps, k=dice.randint(1, max(words // 2, 1)))
            scraps = [resized(scrap, 96 / len(scrap))[:95] for scrap in scraps]
            cover = np.hstack([np.pad(scrap, ((0, 95 - len(scrap)), (0, 32))) for scrap in scraps])
            cover = lettering.trimmed(
                cv2.dilate(cover, np.ones((dice.randint(1, 3),) * 2, np.uint8))
            )
        elif dice.chance(0.04):
            cover = lettering.crossing_out(dice)
        else:
            text = wording.entry(dice, words)
            text = text.upper() if dice.chance(0.2) else text
            cover = lettering.handwriting(dice, self.stock.fonts, text)
        cover = self.fitted(cover, width, height * dice.uniform(0.7, 1))
        x += dice.random() * 0.4 * (width - cover.shape[1] / self.zoom)
        y += height * dice.uniform(0.9, 1.2) - cover.shape[0] / self.zoom
        self.writing.append(self.lay(cover, x, y, self.pen))

    def _profile(self, weight: float) -> Plane:
        thickness = weight * self.zoom
        profile: Plane = 255 * np.clip(thickness - np.arange(np.ceil(thickness)), 0, 1)
        return profile
