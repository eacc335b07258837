"""Signatures on pages: how many are found, what that costs in accuracy, and how long it takes.

    python benchmarks/pages.py [found sheets eer forms speed] [--size 5]

Real signatures are laid on real blank cheques and on generated forms and letters, whose other
fields are filled in with handwriting fonts (see docs/pictures.md) or with small real pen strokes.
"""

import argparse
import io
import json
import tempfile
from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
from baseline import ordinary_baseline, race
from picture_forms import DEGRADED, LOSSLESS, RESAMPLED, saved
from PIL import Image

from paraph.errors import NoSignature
from paraph.evaluation.corpus import find_corpora
from paraph.evaluation.metrics import eer
from paraph.intake import gather, locate
from paraph.scans.ink_paper import to_grey
from paraph.training.locator import layouts
from paraph.training.locator.canvas import Canvas
from paraph.training.locator.dice import Dice
from paraph.training.locator.lettering import Fonts, find_fonts, fonts_named
from paraph.training.locator.stock import Stock, signature_cover
from paraph.verification import Reference, Verifier

KINDS = ("cheque", "form", "letter")
SIGNATURE_FIELD = 1
WORDS_IN_FIELD = {2: 0, 3: 5, 4: 0, 5: 2}  # amount, amount in words, date, payee
REFUSED = 99
# The locator was trained on none of these fonts.
UNSEEN_PRINT, UNSEEN_HANDS = ("opensans",), ("femkeklaver", "kleeone", "yuseimagic")
A4_AT_300_DPI = 3508 / 1024


class Desk:
    """Makes pages."""

    def __init__(self, shared, split, fonts):
        self.dice, self.inputs = Dice(2024), shared / "inputs"
        self.corpora = {
            corpus.name: [writer for writer in corpus.writers if writer.forged]
            for corpus in find_corpora([shared / "corpora" / split])
            if not corpus.name.endswith("-pen")
        }
        seen = find_fonts(fonts)
        printed, hand = (fonts_named(fonts, names) for names in (UNSEEN_PRINT, UNSEEN_HANDS))
        mixed = Fonts([*seen.printed, *printed * 2], [*seen.hand, *hand * 4], seen.icons)
        self.stock = Stock([], [cover(self.any_signature()) for _ in range(40)], mixed)
        labels = json.loads((self.inputs / "blank-cheques/labels.json").read_text())
        self.cheques = [
            (
                np.asarray(Image.open(path).convert("RGB")),
                [field for field in labels["annotations"] if field["image_id"] == image["id"]],
            )
            for image in labels["images"]
            if (path := self.inputs / "blank-cheques" / image["file_name"]).exists()
        ]

    def any_writer(self):
        return self.dice.choice(self.dice.choice(list(self.corpora.values())))

    def any_signature(self):
        return self.dice.choice(self.any_writer().genuine)

    def page(self, kind, path, zoom=A4_AT_300_DPI):
        """A page that bears the signature at `path`, or none."""
        stock = replace(self.stock, signatures=[cover(path)] if path else [])
        if kind != "cheque":
            return layouts.document(self.dice, stock, zoom, bool(path), kind == "letter")
        blank, fields = self.dice.choice(self.cheques)
        canvas = Canvas(self.dice, stock, *blank.shape[1::-1], 1)
        canvas.pixels[:] = blank
        for field in fields:
            if field["category_id"] != SIGNATURE_FIELD:
                canvas.write(field["bbox"], WORDS_IN_FIELD[field["category_id"]])
            elif path:
                canvas.sign(field["bbox"])
        return canvas


def cover(path):
    return signature_cover(gather(path).signatures[0])


def overlap(one, other):
    shared = np.minimum(np.add(one[:2], one[2:]), np.add(other[:2], other[2:]))
    shared = (shared - np.maximum(one[:2], other[:2])).clip(0).prod()
    return shared / (one[2] * one[3] + other[2] * other[3] - shared)


def tally(source, truth):
    """How many true boxes were found, and how many boxes were found that are not true."""
    boxes = [place.box for place in locate(source)]
    hits = sum(any(overlap(box, true) >= 0.5 for box in boxes) for true in truth)
    return hits, len(boxes) - hits


def found(desk, size):
    print("page     signatures found   pages with a false box   unsigned pages called signed")
    for kind in KINDS:
        count = Counter()
        for _ in range(24 * size):
            canvas = desk.page(kind, desk.any_signature(), zoom=2)
            hits, false = tally(canvas.pixels, canvas.signatures)
            count.update(hits=hits, signatures=len(canvas.signatures), false=false > 0)
        called = sum(bool(locate(desk.page(kind, None, zoom=2).pixels)) for _ in range(12 * size))
        share = count["hits"] / count["signatures"]
        print(f"{kind:8} {share:8.1%} of {count['signatures']:<4}", end="")
        print(f"{count['false']:>18} of {24 * size:<4}{called:>24} of {12 * size}")
    signed = sum(bool(locate(blank)) for blank, _ in desk.cheques)
    print(f"blank cheques called signed: {signed} of {len(desk.cheques)}")


