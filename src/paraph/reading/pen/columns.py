"""A table with one row for each point, and columns known by their names."""

import re
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from paraph.errors import BadInput, TooLarge
from paraph.reading.cells import quoted
from paraph.reading.tables import NotATable, Row, Table, open_table
from paraph.signatures.trace import MAX_POINTS, Trace, check_count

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
_STATES = dict.fromkeys(("1", "true", "yes", "down"), 1.0)
_STATES |= dict.fromkeys(("0", "false", "no", "up"), 0.0)


def read(data: bytes, max_bytes: int) -> Trace | None:
    """Read a table that has the columns x and y, or return None."""
    found = False
    try:
        with open_table(data, _is_header, max_bytes) as table:
            found = True
            if len(data) > max_bytes:
                raise TooLarge(f"The table is larger than the limit of {max_bytes >> 20} MiB.")
            return _trace(table)
    except NotATable:
        if found:
            raise
        return None


def _name(key: str) -> str:
    """A column's name without its unit or punctuation: "Time [ms]" is time."""
    return _UNIT.sub("", key[:40]).replace(" ", "").replace("-", "").lstrip("#")


def _is_header(keys: list[str]) -> bool:
    names = (_name(key) for key in keys if "x" in key or "y" in key)
    return {"x", "y"} <= set(map(_ROLES.get, names))


def _trace(table: Table) -> Trace:
    names = [_name(key) for key in table.keys]
    places: dict[str, int] = {}
    for place, name in enumerate(names):
        if (role := _ROLES.get(name)) and places.setdefault(role, place) != place:
            both = " and ".join(quoted(table.header[each]) for each in (places[role], place))
            raise BadInput(f"The columns {both} mean the same. Remove or rename one.")
    state = places.pop("pen_down", None)
    down = None
    if state is None:
        _, values = table.numbers(list(places.values()), blank=True, max_rows=MAX_POINTS)
    else:
        rows = list(islice(table, MAX_POINTS + 1))
        check_count(len(rows))
        values = table.parse(rows, list(places.values()), blank=True)
        down = _states(table, rows, state) != (names[state] == "penup")
    given = dict(zip(places, values.T, strict=True))
    x, y = given.pop("x"), given.pop("y")
    given = {role: column for role, column in given.items() if not np.isnan(column).all()}
    # Tablets, the usual source of such tables, count y upward. Unless the header says which way,
    # that is only a guess.
    y_up = {"yup": True, "ydown": False}.get(names[places["y"]])
    return Trace(x, -y if y_up is None else y, **given, pen_down=down, y_up=y_up)


def _states(table: Table, rows: list[Row], place: int) -> NDArray[np.bool_]:
    """Which rows are set, by number or by word. "move" leaves the state as it was."""
    states = [1.0]
    for row in rows:
        word = row.cells[place].casefold()
        state = states[-1] if word == "move" else _STATES.get(word)
        states.append(table.parse([row], [place]).item() if state is None else state)
    return np.array(states[1:], np.bool_)
