import numpy as np

from paraph.drawing import draw
from paraph.signatures import Trace

STEPS = np.arange(0.0, 101, 5)
#: An L: down the left side, then along the bottom.
X, Y = np.r_[0 * STEPS, STEPS / 2], np.r_[STEPS, 0 * STEPS + 100]


def test_a_trace_is_drawn_upright_and_to_size():
    pixels = draw(Trace(X, Y), size=200, margin=10).pixels
    assert pixels.shape == (220, 120)
    assert (pixels[210, 80], pixels[10, 80], pixels[100, 10]) == (0, 255, 0)


def test_units_origin_and_a_stray_point_do_not_show():
    moved = Trace(np.r_[X * 8 + 64, 9000], np.r_[-Y * 8, 9000], y_up=True)
    assert draw(moved).digest == draw(Trace(X, Y)).digest


def test_a_dot_is_drawn_and_a_lift_is_not():
    pixels = draw(Trace([*X, 50], [*Y, 50], stroke=[*0 * X, 1]), size=200, margin=10).pixels
    assert (pixels[110, 110], pixels[160, 110]) == (0, 255)
