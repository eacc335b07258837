"""Fuzz the pen readers, and all that a trace passes through after them.

    pip install atheris
    python fuzz/pen.py -max_total_time=60 -max_len=2000 -timeout=20 [FOLDER of more samples]

Anything but a trace, None or a one-line ParaphError is a find, and so is a warning. Add each find
to FINDS in tests/reading/pen/test_hostile.py.
"""

import inspect
import runpy
import sys
import tempfile
import warnings
from pathlib import Path

import atheris
import numpy as np

from paraph.drawing import draw
from paraph.errors import ParaphError
from paraph.reading import pen
from paraph.signatures import Trace
from paraph.synthetic import Signer
from paraph.verification import Model

WRITERS = runpy.run_path(str(Path(__file__).parents[1] / "tests/reading/pen/conftest.py"))[
    "WRITERS"
]
KIND = Model.shipped().describers["trace"].kind
REFERENCE = KIND.describe(Signer(0).trace())


def check(data: bytes) -> None:
    try:
        if (trace := pen.read_pen(data)) is None:
            return
        assert Trace.from_bytes(trace.to_bytes()).digest == trace.digest
        draw(trace, size=60)
        found = KIND.describe(trace)
    except ParaphError as error:
        assert len(str(error).splitlines()) == 1
        return
    assert np.isfinite([*found.summary, *found.traits]).all()
    assert np.isfinite(KIND.align(found, REFERENCE).distances[:2]).all()
    KIND.copies(found.fingerprint, REFERENCE.fingerprint[None])


def instrument() -> None:
    """Follow coverage in the readers' plain Python. Numba cannot compile instrumented code."""
    for name, module in list(sys.modules.items()):
        if name.startswith(("paraph.reading.pen", "paraph.reading.tables", Trace.__module__)):
            for value in vars(module).values():
                for member in vars(value).values() if inspect.isclass(value) else [value]:
                    if inspect.isfunction(member) and member.__module__ == name:
                        atheris.instrument_func(member)


def main() -> None:
    whole = Signer(0).trace()
    columns = (whole.x, whole.y, whole.t, whole.pressure, whole.stroke)
    short = Trace(*(column[:80:4] for column in columns))
    with tempfile.TemporaryDirectory() as samples:
        for name, write in WRITERS.items():
            Path(samples, name).write_bytes(write(short))
            check(write(short))
        instrument()
        warnings.simplefilter("error")
        atheris.Setup([sys.argv[0], samples, *sys.argv[1:]], check)
        atheris.Fuzz()


if __name__ == "__main__":
    main()
