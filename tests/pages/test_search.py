"""Pages drawn here with Pillow alone, and so unlike those that the locator was trained on."""

import io
import json

import cv2
import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from paraph.errors import BadInput, NoSignature
from paraph.intake import gather, locate, preview
from paraph.pages import search
from paraph.scans.ink import extract_ink
from paraph.signatures import Scan
from paraph.synthetic import Signer

LINE = (200, 1700, 620)  # left, level and length of the first line to sign on
FIELD = (180, 1500, 660, 240)


def words(page, at, text, size=28, colour="black"):
    ImageDraw.Draw(page).text(at, text, colour, ImageFont.load_default(size))


def form():
    page = Image.new("RGB", (1654, 2339), "white")
    words(page, (200, 150), "Mandate for a joint account", 56)
    for row in range(18):
        words(
            page,
            (200, 330 + 50 * row),
            "The holders ask the bank to honour any order that bears their signatures.",
        )
    for left, label in ((LINE[0], "Signature of holder"), (900, "Witness")):
        ImageDraw.Draw(page).line((left, LINE[1], left + LINE[2], LINE[1]), "black", 3)
        words(page, (left, LINE[1] + 25), label)
    return page


def sign(page, seed=3, left=260, foot=1725, colour=(20, 30, 120)):
    """Sign across the line, and return the box of the ink."""
    grey = Image.fromarray(Signer(seed).scan(0).pixels)
    grey.thumbnail((500, 260), Image.Resampling.LANCZOS)
    cover = 255 - np.asarray(grey)
    page.paste(colour, (left, foot - len(cover)), Image.fromarray(cover))
    x, y, width, height = cv2.boundingRect(np.uint8(cover > 100))
    return left + x, foot - len(cover) + y, width, height


def stamp(page, x, y):
    layer = Image.new("RGB", page.size, "white")
    ImageDraw.Draw(layer).ellipse((x - 120, y - 120, x + 120, y + 120), None, (215, 50, 60), 6)
    words(layer, (x - 95, y - 22), "RECEIVED", 40, (215, 50, 60))
    page.paste(Image.fromarray(np.minimum(page, layer)))


def overlap(one, other):
    shared = np.minimum(np.add(one[:2], one[2:]), np.add(other[:2], other[2:]))
    shared = (shared - np.maximum(one[:2], other[:2])).clip(0).prod()
    return shared / (one[2] * one[3] + other[2] * other[3] - shared)


def ink_on_page(scan, size):
    """The scan's ink, drawn where it lay on the page."""
    ink, plane = extract_ink(scan), np.zeros(size[::-1], np.uint8)
    x, y, width, height = scan.place.box
    plane[y : y + height, x : x + width] = cv2.resize(ink.mask, (width, height))
    return plane


@pytest.mark.parametrize("box", [None, FIELD])
@pytest.mark.parametrize("stamped", [False, True])
@pytest.mark.parametrize("seed", [3, 5, 8])
def test_lines_print_and_stamps_go_and_strokes_stay(seed, stamped, box):
    page, bare = form(), Image.new("RGB", form().size, "white")
    sign(page, seed, foot=1745)
    sign(bare, seed, foot=1745)
    if stamped:
        stamp(page, 640, 1620)
    (scan,) = gather(page, box=box).signatures
    found, true = ink_on_page(scan, page.size), np.uint8(np.asarray(bare.convert("L")) < 150)
    near = np.ones((7, 7), np.uint8)
    assert cv2.dilate(found, near)[true > 0].mean() > 0.93
    assert cv2.dilate(true, near)[found > 0].mean() > 0.93
    assert np.array_equal(
        extract_ink(Scan.from_bytes(scan.to_bytes())).mask, extract_ink(scan).mask
    )


def test_print_in_the_pens_colour_raises_doubt():
    sign(page := form(), colour=(0, 0, 0))
    (clean,) = gather(page, box=FIELD).signatures
    for row in range(4):
        words(page, (230, 1520 + 45 * row), "VOID if altered or copied in any way", 36)
    (crossed,) = gather(page, box=FIELD).signatures
    assert [("obscured" in extract_ink(scan).suspicions) for scan in (clean, crossed)] == [0, 1]


def test_each_signature_is_reported_and_a_box_picks_one():
    page = form()
    truth = [sign(page), sign(page, seed=5, left=950)]
    places = [scan.place for scan in gather(page).signatures]
    assert places == locate(page)
    assert [overlap(place.box, box) > 0.8 for place, box in zip(places, truth, strict=True)] == [
        True
    ] * 2
    (witness,) = gather(page, box=(880, 1500, 660, 240)).signatures
    assert overlap(witness.place.box, truth[1]) > 0.8
    with pytest.raises(BadInput, match="2 signatures"):
        gather(page, box=(0, 0, *page.size))


def smudge(page):
    blot = cv2.GaussianBlur(
        cv2.ellipse(np.zeros((160, 260), np.uint8), (130, 80), (70, 25), 15, 0, 360, 190, -1),
        (0, 0),
        10,
    )
    page.paste("black", (350, 1530), Image.fromarray(blot))


def logo(page):
    draw = ImageDraw.Draw(page)
    draw.regular_polygon((420, 1600, 70), 6, outline=(20, 30, 120), width=7)
    draw.pieslice((380, 1560, 460, 1640), 30, 300, (20, 30, 120))
    words(page, (510, 1570), "Acme", 60, (20, 30, 120))


NOT_SIGNING = {
    "nothing": lambda page: None,
    "smudge": smudge,
    "logo": logo,
    "stamp": lambda page: stamp(page, 500, 1610),
    "typed name": lambda page: words(page, (250, 1620), "Jane Example", 60),
    "dot": lambda page: ImageDraw.Draw(page).circle((400, 1650), 6, "black"),
    "struck through": lambda page: ImageDraw.Draw(page).line((230, 1690, 780, 1560), "black", 3),
}


