import json
from contextlib import suppress

import numpy as np
import pytest

from paraph.drawing import draw
from paraph.errors import BadInput, NoSignature, ParaphError, TooLarge
from paraph.reading.pen import MAX_BYTES, read_pen
from paraph.reading.pen.erasing import MAX_ERASER_POINTS
from paraph.signatures.trace import MAX_POINTS

pytestmark = pytest.mark.filterwarnings("error")

#: What fuzz/pen.py has found, each with the words that its refusal must hold.
FINDS = [
    (b"x,y" + b" " * 37 + b"_down\n1,a", "not a number"),
]

FAULTS = [
    (b"3\n1 2 0 0\n3 4 10 1\n", "truncated: it announces 3 points and has 2"),
    (b"2\n1 2 0 0\n3 4", "Line 3 .* truncated"),
    (b"2\n1 2 0 0\nnan 4 10 1", "x is NaN or missing at point 2"),
    (b"1\n1 2 0", "4 or 7"),
    (b"1\n" + b"1 " * 1000, "far too long"),
    (b'<!DOCTYPE ink [<!ATTLIST trace a CDATA "b">]><ink/>', "DOCTYPE"),
    (b"x,y\n1,2\n3,NaN\n", "Line 3, column 'y'"),
    (b"x,y,t\n1,2,0\n3,4\n", "t is NaN or missing at point 2"),
    (b"x,y,t,time\n1,2,3,4\n", "'t' and 'time' mean the same"),
    (b'[[{"x": NaN, "y": 1}]]', "NaN"),
    (b'[[{"x": 1e999, "y": 1}]]', "out of range"),
    (b'[{"name": "alice"}]', "not from signature_pad"),
    (b'[{"x": [1, 2], "y": [1]}]', "truncated"),
    (b"[" * 100_000, "nesting|truncated"),
    (b"data:image/jsignature;base30,uu_11", "damaged"),
    (b'<!DOCTYPE ink [<!ENTITY a "1 2">]><ink><trace>&a;</trace></ink>', "entities"),
    (b'<!DOCTYPE ink [<!ENTITY a SYSTEM "absent.txt">]><ink>&a;</ink>', "entities"),
    (b'<ink><context xml:id="a" contextRef="#a"/></ink>', "loop"),
    (b'<ink><trace contextRef="#b">1 2</trace></ink>', "does not define"),
    (b"<ink><trace>1 2, NaN 4</trace></ink>", "not 2 numbers"),
    (b"SDI\x00020\x00", "later edition .* 'SDI 020'"),
    (b"0F1E2D3C4B5A6978", "encrypted"),
]


@pytest.mark.parametrize(("data", "cause"), FAULTS + FINDS, ids=lambda value: repr(value)[:30])
def test_a_faulty_file_is_refused_by_its_cause(data, cause):
    with pytest.raises(BadInput, match=cause):
        read_pen(data)


def test_a_truncated_file_is_refused(written):
    name, data = written
    # A table has no count and no end mark, so only a cut in mid-row shows.
    end = data.index(b"\n", len(data) // 2) + 2 if name in ("csv", "tsv") else len(data) * 2 // 5
    with pytest.raises(BadInput):
        read_pen(data[:end])


@pytest.mark.parametrize(
    "data", [b"[]", b"0\n", b"x,y\n", b"<ink/>", b"data:image/jsignature;base30,", b"300D0A300D0A"]
)
def test_an_empty_drawing_holds_no_signature(data):
    with pytest.raises(NoSignature, match="empty"):
        draw(read_pen(data))


def test_damaged_bytes_give_a_drawing_or_a_plain_error(written):
    rng, drawn = np.random.default_rng(0), []
    for _ in range(25):
        data = bytearray(written[1])
        data[rng.integers(len(data))] = rng.choice(list(b"09-.,e \n\"'[{<_Z\0\xff"))
        with suppress(ParaphError):
            if (trace := read_pen(bytes(data))) is not None:
                drawn.append(draw(trace, size=50, margin=5).pixels.shape)
    assert all(max(shape) == 60 for shape in drawn)


OVER = MAX_POINTS + 1
ERASER = {
    "compositeOperation": "destination-out",
    "points": [{"x": 1, "y": 1}] * (MAX_ERASER_POINTS + 1),
}
TOO_LARGE = {
    "svc": lambda: b"%d\n1 2 3 0" % OVER,
    "csv": lambda: b"x,y\n" + b"1,2\n" * OVER,
    "json": lambda: b"[" + b"[]," * 8 * OVER,
    "native": lambda: json.dumps([{"x": [1] * OVER, "y": [1] * OVER}]).encode(),
    "inkml": lambda: b"<ink><trace>" + b"1 2," * OVER + b"</trace></ink>",
    "tags": lambda: b"<ink>" + b"<a/>" * OVER,
    "base30": lambda: b"1_1_" * OVER,
    "iso": lambda: b"SDI\0 10\0\xc0\0\0\0\0\0\xff\xff\xff",
    "topaz": lambda: (b"%d\r\n1\r\n" % OVER).hex().encode(),
    "eraser": lambda: json.dumps([ERASER]).encode(),
    "bytes": lambda: b"[[" + b"0" * MAX_BYTES,
}


@pytest.mark.parametrize("name", TOO_LARGE)
def test_limits(name):
    with pytest.raises(TooLarge, match=r"limit|more than"):
        read_pen(TOO_LARGE[name]())
