"""Every command and library call, on a small input and on one ten times the size.

    python benchmarks/commands.py [--only WORD] [--slow] [--memory]

Commands run in this process, so the times leave out Python's start and the imports. A ratio well
above 10 is a fault; so is one well above 1 where the job itself has not grown.
"""

import argparse
import contextlib
import io
import itertools
import shutil
import tempfile
import time
import tracemalloc
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from PIL import Image
from threadpoolctl import threadpool_limits

import paraph
from paraph.batch import enroll_all, run_batch
from paraph.cli import main as paraph_main
from paraph.synthetic import Signer

PEOPLE, REFERENCES, ROWS = 6, 3, 20
SCALES = (1, 10)
_NAMES = itertools.count()
signer = cache(Signer)


class Case(NamedTuple):
    name: str
    grows: str
    job: Callable[[], object]
    #: Run before each timing, and not timed.
    prepare: Callable[[], object] = lambda: None


def command(line: str) -> None:
    """Run a command line, in which each `{}` is a name not used before."""
    arguments = line.replace("{}", f"new-{next(_NAMES)}").split()
    with (
        contextlib.redirect_stdout(io.StringIO()),
        contextlib.redirect_stderr(io.StringIO()) as err,
    ):
        status = paraph_main(arguments)
    if status == 2:
        raise SystemExit(f"paraph {line}: {err.getvalue()}")


def save(path: str, data: bytes) -> None:
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_bytes(data)


def pen(act: int, points: int) -> bytes:
    trace = signer(0).trace(act)
    at, known = np.linspace(0, len(trace) - 1, points), np.arange(len(trace))
    columns = [np.interp(at, known, each) for each in (trace.t, trace.x, trace.y)]
    text = io.BytesIO()
    table = np.column_stack([*columns, trace.stroke[at.astype(int)]])
    np.savetxt(text, table, "%.4f", ",", header="t,x,y down,stroke", comments="")
    return text.getvalue()


def furnish(scale: int) -> None:
    """Fill the current folder with every input, at this scale."""
    for seed in range(PEOPLE * scale):
        for act in range(5):
            save(f"people/p{seed}/genuine/{act}.png", signer(seed).scan(act).to_bytes())
        save(f"people/p{seed}/forged/0.png", signer(seed).forged_scan(0).to_bytes())
    for act in range(REFERENCES * scale):
        save(f"many/{act}.png", signer(0).scan(act).to_bytes())
    for act in range(6):
        save(f"pens/{act}.csv" if act else "pen.csv", pen(act, 400 * scale))
    rows = range(ROWS * scale)
    for row in rows:
        save(f"in/{row}.png", signer(row % PEOPLE).scan(100 + row).to_bytes())
    lines = "".join(f"p{row % PEOPLE},in/{row}.png\n" for row in rows)
    Path("checks.csv").write_text(f"person,file\n{lines}")
    with Image.open("in/0.png") as crop:
        crop.resize([round(side * scale**0.5) for side in crop.size]).save("large.png")
        page = Image.new("L", (1240, 1754), 255)
        page.paste(crop, (300, 1100))
    page.save("pages.pdf", save_all=True, append_images=[page] * (scale - 1), resolution=150)
    with paraph.Registry("r.db") as registry:
        enroll_all(registry, "people", workers=1)
        registry.enroll("many", sorted(Path("many").iterdir()))
        registry.enroll("pen", sorted(Path("pens").iterdir()))
        run_batch(registry, "checks.csv", "results.csv", workers=1)
        registry.export("backup.paraph")
    shipped = paraph.Model.shipped()
    paraph.Model(shipped.describers, shipped.routes, {"name": "another"}).save("other.model")


