import io
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import cv2
import numpy as np
import pytest
from PIL import Image

from paraph.errors import BadInput
from paraph.explanation import canvas, explain, picture
from paraph.intake import Intake
from paraph.signatures import Measurements, Scan, Trace
from paraph.synthetic import Signer
from paraph.verification import Policy, Reference, Verifier

SIGNER = Signer(3)


def untimed(n):
    trace = SIGNER.trace(n)
    return Trace(trace.x, trace.y, stroke=trace.stroke, y_up=False)


def checked(make, questioned, count=4, **options):
    verifier = Verifier()
    enrolment = verifier.enrol([Reference(make(n)) for n in range(count)])
    result = verifier.check(enrolment.template, questioned, **options)
    return explain(verifier, enrolment.added, questioned, result)


def marks(explanation):
    """Where the picture is orange, below its legend."""
    pixels = np.asarray(Image.open(io.BytesIO(explanation.png()))).astype(int)[44:]
    return pixels[..., 0] - pixels[..., 2] > 80


@pytest.mark.parametrize("count", [1, 4])
@pytest.mark.parametrize("references", [SIGNER.scan, SIGNER.trace, untimed])
@pytest.mark.parametrize("questioned", [SIGNER.forged_scan, SIGNER.forged_trace, untimed])
def test_every_pairing_of_kinds_is_pictured(references, questioned, count):
    explanation = checked(references, questioned(9), count)
    colours = {colour for _, colour in explanation.image.getcolors(1 << 24)}
    assert {canvas.QUESTIONED, canvas.REFERENCE} <= colours
    assert ("differ most" in explanation.caption) == (count == 1)
    assert explanation.match.compared_as == explanation.result.compared_as


@pytest.mark.parametrize("kind", ["scan", "trace"])
def test_another_signature_has_more_marks_than_a_genuine_one(kind):
    own, other = (getattr(signer, kind) for signer in (SIGNER, Signer(4)))
    assert marks(checked(own, other(9))).sum() > 2 * marks(checked(own, own(9))).sum()


def test_marks_lie_where_the_signature_was_changed():
    pixels = SIGNER.scan(0).pixels.copy()
    columns = np.flatnonzero((pixels < 128).reshape(*pixels.shape[:2], -1).any(axis=(0, 2)))
    start = int(np.quantile(columns, 0.8))
    pixels[:, start:] = cv2.flip(pixels[:, start:], 0)
    where = np.nonzero(marks(checked(SIGNER.scan, Scan(pixels))))[1]
    assert np.median(where) > 0.6 * canvas.WIDTH


def test_pressure_is_shown_only_when_both_have_it():
    trace = SIGNER.trace(9)
    bare = Trace(trace.x, trace.y, trace.t, stroke=trace.stroke, y_up=False)
    assert (
        checked(SIGNER.trace, trace).image.height > checked(SIGNER.trace, bare).image.height + 100
    )


def test_the_report_stands_alone_and_keeps_names_as_text():
    scans = SIGNER.forged_scan(0), SIGNER.scan(9)
    intake = Intake(scans, "digest", "<script>.png")
    explanation = checked(SIGNER.scan, intake, policy=Policy(0, 0))
    page, result = explanation.html(), explanation.result
    assert "&lt;script&gt;.png" in page
    assert "<script" not in page
    assert "http:" not in page
    assert page.count("<img") == page.count('src="data:image/png') == 4
    assert f"<b>{result.score:.2f}</b>" in page
    assert result.reasons[0].message.replace("'", "&#39;") in page
    assert explanation.match.questioned is scans[np.argmax([r.score for r in result.signatures])]
    with pytest.raises(BadInput, match="needs the result"):
        replace(explanation, result=None).html()


def test_threads_draw_the_same_picture():
    verifier, references = Verifier(), [Reference(SIGNER.trace(n)) for n in range(3)]
    with ThreadPoolExecutor(4) as pool:
        drawn = pool.map(lambda _: explain(verifier, references, SIGNER.trace(9)).png(), range(8))
        assert len(set(drawn)) == 1


def test_any_signature_has_a_picture():
    row = Measurements({f"feature {n}": n for n in range(40)})
    for signature in (SIGNER.scan(0), SIGNER.trace(0), row):
        image = Image.open(io.BytesIO(picture(signature, 300)))
        assert image.convert("L").getextrema()[0] < 128
        assert signature is row or max(image.size) == 300
