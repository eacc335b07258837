"""What is compared at each frame of the movement."""

import math

import numpy as np
from numba import njit
from numpy.typing import NDArray

from paraph.kinds import Floats
from paraph.traces import motion

#: The features. PACE is velocity and PUSH acceleration, both with softened lengths. Frames are
#: paired on those before VX. From SPEED up to PRESSURE come the dynamics, which no imitator sees.
X, Y, PACE_X, PACE_Y, HEADING_X, HEADING_Y, PUSH_X, PUSH_Y = range(8)
VY, LOG_SPEED, SPEEDING, TURN, AIR, GAP, SPEED, JERK_Y = range(8, 16)
VX, AY, QUICKNESS, PRESSURE, PRESSING = range(16, 21)
ROWS = 21

#: The features that change sign when the signature is turned upside down.
MIRRORED = (Y, PACE_Y, HEADING_Y, PUSH_Y, VY, AY, JERK_Y, TURN)

#: Steps of a stored feature in one unit.
STEPS = 24

#: Frames either way over which a derivative is taken, and QUICKNESS: acceleration over speed.
_REACH = 2
_NEARBY = 14
_USUAL_QUICKNESS = 20.0
#: Radians a second of a brisk turn.
_BRISK_TURN = 15.0


@njit(cache=True, nogil=True)
def derivative(values: Floats, step: float) -> Floats:
    """The rate of change along each row."""
    rows, count = values.shape
    rates = np.empty((rows, count), np.float32)
    for row in range(rows):
        for i in range(count):
            before, after = max(i - _REACH, 0), min(i + _REACH, count - 1)
            rates[row, i] = (values[row, after] - values[row, before]) / ((after - before) * step)
    return rates


@njit(cache=True, nogil=True)
def usual_length(vectors: Floats, air: Floats) -> float:
    """The mean length of (2, frames) vectors while the pen is on the paper."""
    total = weight = 1e-9
    for i in range(len(air)):
        total += (1 - air[i]) * math.sqrt(vectors[0, i] ** 2 + vectors[1, i] ** 2)
        weight += 1 - air[i]
    return total / weight


@njit(cache=True, nogil=True, error_model="numpy")
def local_features(frames: Floats, step: float) -> Floats:
    """(rows, frames) features, each with a spread of about 1."""
    velocity, air = frames[motion.VX :], frames[motion.AIR]
    rates = derivative(frames, step)
    push = rates[motion.VX :]
    jerk = derivative(push, step)
    usual_speed = usual_length(velocity, air)
    out = np.zeros((ROWS, len(air)), np.float32)
    forces = np.empty(len(air), np.float32)
    for i in range(len(air)):
        vx, vy = velocity[0, i] / usual_speed, velocity[1, i] / usual_speed
        ax, ay = push[0, i] / usual_speed, push[1, i] / usual_speed
        speed = math.sqrt(vx * vx + vy * vy)
        forces[i] = math.sqrt(ax * ax + ay * ay)
        # Square roots keep the few fast strokes from drowning the many slow ones.
        pace, force = math.sqrt(speed + 1e-6), math.sqrt(forces[i] + 1e-6)
        out[X, i], out[Y, i] = frames[motion.X, i], frames[motion.Y, i]
        out[PACE_X, i], out[PACE_Y, i] = vx / pace, vy / pace
        out[HEADING_X, i], out[HEADING_Y, i] = 1.5 * vx / (speed + 0.1), 1.5 * vy / (speed + 0.1)
        out[PUSH_X, i], out[PUSH_Y, i] = ax / force, ay / force
        out[VY, i], out[SPEED, i], out[LOG_SPEED, i] = vy, speed, math.log(speed + 0.15)
        out[SPEEDING, i] = (vx * ax + vy * ay) / (speed + 0.15) ** 2
        out[JERK_Y, i] = jerk[1, i] / math.sqrt(abs(jerk[1, i]) + 1e-6)
        turn = (vx * ay - vy * ax) / (speed + 0.1) ** 2 / _BRISK_TURN
        out[TURN, i] = 1.5 * turn / math.sqrt(1 + turn * turn)
        out[AIR, i], out[GAP, i] = 2 * air[i], frames[motion.GAP, i]
        out[VX, i], out[AY, i] = 1.5 * vx * (1 - air[i]), ay
        out[PRESSURE, i], out[PRESSING, i] = frames[motion.PRESSURE, i], rates[motion.PRESSURE, i]
    for i in range(len(air)):
        pushed = moved = 1e-6
        for j in range(max(i - _NEARBY, 0), min(i + _NEARBY + 1, len(air))):
            pushed += (_NEARBY + 1 - abs(i - j)) * forces[j]
            moved += (_NEARBY + 1 - abs(i - j)) * (out[SPEED, j] + 0.05)
        out[QUICKNESS, i] = 2 * math.log(pushed / moved / _USUAL_QUICKNESS)
    for row in range(len(out)):
        if row not in (HEADING_X, HEADING_Y, TURN, AIR, GAP, VX, QUICKNESS):
            _standardise(out[row])
    return out


@njit(cache=True, nogil=True)
def _standardise(values: Floats) -> None:
    mean = variance = 0.0
    for value in values:
        mean += value / len(values)
    for value in values:
        variance += (value - mean) ** 2 / len(values)
    scale = 1 / math.sqrt(variance) if variance > 0 else 0.0
    for i in range(len(values)):
        values[i] = (values[i] - mean) * scale


@njit(cache=True, nogil=True)
def as_bytes(local: Floats) -> NDArray[np.uint8]:
    """(frames, rows) features as they are stored and compared, with 128 for zero."""
    out = np.empty((local.shape[1], ROWS), np.uint8)
    for row in range(ROWS):
        for i in range(len(out)):
            out[i, row] = min(max(local[row, i] * STEPS + 128.5, 1.0), 255.0)
    return out
