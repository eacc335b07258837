"""W3C InkML, with its contexts and its difference encoding."""

import math
import re
from collections.abc import Iterator
from typing import NamedTuple
from xml.etree.ElementTree import Element, ParseError

import numpy as np

from paraph.errors import BadInput, TooLarge
from paraph.reading.cells import quoted
from paraph.signatures.trace import Column, Trace, check_count

START = re.compile(rb"(?=<).{0,65536}?<(?:[\w.-]{1,40}:)?ink[\s/>]", re.DOTALL)

MAX_MARKUP = 100_000
MAX_DEPTH = 50
MAX_CHANNELS = 32

_ID = "{http://www.w3.org/XML/1998/namespace}id"
_VALUE = re.compile(
    r"""\s*+([!'"]?)\s*+(?:([-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?|[TF*?])|(\S|\Z))""", re.ASCII
)
_WORDS = {"T": 1.0, "F": 0.0, "?": math.nan}
_WANTED = ("X", "Y", "T", "F", "S")


class _Format(NamedTuple):
    """The channels of a point, and what to multiply each by for its true direction and scale."""

    names: tuple[str, ...] = ("X", "Y")
    factors: tuple[float, ...] = (1.0, 1.0)


def read(text: bytes) -> Trace:
    if text.count(b"<") + text.count(b"=") > MAX_MARKUP:
        raise TooLarge(f"The InkML has more tags and attributes than the limit of {MAX_MARKUP:,}.")
    strokes: list[dict[str, Column]] = []
    count = 0
    for element, layout in _Document(_parse(text)).traces():
        body = (element.text or "").strip().rstrip(",")
        check_count(count := count + body.count(",") + 1)
        if body and element.get("type") != "penUp":
            strokes.append(_stroke(body, layout))
    shared = {
        name: np.concatenate([np.empty(0), *(stroke[name] for stroke in strokes)])
        for name in _WANTED
        if all(name in stroke for stroke in strokes)
    }
    labels = np.arange(len(strokes)).repeat([len(stroke["X"]) for stroke in strokes])
    x, y, down = shared["X"], shared["Y"], shared.get("S", np.ones(len(labels)))
    return Trace(x, y, shared.get("T"), shared.get("F"), labels, pen_down=down, y_up=False)


def _parse(text: bytes) -> Element:
    from defusedxml import DefusedXmlException
    from defusedxml.ElementTree import fromstring

    try:
        root: Element = fromstring(text, forbid_dtd=True)
    except DefusedXmlException as error:
        raise BadInput("The InkML has a DOCTYPE or XML entities, which are not allowed.") from error
    except (ParseError, ValueError, LookupError) as error:
        raise BadInput(f"The InkML is truncated or damaged: {error}.") from error
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    return root


class _Document:
    """Finds the format that applies to each trace."""

    def __init__(self, root: Element) -> None:
        self._root = root
        self._named = {element.get(_ID, element.get("id")): element for element in root.iter()}
        self._formats: dict[Element, _Format | None] = {}

    def traces(self) -> Iterator[tuple[Element, _Format]]:
        return self._walk(self._root, _Format(), 0)

    def _walk(
        self, group: Element, current: _Format, depth: int
    ) -> Iterator[tuple[Element, _Format]]:
        _check_depth(depth)
        for element in group:
            if element.tag in ("context", "traceFormat", "inkSource"):
                current = self._format(element, 0) or current
            elif element.tag in ("trace", "traceGroup"):
                layout = self._format(self._target(element, "contextRef"), 0) or current
                if element.tag == "trace":
                    yield element, layout
                else:
                    yield from self._walk(element, layout, depth + 1)

    def _target(self, element: Element, attribute: str) -> Element | None:
        name = element.get(attribute, "").removeprefix("#")
        if name and name not in self._named and not name.startswith("Default"):
            raise BadInput(f"The InkML refers to {quoted(name)}, which it does not define.")
        return self._named.get(name) if name else None

    def _format(self, element: Element | None, depth: int) -> _Format | None:
        """The format that a context, an ink source or a traceFormat gives, if any."""
        if element is None:
            return None
        _check_depth(depth)
        if element not in self._formats:
            if element.tag == "traceFormat":
                self._formats[element] = _layout(element, element)
            elif (own := element.find("traceFormat")) is not None:
                self._formats[element] = _layout(own, element)
            else:
                sources = (
                    self._target(element, "traceFormatRef"),
                    element.find("inkSource"),
                    self._target(element, "inkSourceRef"),
                    self._target(element, "contextRef"),
                )
                formats = (self._format(source, depth + 1) for source in sources)
                self._formats[element] = next(filter(None, formats), None)
        return self._formats[element]