def commands(slow: bool) -> Iterator[Case]:
    def copy() -> None:
        shutil.copy("r.db", "copy.db")

    def case(name: str, grows: str, line: str) -> Case:
        prepare = copy if "copy.db" in line else lambda: None
        return Case(f"paraph {name}", grows, lambda: command(line), prepare)

    with paraph.Registry("r.db") as registry:
        reference = registry.show("many").references[0].id
    yield case("enroll", "references", "enroll new many --db copy.db")
    yield case("enroll", "points", "enroll new pens --db copy.db")
    yield case("enroll --from", "people", "enroll --from people --workers 1 --db {}.db")
    yield case("verify", "people", "verify p0 in/0.png --db r.db")
    yield case("verify", "references", "verify many in/0.png --db r.db")
    yield case("verify", "pixels", "verify p0 large.png --db r.db")
    yield case("verify", "points", "verify pen pen.csv --db r.db")
    yield case("verify", "pages", "verify p0 pages.pdf --db r.db")
    yield case("verify --report", "references", "verify many in/0.png --report r.html --db r.db")
    yield case("compare", "references", "compare in/0.png many")
    yield case("identify", "people", "identify in/0.png --db r.db")
    yield case("locate", "pages", "locate pages.pdf")
    for ending in ("csv", "xlsx", "jsonl"):
        line = f"batch checks.csv -o {{}}.{ending} --workers 1 --db copy.db"
        yield case(f"batch to {ending}", "rows", line)
    yield case("outcomes", "rows", "outcomes results.csv -o {}.csv --db r.db")
    yield case("people", "people", "people --db r.db")
    yield case("show", "references", "show many --db r.db")
    yield case("history --json", "events", "history --json --db r.db")
    yield case(
        "references remove", "references", f"references remove many {reference} --db copy.db"
    )
    yield case("erase", "people", "erase p1 --yes --db copy.db")
    yield case("model use", "people", "model use other.model --db copy.db")
    yield case("export", "people", "export {}.paraph --db r.db")
    yield case("import", "people", "import backup.paraph --db {}.db")
    if slow:
        yield case("evaluate", "people", "evaluate people --references 3 --workers 1")
        yield case("train", "people", "train people -o {}.model")


def calls(registry: paraph.Registry) -> Iterator[Case]:
    many = sorted(Path("many").iterdir())

    def case(name: str, grows: str, *arguments: object, **options: object) -> Case:
        call = getattr(registry, name)
        return Case(f"Registry.{name}", grows, lambda: call(*arguments, **options))

    yield Case("Registry()", "people", lambda: paraph.Registry("r.db").close())
    yield Case("Registry.enroll", "references", lambda: registry.enroll(str(next(_NAMES)), many))
    yield case("verify", "people", "p0", "in/0.png")
    yield case("verify", "references", "many", "in/0.png")
    yield case("verify", "pixels", "p0", "large.png")
    yield case("verify", "points", "pen", "pen.csv")
    yield case("verify_joint", "people", ["p0", "p1", "p2"], ["in/0.png", "in/1.png"], required=2)
    yield case("identify", "people", "in/0.png")
    yield case("people", "people")
    yield case("show", "references", "many")
    yield case("references", "references", "many")
    yield case("history", "events", limit=20)
    yield case("checks", "events", waiting=True, limit=5)
    yield Case("paraph.compare", "references", lambda: paraph.compare("in/0.png", many))
    yield Case("paraph.locate", "pages", lambda: paraph.locate("pages.pdf"))


def milliseconds(case: Case) -> float:
    """The least time, of as many runs as fit in a fifth of a second."""
    timings: list[float] = []
    while sum(timings) < 0.2 and len(timings) < 20:
        case.prepare()
        start = time.perf_counter()
        case.job()
        timings.append(time.perf_counter() - start)
    return min(timings) * 1e3


def megabytes(case: Case) -> float:
    """The peak of what Python and NumPy allocate."""
    case.prepare()
    tracemalloc.start()
    case.job()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", default="", help="only the cases with this in their name")
    parser.add_argument("--slow", action="store_true", help="also evaluate and train")
    parser.add_argument("--memory", action="store_true", help="peak memory instead of time")
    options = parser.parse_args()
    threadpool_limits(1)
    cv2.setNumThreads(1)

    unit, measure = ("MB", megabytes) if options.memory else ("ms", milliseconds)
    figures: dict[tuple[str, str], list[float]] = {}
    for scale in SCALES:
        with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
            furnish(scale)
            shutil.copy("r.db", "calls.db")
            with paraph.Registry("calls.db") as registry:
                for case in itertools.chain(commands(options.slow), calls(registry)):
                    if options.only not in case.name:
                        continue
                    if scale == 1:  # load the code first
                        case.prepare()
                        case.job()
                    figures.setdefault(case[:2], []).append(measure(case))

    print(f"Small: {PEOPLE} people, {REFERENCES} references, {ROWS} rows, 400 points, 1 page.\n")
    print(f"| Call | Ten times the | Small, {unit} | Ten times, {unit} | Ratio |")
    print("|---|---|--:|--:|--:|")
    for (name, grows), (small, large) in figures.items():
        print(f"| `{name}` | {grows} | {small:.1f} | {large:.1f} | {large / small:.1f} |")


if __name__ == "__main__":
    main()
