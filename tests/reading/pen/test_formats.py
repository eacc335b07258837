import codecs
import io
import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal
from openpyxl import Workbook

from paraph.drawing import draw
from paraph.reading.pen import read_pen
from paraph.reading.pen.plain import plain_rows

UNTIMED = {"native", "base30", "topaz", "topaz_packed"}


def test_every_format_gives_the_same_upright_trace(written, original):
    name, data = written
    trace = read_pen(data)
    assert trace.upright
    for column in ("x", "y", "stroke"):
        assert_array_equal(getattr(trace, column), getattr(original, column))
    assert_array_equal(trace.t, None if name in UNTIMED else original.t)
    assert_array_equal(trace.pressure, None if name in {*UNTIMED, "pad_2"} else original.pressure)


def test_a_byte_order_mark_and_blank_lines_change_nothing(written):
    name, data = written
    saved = data if name == "iso" else codecs.BOM_UTF8 + b"\r\n" + data + b"\r\n\r\n"
    assert read_pen(saved).digest == read_pen(data).digest


@pytest.mark.parametrize(
    "data",
    [b"", b"\x89PNG\r\n", b"slant,width\n1,2\n", b"<svg></svg>", b"Dear Sir", b"[options]\na=1"],
)
def test_other_files_are_left_to_other_readers(data):
    assert read_pen(data) is None


def test_svc_starts_a_stroke_at_button_0_alone():
    trace = read_pen(b"5\n0 0 0 0\n1 1 10 1\n2\t0  20 2\n3 1 30 0\n4 2 40 5\n")
    assert trace.stroke.tolist() == [0, 0, 0, 1, 1]
    assert trace.y.tolist() == [0, -1, 0, -1, -2]


@pytest.mark.parametrize(
    "text",
    [
        "t,x,y,pressure\n0,1.5,2,3\n5,2,3,4\n10,9,9,0\n15,4,5,6\n",
        "T;X;Y;Pressure\n0;1,5;2;3\n5;2;3;4\n;;;\n10;9;9;0\n15;4;5;6",
        "x,y,time_ms,p,pen_down\n1.5,2,0,3,1\n2,3,5,4,1\n9,9,10,7,0\n4,5,15,6,1",
        "x,y,time_ms,p,pen_up\n1.5,2,0,3,0\n2,3,5,4,0\n9,9,10,7,1\n4,5,15,6,0",
        "x,y,t,p,state\n1.5,2,0,3,down\n2,3,5,4,move\n9,9,10,7,up\n4,5,15,6,TRUE",
        "note,x,y,timestamp,force,stroke id\na,1.5,2,0,3,7\n,2,3,5,4,7\n,4,5,15,6,8",
    ],
)
def test_tables_are_read_by_the_names_of_their_columns(text):
    trace = read_pen(text.encode())
    assert (trace.x.tolist(), trace.y.tolist()) == ([1.5, 2, 4], [-2, -3, -5])
    assert (trace.t.tolist(), trace.pressure.tolist()) == ([0, 5, 15], [3, 4, 6])
    assert trace.stroke.tolist() == [0, 0, 1]
    assert not trace.upright


def test_an_empty_column_is_no_column():
    assert read_pen(b"x,y,pen,pressure\n1,2,,\n3,4,,\n").digest == read_pen(b"x,y\n1,2\n3,4").digest


def test_a_workbook_is_read_like_its_csv():
    book, file = Workbook(), io.BytesIO()
    for row in (["x", "y"], [1, 2], [3, 4.5]):
        book.active.append(row)
    book.save(file)
    assert read_pen(file.getvalue()).digest == read_pen(b"x,y\n1,2\n3,4.5").digest


@given(st.lists(st.decimals(-(10**8), 10**8, places=6), min_size=2, max_size=2))
def test_the_quick_scanner_rounds_as_float_does(numbers):
    texts = [f"{number:f}" for number in numbers]
    assert plain_rows(",".join(texts).encode(), b",", 2).tolist() == [list(map(float, texts))]


@pytest.mark.parametrize(
    "text",
    ["1,2\n3", "1,2,3", "1,,2", "1,2-", "1,--2", "1,1.2.3", "1,2\r3", "1,2e3", "1," + "1" * 16],
)
def test_the_quick_scanner_declines_anything_irregular(text):
    assert plain_rows(text.encode(), b",", 2) is None


def pad(*strokes):
    groups = [
        {"points": [{"x": x, "y": y} for x, y in points], "maxWidth": 4, "compositeOperation": how}
        for how, points in strokes
    ]
    return read_pen(json.dumps(groups).encode())


INK, ERASER = "source-over", "destination-out"
LINE = [(x, 0) for x in range(0, 100, 5)]


def test_an_eraser_takes_out_earlier_ink_only():
    trace = pad((INK, LINE), (ERASER, [(30, 1), (60, 1)]), (INK, [(40, 0), (45, 0)]))
    assert trace.x.tolist() == [*range(0, 30, 5), *range(65, 100, 5), 40, 45]
    assert np.bincount(trace.stroke).tolist() == [6, 7, 2]


def test_an_eraser_that_nicks_a_line_leaves_it_whole_but_removes_a_dot():
    crossed = pad((INK, LINE), (INK, [(50, 20)]), (ERASER, [(50, -30), (50, 30)]))
    assert crossed.digest == pad((INK, LINE)).digest


def test_inkml_differences_repeats_and_gaps():
    trace = read_pen(b"""<ink><trace>1125 18432,'23'43,"7"-8,*0,!5!6,? 8,9 10</trace></ink>""")
    assert trace.x.tolist() == [1125, 1148, 1178, 1215, 5, 7, 9]
    assert trace.y.tolist() == [18432, 18475, 18510, 18545, 6, 8, 10]


def test_inkml_contexts_orientation_resolution_and_hovering():
    trace = read_pen(
        b"""<ink><definitions><inkSource xml:id="s">
        <traceFormat><channel name="Y" orientation="-ve"/><channel name="X"/></traceFormat>
        <channelProperties><channelProperty channel="X" name="resolution" value="10"/>
        </channelProperties></inkSource><trace>7 7</trace></definitions>
        <trace>1 2</trace><context inkSourceRef="#s"/>
        <trace type="penUp">9 9</trace><trace>3 40</trace></ink>"""
    )
    assert (trace.x.tolist(), trace.y.tolist()) == ([1, 4], [2, -3])


@pytest.mark.parametrize(
    ("one", "other", "points", "strokes"),
    [
        ("jsignature_base30.txt", "jsignature_native.json", 169, 1),
        ("topaz_mode0.txt", "topaz_mode1.txt", 197, 4),
        ("signature_pad_v3.json", "signature_pad_v5.json", 18, 3),
    ],
)
def test_real_exports_of_one_drawing_agree(inputs, one, other, points, strokes):
    a, b = (read_pen((inputs / "pen-formats" / name).read_bytes()) for name in (one, other))
    assert a.digest == b.digest
    assert (len(a), a.stroke[-1] + 1) == (points, strokes)


def test_a_real_iso_record_runs_at_200_hz(inputs):
    trace = read_pen((inputs / "pen-formats/iso19794-7_a.sdi").read_bytes())
    assert np.median(np.diff(trace.t)) == pytest.approx(0.005)
    assert trace.pressure.min() > 0


def test_every_real_export_can_be_drawn(inputs):
    files = list((inputs / "pen-formats").iterdir())
    assert files
    for file in files:
        assert draw(read_pen(file.read_bytes())).pixels.min() < 50