def _check_depth(depth: int) -> None:
    if depth > MAX_DEPTH:
        raise BadInput(f"The InkML's groups or contexts loop, or nest more than {MAX_DEPTH} deep.")


def _layout(trace_format: Element, source: Element) -> _Format:
    channels = [
        *trace_format.findall("channel"),
        *trace_format.findall("intermittentChannels/channel"),
    ]
    names = tuple(channel.get("name", "") for channel in channels)
    if not {"X", "Y"} <= set(names) or len(names) > MAX_CHANNELS:
        raise BadInput(f"An InkML format needs X and Y, and at most {MAX_CHANNELS} channels.")
    factors = [-1.0 if channel.get("orientation") == "-ve" else 1.0 for channel in channels]
    for setting in source.findall("channelProperties/channelProperty[@name='resolution']"):
        name, value = setting.get("channel"), setting.get("value", "")
        if name in ("X", "Y") and re.fullmatch(r"[1-9]\d{0,9}(\.\d*)?", value):
            factors[names.index(name)] /= float(value)
    return _Format(names, tuple(factors))


def _stroke(body: str, layout: _Format) -> dict[str, Column]:
    width = len(layout.names)
    points = [_values(point, width) for point in body.split(",")]
    stroke = {}
    for place, name in enumerate(layout.names):
        if name in _WANTED:
            column = np.array(_decode([point[place] for point in points], layout.factors[place]))
            known = np.flatnonzero(~np.isnan(column))
            if len(known):
                stroke[name] = np.interp(np.arange(len(column)), known, column[known])
    if not {"X", "Y"} <= stroke.keys():
        raise BadInput("A trace of the InkML has no X or no Y values.")
    return stroke


def _values(point: str, width: int) -> list[tuple[str, str]]:
    """The prefix and the text of each value. Channels left off the end repeat."""
    values: list[tuple[str, str]] = []
    for match in _VALUE.finditer(point):
        prefix, value, stray = match.groups()
        if stray or (prefix and not value) or (value and len(values) == width):
            raise BadInput(f"The InkML point {quoted(point.strip())} is not {width} numbers.")
        if value:
            values.append((prefix, value))
    if len(values) < 2:
        raise BadInput(f"The InkML point {quoted(point.strip())} is truncated.")
    return values + [("", "*")] * (width - len(values))


def _decode(values: list[tuple[str, str]], factor: float) -> list[float]:
    """One channel. A prefix stays in force: ! absolute, ' first and " second differences."""
    column = []
    mode, position, velocity, number = "!", 0.0, 0.0, math.nan
    for prefix, text in values:
        mode = prefix or mode
        if text != "*":
            number = _WORDS[text] if text in _WORDS else float(text)
        if math.isnan(number):
            column.append(math.nan)
            continue
        if abs(number) > 1e20:
            raise BadInput(f"The InkML value {quoted(text)} is out of range.")
        if mode == "!":
            velocity, position = number - position if column else 0.0, number
        else:
            velocity = number if mode == "'" else velocity + number
            position += velocity
        column.append(position * factor)
    return column
