"""A trace's frames in its own coordinates, for showing where it differs from another."""

from typing import NamedTuple

import numpy as np

from paraph.signatures.strokes import Flags, tidy
from paraph.signatures.trace import Column, Trace
from paraph.traces import motion


class Profile(NamedTuple):
    """One value for each region of the trace's description."""

    x: Column
    y: Column
    #: In radii of the signature a second, so that size does not show.
    speed: Column
    pressure: Column | None
    pen_down: Flags


def profile(trace: Trace) -> Profile:
    movement = motion.follow(tidy(trace))
    frames = movement.frames.astype(np.float64)
    centre_x, centre_y, radius = movement.placement
    return Profile(
        x=frames[motion.X] * radius + centre_x,
        y=frames[motion.Y] * radius + centre_y,
        speed=np.hypot(frames[motion.VX], frames[motion.VY]),
        pressure=None if trace.pressure is None else frames[motion.PRESSURE],
        pen_down=frames[motion.AIR] < 0.5,
    )
