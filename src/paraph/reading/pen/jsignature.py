"""jSignature's native JSON and its base30 text. Neither has times."""

import re
import string
from itertools import accumulate
from typing import Any

import numpy as np

from paraph.errors import BadInput
from paraph.signatures.trace import Trace, check_count

START = re.compile(rb"(?:data:)?image/jsignature;base30,|[0-9a-zA-Z]++_\w*+\Z", re.IGNORECASE)

_BASE = 30
#: The first 30 characters start a number, and the next 30 add a digit to it.
_DIGITS = {ord(c): value for value, c in enumerate(string.digits + string.ascii_letters[:50])}
_SIGNS = {ord("Y"): 1, ord("Z"): -1}
_LARGEST_STEP = _BASE**4
_DAMAGED = "The jSignature base30 text is damaged."


def read_native(strokes: list[Any]) -> Trace:
    for stroke in strokes:
        if not isinstance(stroke, dict) or not all(isinstance(stroke.get(k), list) for k in "xy"):
            raise BadInput("Each stroke of jSignature's JSON needs a list x and a list y.")
    return _trace([stroke["x"] for stroke in strokes], [stroke["y"] for stroke in strokes])


def read_base30(text: bytes) -> Trace:
    body = text.split(b",", 1)[-1]
    # A point takes at most 12 characters.
    check_count(max(len(body) // 12, body.count(b"_") // 2))
    runs = [_decode(run) for run in body.split(b"_")] if body else []
    return _trace(runs[::2], runs[1::2])


def _decode(run: bytes) -> list[int]:
    steps: list[int] = []
    signs: list[int] = []
    sign = 1
    for character in run:
        digit = _DIGITS.get(character)
        if character in _SIGNS:
            sign = _SIGNS[character]
        elif digit is not None and digit < _BASE:
            steps.append(digit)
            signs.append(sign)
        elif digit is not None and steps and steps[-1] * _BASE < _LARGEST_STEP:
            steps[-1] = steps[-1] * _BASE + digit - _BASE
        else:
            raise BadInput(_DAMAGED)
    return list(accumulate(sign * step for sign, step in zip(signs, steps, strict=True)))


def _trace(xs: list[list[Any]], ys: list[list[Any]]) -> Trace:
    lengths = [len(run) for run in xs]
    if lengths != [len(run) for run in ys]:
        raise BadInput("The jSignature data is truncated: a stroke has unequal numbers of x and y.")
    x, y = ([value for run in runs for value in run] for runs in (xs, ys))
    return Trace(x, y, stroke=np.arange(len(xs)).repeat(lengths), y_up=False)