def sheets(desk, _size):
    truth = json.loads((desk.inputs / "sheets/boxes.json").read_text())
    hits, false = np.sum([tally(desk.inputs / "sheets" / n, b) for n, b in truth.items()], axis=0)
    print(f"specimen sheets: {hits} of {sum(map(len, truth.values()))} found, {false} false boxes")


def enrolled(verifier, paths):
    return verifier.enrol([Reference(gather(path).signatures[0]) for path in paths]).template


def equal_error(desk, size):
    verifier, scores = Verifier(), defaultdict(list)
    for writers in desk.corpora.values():
        for writer in desk.dice.sample(writers, min(3 * size, len(writers))):
            genuine = desk.dice.sample(writer.genuine, 9)
            template = enrolled(verifier, genuine[:5])
            for is_genuine, paths in (
                (True, genuine[5:]),
                (False, desk.dice.choices(writer.forged, k=4)),
            ):
                for path in paths:
                    kind = desk.dice.choice(KINDS)
                    while len((canvas := desk.page(kind, path, zoom=2.3)).signatures) > 1:
                        pass
                    for way, source in (("crops", path), ("pages", canvas.pixels)):
                        try:
                            score = verifier.check(template, source).score
                        except NoSignature:  # counts against the product, either way
                            score = -REFUSED if is_genuine else REFUSED
                        scores[way, is_genuine].append(score)
    crops, pages = (100 * eer(scores[way, True], scores[way, False]) for way in ("crops", "pages"))
    count = 2 * len(scores["crops", True])
    print(f"global EER over {count} signatures: crops {crops:.1f}, on pages {pages:.1f}")
    kept = {truth: np.abs(scores["pages", truth]) != REFUSED for truth in (True, False)}
    crops, pages = (
        100 * eer(*(np.array(scores[way, truth])[kept[truth]] for truth in kept))
        for way in ("crops", "pages")
    )
    count = sum(map(np.count_nonzero, kept.values()))
    print(f"  over the {count} that were not refused: crops {crops:.1f}, on pages {pages:.1f}")


def forms(desk, size):
    verifier, moves = Verifier(), defaultdict(list)
    for number in range(8 * size):
        writer = desk.any_writer()
        template = enrolled(verifier, writer.genuine[:5])
        path = (writer.genuine if number % 2 else writer.forged)[-1]
        grey = to_grey(gather(path).signatures[0].pixels)
        score = verifier.check(template, grey).score
        for name, form in (LOSSLESS | RESAMPLED | DEGRADED).items():
            try:
                moves[name].append(abs(verifier.check(template, form(grey)).score - score))
            except NoSignature:
                moves[name].append(np.inf)
    print("form                      change of score: median   largest")
    for name, changes in moves.items():
        print(f"{name:38} {np.median(changes):10.3f} {max(changes):9.3f}")


def speed(desk, _size):
    verifier, writer = Verifier(), desk.any_writer()
    template = enrolled(verifier, writer.genuine[:5])
    while True:
        canvas = desk.page("form", writer.genuine[-1])
        if canvas.height > canvas.width and len(locate(canvas.pixels)) == 1:
            break
    files = {
        f"{name} {file_format}": saved(pixels, file_format)
        for name, pixels in (("colour", canvas.pixels), ("grey", to_grey(canvas.pixels)))
        for file_format in ("JPEG", "PNG")
    }
    with tempfile.TemporaryDirectory() as folder:
        signet = ordinary_baseline(Path(folder))
        for name, data in files.items():
            (baseline, decode, check), _ = race(
                signet,
                lambda d=data: np.asarray(Image.open(io.BytesIO(d))),
                lambda d=data: verifier.check(template, d),
                rounds=8,
                repeats=3,
            )
            share = check / (3 * decode + 2 * baseline)
            print(f"A4 at 300 dpi, {name}: {share:.2f} of 3 decodes plus 2 baselines")


PARTS = {"found": found, "sheets": sheets, "eer": equal_error, "forms": forms, "speed": speed}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("parts", nargs="*", default=list(PARTS), help=", ".join(PARTS))
    parser.add_argument("--size", type=int, default=1, help="multiplies the number of samples")
    parser.add_argument("--shared", type=Path, default=Path(__file__).parents[2] / "shared")
    parser.add_argument("--split", default="test")
    parser.add_argument("--fonts", type=Path, default=Path("/usr/share/fonts"))
    options = parser.parse_args()
    cv2.setNumThreads(1)
    for part in options.parts:
        PARTS[part](Desk(options.shared, options.split, options.fonts), options.size)