@pytest.mark.parametrize("mark", NOT_SIGNING)
def test_an_unsigned_page_box_or_close_up_holds_no_signature(mark):
    NOT_SIGNING[mark](page := form())
    assert locate(page) == []
    with pytest.raises(NoSignature):
        gather(page, box=FIELD)
    for close_up in ((150, 1470, 870, 1780), (220, 1480, 800, 1695)):
        assert locate(page.crop(close_up)) == []


def test_handwriting_that_is_passed_over_is_mentioned(monkeypatch):
    monkeypatch.setattr(search, "chances", lambda _, spots: np.full(len(spots.boxes), 0.3))
    sign(page := form())
    with pytest.raises(NoSignature, match="give a box"):
        gather(page)
    assert len(gather(page, box=FIELD).signatures) == 1


def test_a_close_up_loses_its_line_and_label():
    page = form()
    x, y, width, height = sign(page)
    ((_, box),) = locate(page.crop((150, 1450, 870, 1780)))
    assert overlap(box, (x - 150, y - 1450, width, height)) > 0.85


def test_two_signatures_on_bare_paper_are_two():
    page = Image.new("RGB", (1654, 2339), "white")
    sign(page, foot=600)
    sign(page, seed=5, foot=1200)
    assert len(locate(page)) == 2


PAGE_FORMS = {
    "100 dpi": lambda page: page.reduce(2),
    "600 dpi": lambda page: page.convert("L").resize((3 * page.width, 3 * page.height)),
    "fax": lambda page: page.convert("L").point(lambda tone: 255 * (tone > 160), "1"),
    "light on dark": lambda page: page.point(lambda tone: 255 - tone),
    "askew": lambda page: page.rotate(
        3, Image.Resampling.BILINEAR, center=(500, 1650), fillcolor=(60, 40, 30)
    ),
}


@pytest.mark.parametrize("name", PAGE_FORMS)
def test_a_page_in_another_form_is_still_signed(name):
    truth = sign(page := form())
    changed = PAGE_FORMS[name](page)
    ((_, box),) = locate(changed)
    assert overlap(np.multiply(box, page.width / changed.width), truth) > 0.7


@pytest.mark.parametrize("file_format", ["TIFF", "PDF"])
def test_scanned_pages_are_searched_saved_and_marked(file_format, tmp_path):
    truth = sign(page := form())
    form().save(
        data := io.BytesIO(), file_format, save_all=True, append_images=[page], resolution=300
    )
    ((number, box),) = locate(
        data.getvalue(), crops=tmp_path / "crops", marked=tmp_path / "marked.png"
    )
    assert (number, overlap(box, truth) > 0.8) == (2, True)
    assert [path.name for path in (tmp_path / "crops").iterdir()] == ["page2-1.png"]
    assert (np.asarray(Image.open(tmp_path / "marked.png")) == (220, 0, 90)).all(axis=2).any()
    assert max(preview(data.getvalue(), page=2).signatures[0].pixels.shape) == 1200


def test_a_marked_page_needs_a_known_ending(tmp_path):
    with pytest.raises(BadInput, match=r"\.png"):
        locate(form(), marked=tmp_path / "marked.txt")


@pytest.mark.parametrize(
    "box", [(1, 2, 3), "1234", (0, 0, 0, 9), (9, 9, -5, 5), (5000, 0, 9, 9), (0, 0, np.nan, 9), 7]
)
def test_a_bad_box_is_named(box):
    with pytest.raises(BadInput, match="box"):
        gather(form(), box=box)


@pytest.mark.parametrize(
    "box", [(0, 0, 1, 1), (0, 0, 1654, 2), (200, 330, 3, 900), (1653, 2338, 50, 50)]
)
def test_a_sliver_of_a_box_holds_nothing(box):
    with pytest.raises(NoSignature):
        gather(form(), box=box)


def test_a_trace_has_no_box():
    with pytest.raises(BadInput, match="only for a picture"):
        gather(Signer(0).trace(), box=FIELD)


def test_real_specimen_sheets(inputs):
    for name, truth in json.loads((inputs / "sheets/boxes.json").read_text()).items():
        boxes = [place.box for place in locate(inputs / "sheets" / name)]
        assert len(boxes) == len(truth)
        assert all(max(overlap(box, true) for box in boxes) >= 0.5 for true in truth)


def test_real_blank_cheques_are_unsigned(inputs):
    cheques = list((inputs / "blank-cheques").glob("check_*"))
    assert [locate(path) for path in cheques] == [[]] * 5


def test_no_signature_of_several_is_passed_over_wherever_it_stands():
    page = Image.new("RGB", (1000, 1600), "white")
    truth = [sign(page, seed, 180, foot) for seed, foot in ((3, 270), (5, 800), (8, 1400))]
    boxes = [place.box for place in locate(page)]
    assert min(overlap(*pair) for pair in zip(boxes, truth, strict=True)) > 0.8


@pytest.mark.parametrize("seed", [3, 5, 8])
def test_a_poor_signature_is_kept_with_its_fault(seed):
    grey = np.pad(Signer(seed).scan(0).pixels, 30, "edge")
    tiny = cv2.resize(grey, None, fx=0.1, fy=0.1, interpolation=cv2.INTER_AREA)
    for pixels, fault in ((tiny, "too_small"), (cv2.GaussianBlur(grey, (0, 0), 7), "blurred")):
        assert extract_ink(gather(pixels).signatures[0]).faults == (fault,)
