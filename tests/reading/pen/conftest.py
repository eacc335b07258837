"""Writes a trace of whole numbers in each format. The fuzzer starts from these files too."""

import json
import string
import struct

import numpy as np
import pytest

from paraph.signatures import Trace
from paraph.synthetic import Signer


def table(trace):
    return np.column_stack([trace.x, trace.y, trace.t, trace.pressure, trace.stroke]).astype(int)


def strokes(trace):
    return np.split(table(trace), np.flatnonzero(np.diff(trace.stroke)) + 1)


def svc(trace):
    lines = [
        f"{x} {-y} {t} {int(i > 0)} 0 0 {p}"
        for stroke in strokes(trace)
        for i, (x, y, t, p, _) in enumerate(stroke)
    ]
    return "\r\n".join([str(len(lines)), *lines, ""]).encode()


def csv(trace):
    lines = [",".join(map(str, row)) for row in table(trace)]
    return "\n".join(["x,y_down,t,pressure,stroke", *lines, ""]).encode()


def tsv(trace):
    lines = ["Exported", "", "Time (ms)\tX [px]\tY up\tPen state\tForce"]
    for stroke in strokes(trace):
        lines += [f"{t}\t{x}\t{-y}\tdown\t{p}" for x, y, t, p, _ in stroke] + ["0\t5\t5\tup\t0"]
    return "\n".join(lines).encode()


def points(stroke, keys):
    return [dict(zip(keys, row, strict=False)) for row in stroke.tolist()]


def pad_2(trace):
    return json.dumps([points(each, ("x", "y", "time")) for each in strokes(trace)]).encode()


def pad_5(trace):
    style = {"maxWidth": 2.5, "dotSize": 0, "compositeOperation": "source-over"}
    groups = [style | {"points": points(s, ("x", "y", "time", "pressure"))} for s in strokes(trace)]
    rubbed = {"x": 9000, "y": 9000, "time": 0, "pressure": 1}
    eraser = style | {"compositeOperation": "destination-out", "points": [rubbed]}
    return json.dumps([*groups, eraser]).encode()


def native(trace):
    found = [{"x": each[:, 0].tolist(), "y": each[:, 1].tolist()} for each in strokes(trace)]
    return json.dumps(found).encode()


def base30(trace):
    symbols, runs = string.digits + string.ascii_letters, []
    for values in (each[:, axis] for each in strokes(trace) for axis in (0, 1)):
        run, sign = "", 1
        for step in np.diff(values, prepend=0):
            if step * sign < 0:
                sign = -sign
                run += "Y" if sign > 0 else "Z"
            lead, *rest = (int(digit, 30) for digit in np.base_repr(abs(step), 30))
            run += symbols[lead] + "".join(symbols[30 + digit] for digit in rest)
        runs.append(run)
    return b"data:image/jsignature;base30," + "_".join(runs).encode()


def inkml(trace):
    channels = "".join(f'<channel name="{name}"/>' for name in "XYTF")
    text = '<ink xmlns="http://www.w3.org/2003/InkML"><definitions><context xml:id="c">'
    text += f"<traceFormat>{channels}</traceFormat></context></definitions>"
    text += '<traceGroup contextRef="#c">'
    for stroke in strokes(trace):
        steps = ["".join(f"'{v}" for v in row) for row in np.diff(stroke[:, :4], axis=0)]
        text += f"<trace>{','.join([' '.join(map(str, stroke[0, :4])), *steps])}</trace>"
    return (text + "</traceGroup></ink>").encode()


def iso(trace):
    rows = [row for each in strokes(trace) for row in (*each, each[-1] * (1, 1, 1, 0, 1))]
    samples = [struct.pack(">4H", x + 32768, 32768 - y, t, p) for x, y, t, p, _ in rows]
    head = b"SDI\0 10\0\xc1\x40" + b"\x80\x80\x00" + b"\0\0" + b"\x60\0\0\x04\0" + b"\0\0"
    return head + len(rows).to_bytes(3, "big") + b"".join(samples)


def topaz(trace):
    starts = np.flatnonzero(np.diff(trace.stroke, prepend=-1))
    lines = [len(trace), len(starts), *(f"{x} {y}" for x, y in table(trace)[:, :2]), *starts]
    return "".join(f"{line}\r\n" for line in lines).encode().hex().upper().encode()


def topaz_packed(trace):
    data = struct.pack("<H", trace.stroke[-1] + 1)
    for stroke in strokes(trace):
        data += struct.pack("<3H", len(stroke), *stroke[0, :2] % 2**16)
        data += np.diff(stroke[:, :2], axis=0).astype(np.int8).tobytes()
    return data.hex().encode()


WRITERS = {
    write.__name__: write
    for write in (svc, csv, tsv, pad_2, pad_5, native, base30, inkml, iso, topaz, topaz_packed)
}


@pytest.fixture(scope="session")
def original():
    made = Signer(1).trace()
    x, y = (np.rint((values - values.min()) / 10) for values in (made.x, made.y))
    return Trace(x, y, made.t, made.pressure + 1, made.stroke, y_up=False)


@pytest.fixture(params=WRITERS)
def written(request, original):
    """The name of a format, and the original trace in it."""
    return request.param, WRITERS[request.param](original)
