"""Labels drawn with Pillow's own font, which the reader was not trained on."""

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from paraph.pages.labels import ASKS, NAMES, labels_of
from paraph.pages.spotting import Spots

BEFORE, UNDER, OVER = range(3)
PLACES = {BEFORE: ((290, 150), "rs"), UNDER: ((300, 172), "ls"), OVER: ((300, 92), "ls")}
WRITING = Spots(
    np.array([[300.0, 100, 480, 150]]), np.array([4.0]), np.array([2.0]), np.zeros((0, 4)), []
)


def read(text, way):
    page, (at, anchor) = Image.new("L", (720, 300)), PLACES[way]
    ImageDraw.Draw(page).text(at, text, 230, ImageFont.load_default(15), anchor)
    ImageDraw.Draw(page).line((298, 154, 520, 154), 230)
    return labels_of(np.asarray(page), WRITING)[0]


@pytest.mark.parametrize("way", PLACES)
@pytest.mark.parametrize(
    ("text", "kind"),
    [("Signature:", ASKS), ("SIGN HERE", ASKS), ("Date:", NAMES), ("Print name", NAMES)],
)
def test_a_label_is_found_in_its_place_and_told_from_the_other_kind(text, kind, way):
    found = read(text, way)
    assert found[:, 2].argmax() == way
    assert found[way, kind] > 0.5 > found[way, 1 - kind]


def test_a_line_alone_is_no_label():
    assert not read("", UNDER).any()
