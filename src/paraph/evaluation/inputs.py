"""One writer's signatures, read once and altered as the protocol asks."""

from collections.abc import Callable
from dataclasses import replace
from enum import IntEnum
from functools import cached_property, partial

import cv2
import numpy as np
from numpy.typing import NDArray

from paraph.errors import BadInput, NoSignature, ParaphError
from paraph.evaluation.protocol import Alteration, Case, Draw
from paraph.intake import Intake, gather
from paraph.reading import Source
from paraph.signatures import Scan, Signature, Trace
from paraph.verification import Reference, Verifier

#: The errors by which the product refuses one input. Any other stops the evaluation.
REFUSALS = (BadInput, NoSignature)

#: An input, or why it could not be read.
Loaded = Intake | ParaphError


class Truth(IntEnum):
    """Who wrote a questioned signature: the writer, an imitator, or someone signing as themself."""

    GENUINE = 0
    SKILLED = 1
    RANDOM = 2


class Inputs:
    """What a case enrols and questions. Files are read when first needed."""

    def __init__(self, case: Case) -> None:
        self._case = case
        self._read: dict[int, Loaded] = {}
        self._altered: dict[tuple[int, Truth | None], Loaded] = {}

    def questioned(self, truth: Truth, index: int) -> Loaded:
        case = self._case
        return self._get(
            (case.writer.genuine, case.writer.forged, case.strangers)[truth][index], truth
        )

    def offered(
        self, verifier: Verifier, draw: Draw
    ) -> tuple[list[Reference], list[tuple[str, bool]]]:
        """The references to enrol, and for each refused one why, and whether it is a forgery."""
        writer, usable, refused = self._case.enrolled, [], []
        sources = [(writer.genuine[index], False) for index in draw.references]
        for source, forgery in sources + [(writer.forged[index], True) for index in draw.known]:
            loaded = self._get(source, None)
            if isinstance(loaded, ParaphError):
                refused.append((str(loaded), forgery))
                continue
            try:
                for signature in loaded.signatures:
                    verifier.probe(signature)
                    usable.append(Reference(signature, forgery=forgery))
            except REFUSALS as error:
                refused.append((named(error, loaded), forgery))
        return usable, refused

    def _get(self, source: Source, truth: Truth | None) -> Loaded:
        key = id(source), truth
        if key not in self._altered:
            loaded = self._load(source)
            if isinstance(loaded, Intake) and (alter := self._alteration(truth)):
                loaded = replace(loaded, signatures=tuple(map(alter, loaded.signatures)))
            self._altered[key] = loaded
        return self._altered[key]

    def _load(self, source: Source) -> Loaded:
        if id(source) not in self._read:
            try:
                self._read[id(source)] = gather(source)
            except REFUSALS as error:
                self._read[id(source)] = error
        return self._read[id(source)]

    def _alteration(self, truth: Truth | None) -> Callable[[Signature], Signature] | None:
        """References, whose `truth` is None, are only ever binarised."""
        alteration = self._case.protocol.alteration
        if alteration == Alteration.BINARISED:
            return binarised
        if alteration is None or truth is None:
            return None
        if alteration == Alteration.TONES_SWAPPED:
            tones = self._class_tones[truth == Truth.GENUINE]
            return None if tones is None else partial(toned, tones=tones)
        return thinned if alteration == Alteration.THINNED else untimed

    @cached_property
    def _class_tones(self) -> list[NDArray[np.float64] | None]:
        """The mean ink and paper tones of the writer's genuine scans, then of the forged ones."""
        means = []
        for sources in (self._case.writer.genuine, self._case.writer.forged):
            intakes = (each for each in map(self._load, sources) if isinstance(each, Intake))
            found = [_tones(s) for each in intakes for s in each.signatures if isinstance(s, Scan)]
            means.append(np.mean(found, axis=0) if found else None)
        return means


def named(error: ParaphError, intake: Intake) -> str:
    """Why an input was refused, with its name."""
    return str(error) if str(error).startswith(intake.name) else f"{intake.name}: {error}"


def binarised(signature: Signature) -> Signature:
    """A scan in black and white only."""
    if not isinstance(signature, Scan):
        return signature
    return replace(signature, pixels=_two_level(_grey(signature)))


def toned(signature: Signature, tones: NDArray[np.float64]) -> Signature:
    """A scan with its greys stretched so that its ink and paper have these two tones."""
    if not isinstance(signature, Scan):
        return signature
    ink, paper = _tones(signature)
    levels = tones[0] + (np.arange(256) - ink) * (tones[1] - tones[0]) / max(paper - ink, 1.0)
    return replace(signature, pixels=levels.round().clip(0, 255).astype(np.uint8)[_grey(signature)])


def thinned(signature: Signature) -> Signature:
    """A trace with only the points that a browser's signature pad would keep."""
    from paraph.traces import thin

    return thin(signature) if isinstance(signature, Trace) and signature.timed else signature


def untimed(signature: Signature) -> Signature:
    """A trace with its times removed."""
    if not isinstance(signature, Trace):
        return signature
    y_up = False if signature.upright else None
    return Trace(signature.x, signature.y, stroke=signature.stroke, y_up=y_up)


def _grey(scan: Scan) -> NDArray[np.uint8]:
    pixels = scan.pixels
    return pixels if pixels.ndim == 2 else np.asarray(cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY))


def _two_level(grey: NDArray[np.uint8]) -> NDArray[np.uint8]:
    return np.asarray(cv2.threshold(grey, 0, 255, cv2.THRESH_BINARY | cv2.THRESH_OTSU)[1])


def _tones(scan: Scan) -> tuple[float, float]:
    grey = _grey(scan)
    light = _two_level(grey) > 0
    ink, paper = (
        float(grey[part].mean() if part.any() else grey.mean()) for part in (~light, light)
    )
    return ink, paper
