import cv2
import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from paraph.errors import NoSignature
from paraph.intake import gather, locate
from paraph.scans.ink import extract_ink
from paraph.signatures import Scan
from paraph.synthetic import Signer

GREY = Signer(3).scan(0).pixels


def ink_of(pixels):
    return extract_ink(Scan(np.ascontiguousarray(pixels)))


def paper(tone=255):
    return np.full((240, 640), tone, np.uint8)


def noise(seed=0):
    return np.random.default_rng(seed).random((240, 640))


NOT_SIGNATURES = {
    "white": paper(),
    "black": paper(0),
    "one pixel": np.zeros((1, 1), np.uint8),
    "sliver": np.zeros((2, 900), np.uint8),
    "grainy paper": np.uint8(225 + 25 * noise()),
    "shaded paper": np.uint8(paper() * np.linspace(0.4, 1, 640)),
    "speck": cv2.circle(paper(), (300, 100), 1, 0, -1),
    "dot": cv2.circle(paper(), (300, 100), 6, 0, -1),
    "blot": cv2.circle(paper(), (300, 100), 50, 0, -1),
    "three dots": np.hstack(
        [cv2.circle(paper(), (99, y), 5, 0, -1)[:, :200] for y in (60, 170, 90)]
    ),
    "smudge": cv2.GaussianBlur(
        cv2.ellipse(paper(), (300, 120), (60, 20), 20, 0, 360, 60, -1), (0, 0), 9
    ),
    "grainy smudge": np.uint8(
        255 - noise() * cv2.ellipse(paper(0), (300, 120), (40, 18), 20, 0, 360, 200, -1)
    ),
    "line": cv2.line(paper(), (20, 120), (600, 120), 0, 3),
    "slanted line": cv2.line(paper(), (20, 200), (600, 30), 0, 2, cv2.LINE_AA),
    "upright line": cv2.line(paper(), (300, 10), (300, 230), 0, 5),
    "dashed line": np.where(
        np.arange(640) % 20 < 12, cv2.line(paper(), (0, 99), (640, 99), 0, 2), paper()
    ),
    "uniform noise": np.uint8(255 * noise()),
    "coarse noise": cv2.resize(np.uint8(255 * (noise()[:24, :64] > 0.5)), (640, 240)),
    "pepper": np.uint8(255 * (noise() > 0.02)),
    "sparse pepper": np.uint8(255 * (noise() > 0.0003)),
    "empty box": cv2.rectangle(paper(), (20, 20), (620, 220), 0, 2),
    "ruled paper": np.where(np.arange(240)[:, None] % 40 < 2, 90, paper()),
    "ring": cv2.circle(paper(), (300, 120), 90, 0, 4, cv2.LINE_AA),
}


@pytest.mark.parametrize("name", NOT_SIGNATURES)
def test_what_is_no_signature_is_refused(name):
    with pytest.raises(NoSignature):
        gather(NOT_SIGNATURES[name])
    assert locate(NOT_SIGNATURES[name]) == []


@given(st.lists(st.integers(0, 400), min_size=4, max_size=4))
def test_margins_only_move_the_origin(margins):
    plain, padded = ink_of(GREY), ink_of(np.pad(GREY, np.reshape(margins, (2, 2)), "edge"))
    assert np.array_equal(padded.mask, plain.mask)
    assert np.allclose(np.subtract(padded.origin, plain.origin), (margins[2], margins[0]))


@example(191, 241)
@given(st.integers(0, 255), st.integers(0, 255))
def test_paper_and_ink_tones_do_not_matter(paper_tone, ink_tone):
    if abs(paper_tone - ink_tone) < 50:
        ink_tone = (paper_tone + 128) % 256
    toned = np.uint8(np.rint(ink_tone + (paper_tone - ink_tone) * (GREY / 255)))
    assert abs(ink_of(toned).mask.mean() / ink_of(GREY).mask.mean() - 1) < 0.04


def test_the_box_is_where_the_ink_is():
    assert np.allclose(ink_of(GREY).box, cv2.boundingRect(np.uint8(GREY < 128)), atol=2)


def test_a_stroke_that_fades_stays_whole():
    fading = np.uint8(255 - (255 - GREY) * np.linspace(1, 0.3, GREY.shape[1]))
    assert len(ink_of(fading).parts.areas) == len(ink_of(GREY).parts.areas)
    assert np.allclose(ink_of(fading).box, ink_of(GREY).box, atol=3)


def test_far_dust_is_dropped():
    dusty = np.pad(GREY, 200, "edge")
    dusty[15:18, 15:18] = dusty[-30:-28, -60:-57] = 0
    assert np.allclose(ink_of(dusty).box[2:], ink_of(GREY).box[2:], atol=1)


def test_faults():
    assert ink_of(GREY).faults == ()
    assert ink_of(
        cv2.resize(GREY, None, fx=0.13, fy=0.13, interpolation=cv2.INTER_AREA)
    ).faults == ("too_small",)
    assert ink_of(cv2.GaussianBlur(GREY, (0, 0), 6)).faults == ("blurred",)
    assert "cut_off" in ink_of(GREY[: np.argmax((GREY < 128).sum(axis=1))]).faults
    x, y, width, height = ink_of(GREY).box
    tight = ink_of(GREY[y : y + height, x : x + width])
    assert tight.faults == tight.suspicions == ink_of(GREY).suspicions == ()
    coarse = ink_of(cv2.resize(GREY, None, fx=0.22, fy=0.22, interpolation=cv2.INTER_AREA))
    assert (coarse.faults, coarse.suspicions) == ((), ("too_small",))


def test_real_crops_are_one_signature_each_and_fit_to_judge(corpora):
    paths = [
        path
        for name in ("dutch", "hindi", "nfi", "utsig")
        for path in sorted((corpora / "train" / name).glob("*/*/*"))[::40]
    ]
    scans = [gather(path).signatures for path in paths]
    assert all(len(each) == 1 for each in scans)
    assert np.mean([bool(extract_ink(scan).faults) for (scan,) in scans]) < 0.01


def test_a_two_level_picture_gives_the_same_mask_in_any_tone():
    black, faint = (np.where(GREY < 128, tone, 255).astype(np.uint8) for tone in (0, 150))
    assert np.array_equal(ink_of(faint).depth, ink_of(black).depth)
