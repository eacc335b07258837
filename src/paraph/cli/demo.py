"""`paraph demo`: the real pipeline, on files of made-up signers, in a scratch registry."""

import shlex
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from paraph.cli.options import Json
from paraph.cli.output import note, say, say_json
from paraph.cli.results import say_result
from paraph.errors import Conflict

if TYPE_CHECKING:
    from paraph.registry import Registry
    from paraph.signatures import Scan, Trace

app = typer.Typer()

_PEOPLE = ("alice", "bob", "carol")
_REFERENCES = 5
_SKETCH_COLUMNS, _SKETCH_LINES = 56, 5

_LEGEND = """\
A score of +2 means that genuine is 100 times as likely as a skilled imitation; -2, the reverse.
Review means that Paraph does not know, and a person should look."""

_NEXT = """\
On your own files (pictures, PDFs or pen recordings):

  paraph enroll alice a1.png a2.png a3.png    store references
  paraph verify alice cheque.jpg              accept, review or reject; --report why.html
  paraph compare cheque.jpg a1.png a2.png     the same, with no registry
  paraph batch checks.csv -o results.csv      a table of checks, on all cores
  paraph serve                                the API and the review desk"""


@app.command()
def demo(
    keep: Annotated[
        Path | None,
        typer.Option(metavar="FOLDER", help="Keep the files and the registry in this new folder."),
    ] = None,
    seed: Annotated[int, typer.Option(min=0, help="Another seed gives other signers.")] = 0,
    as_json: Json = False,
) -> None:
    """See Paraph work on synthetic signers. Your own registry is not touched."""
    from paraph.registry import Registry

    with _folder(keep) as folder, Registry(folder / "demo.db") as registry:
        note("Starting. The first run after installing compiles some code, and takes longer.")
        record = _Demo(registry, folder, seed, shown=not as_json).run()
    if as_json:
        say_json(record)
        return
    for line in _NEXT.splitlines():
        say(line)
    say()
    if keep:
        say(f"Try them in {keep}, such as:")
        say(f"  cd {shlex.quote(str(keep))} && paraph batch checks.csv -o results.csv --db demo.db")
    else:
        say("`paraph demo --keep FOLDER` leaves these files to try them on.")


@contextmanager
def _folder(keep: Path | None) -> Iterator[Path]:
    if keep is None:
        with tempfile.TemporaryDirectory(prefix="paraph-demo-") as scratch:
            yield Path(scratch)
        return
    keep.mkdir(parents=True, exist_ok=True)
    if any(keep.iterdir()):
        raise Conflict(f"{keep} is not empty. Name a new folder.")
    yield keep


class _Demo:
    """Writes each signature to a file and hands that to the registry, as a user would."""

    def __init__(self, registry: "Registry", folder: Path, seed: int, shown: bool) -> None:
        from paraph.synthetic import Signer

        self._registry = registry
        self._folder = folder
        self._shown = shown
        first = seed * (len(_PEOPLE) + 1)
        *enrolled, self._stranger = (Signer(first + n) for n in range(len(_PEOPLE) + 1))
        self._signers = dict(zip(_PEOPLE, enrolled, strict=True))

    def run(self) -> dict[str, Any]:
        alice, bob, carol = self._signers.values()
        self._say("These signers are synthetic. The checks are real, and run as you watch.")
        self._enrol()
        new = _REFERENCES  # the first act of signing that was not enrolled
        self._say("", "Are these alice's?")
        checks = [
            self._check("alice", "genuine.png", "a new signature of hers", alice.scan(new)),
            self._check("alice", "imitation.png", "a skilled imitation", alice.forged_scan(0)),
            self._check("alice", "wrong.png", "bob's signature", bob.scan(new)),
            self._check("alice", "copy.png", "a copy of a reference", alice.scan(0), sketch=False),
        ]
        self._say("", "Are these pen recordings carol's?")
        checks += [
            self._check("carol", "pen-genuine.csv", "a new signature of hers", carol.trace(new)),
            self._check("carol", "pen-imitation.csv", "a skilled imitation", carol.forged_trace(0)),
        ]
        self._say("", "Whose are these?", "")
        identified = [
            self._identify("unknown.png", "bob's", bob.scan(new + 1)),
            self._identify("stranger.png", "a stranger's", self._stranger.scan(0)),
        ]
        self._say("", *_LEGEND.splitlines(), "")
        rows = "".join(f"{each['person']},{each['file']}\n" for each in checks)
        (self._folder / "checks.csv").write_text(f"person,file\n{rows}")
        return {"synthetic": True, "checks": checks, "identifications": identified}

    def _enrol(self) -> None:
        for person, signer in self._signers.items():
            sign, ending = (signer.trace, "csv") if person == "carol" else (signer.scan, "png")
            files = [
                self._save(f"people/{person}/{n + 1}.{ending}", sign(n)) for n in range(_REFERENCES)
            ]
            self._registry.enroll(person, files)
        self._say(
            "",
            f"Enrolled alice and bob from {_REFERENCES} scans each, "
            f"and carol from {_REFERENCES} pen recordings. One of alice's:",
            "",
        )
        self._say(*_sketch(self._signers["alice"].scan(0)))

    def _check(
        self, person: str, name: str, truth: str, signature: "Scan | Trace", sketch: bool = True
    ) -> dict[str, Any]:
        from paraph.signatures import Scan

        result = self._registry.verify(person, self._save(name, signature))
        self._say("", f"  {name}, {truth}")
        if sketch and isinstance(signature, Scan):
            self._say(*_sketch(signature))
        if self._shown:
            say_result(result, indent="    ")
        return {"person": person, "file": name, "truth": truth, **result.to_dict()}

    def _identify(self, name: str, truth: str, scan: "Scan") -> dict[str, Any]:
        found = self._registry.identify(self._save(name, scan))
        self._say(f"  {name}, {truth}: {found.person or 'nobody'}")
        return {"file": name, "truth": truth, **found.to_dict()}

    def _save(self, name: str, signature: "Scan | Trace") -> Path:
        from paraph.signatures import Scan

        path = self._folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(signature.to_bytes() if isinstance(signature, Scan) else _csv(signature))
        return path

    def _say(self, *lines: str) -> None:
        for line in lines if self._shown else ():
            say(line)


def _csv(trace: "Trace") -> bytes:
    assert trace.t is not None
    points = zip(trace.t, trace.x, trace.y, trace.stroke, strict=True)
    lines = (f"{t:.1f},{x:.4f},{y:.4f},{stroke}\n" for t, x, y, stroke in points)
    return f"t,x,y down,stroke\n{''.join(lines)}".encode()


def _sketch(scan: "Scan") -> list[str]:
    """The signature in Braille characters, of two by four dots each, where they can be printed."""
    import cv2
    import numpy as np

    if not (sys.stdout.encoding or "").lower().startswith("utf"):
        return []
    x, y, width, height = cv2.boundingRect((scan.pixels < 128).astype(np.uint8))
    scale = min(2 * _SKETCH_COLUMNS / width, 4 * _SKETCH_LINES / height)
    columns, lines = max(1, round(width * scale / 2)), max(1, round(height * scale / 4))
    crop = scan.pixels[y : y + height, x : x + width]
    dots = cv2.resize(crop, (2 * columns, 4 * lines), interpolation=cv2.INTER_AREA) < 215
    bits = np.array([[1, 8], [2, 16], [4, 32], [64, 128]])
    codes = np.einsum("iajb,ab->ij", dots.reshape(lines, 4, columns, 2), bits)
    return ["    " + "".join(chr(0x2800 + c) if c else " " for c in row).rstrip() for row in codes]
