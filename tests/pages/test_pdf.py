from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from paraph.errors import BadInput, NoSignature, TooLarge
from paraph.intake import gather, locate
from paraph.reading.limits import MAX_PAGES
from paraph.synthetic import Signer

TEXT = (
    "BT /F 11 Tf 16 TL 70 760 Td "
    + "(We agree to the terms that are set out in this letter, and sign below.)' " * 20
    + "ET "
)
WIDTH, LEFT, FOOT = 160, 300, 250  # of the signature, in points


def strokes():
    trace = Signer(3).trace(0)
    points = np.column_stack([trace.x - trace.x.min(), trace.y.max() - trace.y])
    points = points * WIDTH / np.ptp(trace.x) + (LEFT, FOOT)
    return [points[trace.stroke == number] for number in np.unique(trace.stroke)]


def vector_ink():
    paths = (
        " ".join(f"{x:.2f} {y:.2f} {'l' if n else 'm'}" for n, (x, y) in enumerate(stroke))
        for stroke in strokes()
    )
    return f"0 0 0.5 RG 0.9 w 1 J 1 j {' '.join(paths)} S "


def annotation(flags):
    paths = "".join(
        f"[{' '.join(f'{value:.2f}' for value in stroke.ravel())}]" for stroke in strokes()
    )
    box = f"{LEFT - 5} {FOOT - 5} {LEFT + WIDTH + 5} {FOOT + WIDTH}"
    return f"/Annots[<</Subtype/Ink/F {flags}/C[0 0 0]/Rect[{box}]/InkList[{paths}]>>]"


def pdf(*contents, entries="", trailer="", size="595 842"):
    """A PDF with one page for each content stream. PDFium rebuilds the missing index."""
    font = "/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>"
    kids = " ".join(f"{3 + 2 * n} 0 R" for n in range(len(contents)))
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Kids[{kids}]/Count {len(contents)}>>",
    ]
    for content in contents:
        stream = f"/Contents {len(objects) + 2} 0 R"
        objects.append(f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 {size}]{font}{stream}{entries}>>")
        objects.append(f"<</Length {len(content)}>>stream\n{content}\nendstream")
    body = "".join(f"{n} 0 obj\n{text}\nendobj\n" for n, text in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R{trailer}>>\n%%EOF\n".encode()


@pytest.mark.parametrize(
    "data",
    [pdf(TEXT + vector_ink()), pdf(TEXT, entries=annotation(4))],
    ids=["vector", "annotation"],
)
def test_ink_that_is_no_image_is_found(data):
    ((page, box),) = locate(data)
    expected = np.array([LEFT, 842 - FOOT, WIDTH]) * 300 / 72
    assert page == 1
    assert np.allclose((box.x, box.y + box.height, box.width), expected, atol=12)


UNSEEN = {
    "unsigned": pdf(TEXT),
    "hidden annotation": pdf(TEXT, entries=annotation(2)),
    "painted over": pdf(TEXT + vector_ink() + "1 g 280 200 250 200 re f"),
    "cropped away": pdf(TEXT + vector_ink(), entries="/CropBox[0 400 595 842]"),
    "typed name": pdf(TEXT + "BT /F 24 Tf 300 250 Td (Jane Example) Tj ET"),
}


@pytest.mark.parametrize("name", UNSEEN)
def test_only_what_the_page_shows_counts(name):
    assert locate(UNSEEN[name]) == []
    with pytest.raises(NoSignature):
        gather(UNSEEN[name])


def test_pages_are_counted_from_one():
    data, steps = pdf(TEXT, TEXT + vector_ink(), ""), []
    (scan,) = gather(data, progress=lambda *step: steps.append(step)).signatures
    assert (scan.place.page, steps) == (2, [(1, 3), (2, 3), (3, 3)])
    assert gather(data, page=2, box=scan.place.box).signatures[0].place.page == 2
    assert locate(data, page=1) == []
    with pytest.raises(BadInput, match="which page"):
        gather(data, box=scan.place.box)
    for page in (0, 4, -1, "2", 1.5):
        with pytest.raises(BadInput, match="numbered 1 to 3"):
            gather(data, page=page)


def test_two_hundred_pages_pass_and_too_many_do_not():
    assert locate(pdf(*[""] * 199, TEXT + vector_ink()), page=200)[0].page == 200
    with pytest.raises(TooLarge, match="pages"):
        gather(pdf(*[""] * (MAX_PAGES + 1)))


def test_a_vast_page_is_rendered_small_and_a_vast_image_refused():
    assert locate(pdf("", size="14000 14000")) == []
    with pytest.raises(TooLarge, match="megapixels"):
        gather(pdf("BI /W 20000 /H 20000 /BPC 1 /CS /G /F /AHx ID 00> EI"))


def test_a_password_is_named():
    keys = f"/O<{'ab' * 32}>/U<{'cd' * 32}>"
    with pytest.raises(BadInput, match="password"):
        gather(pdf(TEXT, trailer=f"/ID[<01><01>]/Encrypt<</Filter/Standard/V 1/R 2/P -4{keys}>>"))


@pytest.mark.parametrize("data", [b"%PDF-1.7\n%%EOF", pdf()], ids=["hollow", "no pages"])
def test_damage_is_named(data):
    with pytest.raises(BadInput, match="damaged"):
        gather(data)


def test_threads_may_read_at_once():
    data = pdf(TEXT + vector_ink())
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(locate, [data] * 6)) == [locate(data)] * 6
