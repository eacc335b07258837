"""A table with one row for each point, and columns known by their names."""

import re
from itertools import islice

import numpy as np

from paraph.errors import BadInput, TooLarge
from paraph.reading.cells import quoted
from paraph.reading.pen.plain import plain_rows
from paraph.reading.tables import NotATable, Row, Table, open_table
from paraph.signatures.measurements import column_key
from paraph.signatures.trace import MAX_POINTS, Column, Trace, check_count

_SPELLINGS = {
    "x": "x, posx, xpos, xposition, positionx, xcoord, xcoordinate",
    "y": "y, posy, ypos, yposition, positiony, ycoord, ycoordinate, yup, ydown",
    "t": "t, time, timestamp",
    "pressure": "pressure, penpressure, p, force",
    "stroke": "stroke, strokeid, strokeindex, strokenumber",
    "pen_down": "pen, pendown, penstate, penstatus, down, isdown, state, button, buttonstatus, "
    "touch, contact, penup",
}
_ROLES = {name: role for role, names in _SPELLINGS.items() for name in names.split(", ")}
_UNIT = re.compile(r"\s*[(\[].*|[ /](?:[mun]?s|sec|seconds|px|[mc]m)$")
_PLAIN_HEADER = re.compile(rb"([\w,]{3,200})\r?\n")
_STATES = dict.fromkeys(("1", "true", "yes", "down"), 1.0)
_STATES |= dict.fromkeys(("0", "false", "no", "up"), 0.0)


def read(data: bytes, max_bytes: int) -> Trace | None:
    """Read a table that has the columns x and y, or return None."""
    if len(data) <= max_bytes and (trace := _plain(data)) is not None:
        return trace
    found = False
    try:
        with open_table(data, _is_header, max_bytes) as table:
            found = True
            if len(data) > max_bytes:
                raise TooLarge(f"The table is larger than the limit of {max_bytes >> 20} MiB.")
            return _saved(table)
    except NotATable:
        if found:
            raise
        return None


def _name(cell: str) -> str:
    """A column's name without its unit or punctuation: "Time [ms]" is time."""
    return _UNIT.sub("", column_key(cell)[:40]).replace(" ", "").replace("-", "").lstrip("#")


def _is_header(keys: list[str]) -> bool:
    names = (_name(key) for key in keys if "x" in key or "y" in key)
    return {"x", "y"} <= set(map(_ROLES.get, names))


def _plain(data: bytes) -> Trace | None:
    """A table just as a device writes it: one line of names, then only numbers and commas."""
    if not (head := _PLAIN_HEADER.match(data)):
        return None
    header = head[1].decode().split(",")
    if not _is_header([column_key(cell) for cell in header]):
        return None
    values = plain_rows(data[head.end() :].rstrip(), b",", len(header))
    if values is None:
        return None
    places = _places(header)
    return _trace(header, {role: values[:, place] for role, place in places.items()}, places)


def _saved(table: Table) -> Trace:
    places = _places(table.header)
    numeric = {role: place for role, place in places.items() if role != "pen_down"}
    given = {}
    if numeric == places:
        _, values = table.numbers(list(places.values()), blank=True, max_rows=MAX_POINTS)
    else:
        rows = list(islice(table, MAX_POINTS + 1))
        check_count(len(rows))
        values = table.parse(rows, list(numeric.values()), blank=True)
        if any(row.cells[places["pen_down"]] for row in rows):
            given["pen_down"] = _states(table, rows, places["pen_down"])
    for role, column in zip(numeric, values.T, strict=True):
        if role in ("x", "y") or not np.isnan(column).all():
            given[role] = column
    return _trace(table.header, given, places)


def _places(header: list[str]) -> dict[str, int]:
    """The column that plays each role."""
    places: dict[str, int] = {}
    for place, cell in enumerate(header):
        if (role := _ROLES.get(_name(cell))) and places.setdefault(role, place) != place:
            both = " and ".join(quoted(header[each]) for each in (places[role], place))
            raise BadInput(f"The columns {both} mean the same. Remove or rename one.")
    return places


def _trace(header: list[str], given: dict[str, Column], places: dict[str, int]) -> Trace:
    if "pen_down" in given and _name(header[places["pen_down"]]) == "penup":
        given["pen_down"] = 1.0 * (given["pen_down"] == 0)
    y_up = {"yup": True, "ydown": False}.get(_name(header[places["y"]]))
    if y_up is None:
        # Tablets, the usual source of such tables, count y upward. But that is only a guess.
        given["y"] = 0.0 - given["y"]
    return Trace(**given, y_up=y_up)


def _states(table: Table, rows: list[Row], place: int) -> Column:
    """Which rows are set, by number or by word. "move" leaves the state as it was."""
    states, known = [1.0], dict(_STATES)
    for row in rows:
        word = row.cells[place].casefold()
        if word != "move" and word not in known:
            known[word] = table.parse([row], [place]).item()
        states.append(known.get(word, states[-1]))
    return np.array(states[1:])
