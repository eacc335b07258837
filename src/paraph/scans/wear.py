"""The same act of signing as a poorer scan would show it, to learn what does not matter."""

import cv2
import numpy as np

from paraph.scans.ink import extract_ink
from paraph.scans.ink_paper import darkness, resized, to_grey, tones
from paraph.signatures import Scan


def worn(scan: Scan) -> Scan:
    """Smaller, and perhaps in a broader pen, blurred, grainy, two-level or cleaned of a rule.

    The choices are seeded by the scan itself.
    """
    rng = np.random.default_rng(int(scan.digest[:8], 16))
    _, _, width, height = extract_ink(scan).box
    dark = darkness(to_grey(scan.pixels), 61)
    paper, _, firm = tones(dark)
    dark = cv2.addWeighted(dark, 220 / firm, dark, 0, -220 * paper / firm)
    scale = min(np.exp(rng.uniform(np.log(85), np.log(300))) / np.sqrt(width * height), 1)
    if rng.random() < 0.5:
        pen = round(rng.uniform(0.3, 1.2) / scale) + 1
        dark = cv2.dilate(dark, np.ones((pen, pen), np.uint8))
    dark = np.pad(resized(dark, scale), 12)
    if rng.random() < 0.3:
        dark = cv2.GaussianBlur(dark, (0, 0), rng.uniform(0.4, 0.9))
    if rng.random() < 0.4:
        dark = cv2.add(dark, rng.normal(8, rng.uniform(1, 4), dark.shape), dtype=cv2.CV_8U)
    elif rng.random() < 0.25 and scale * np.sqrt(width * height) > 150:
        dark = cv2.threshold(dark, 0, 255, cv2.THRESH_OTSU)[1]
    if rng.random() < 0.3:
        # Strokes that cross a rule come away with stubs of it, or with gaps.
        row = int(len(dark) * rng.uniform(0.4, 0.85))
        band = dark[row : row + rng.integers(1, 4)]
        band[:] = cv2.dilate(band, np.ones((5, 4), np.uint8)) * (rng.random() < 0.6)
    return Scan(np.asarray(255 - dark, np.uint8))
