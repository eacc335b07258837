import io

import cv2
import numpy as np
import pytest
from PIL import Image

from paraph import compare
from paraph.drawing import draw
from paraph.intake import gather
from paraph.kinds import Hand
from paraph.scans import ScanKind, centre_line, learn, losses, overlay
from paraph.scans.encoding import CODE, FLUENCY, IMPORTANCE, OUTPUTS, STYLE, Encoding
from paraph.scans.episodes import episodes
from paraph.scans.line import rotation
from paraph.scans.patches import patches_of
from paraph.signatures import Scan
from paraph.synthetic import Signer
from paraph.verification import Model


@pytest.fixture(scope="module")
def kind():
    return Model.shipped().describer("scan").kind


def hands(seeds):
    return [
        Hand(
            "made up",
            [centre_line(Signer(seed).scan(act)) for act in range(4)],
            [centre_line(Signer(seed).forged_scan(act)) for act in range(2)],
        )
        for seed in seeds
    ]


def distance(kind, a, b):
    return kind.align(kind.describe(a), kind.describe(b)).distances[0]


def as_jpeg(pixels):
    file = io.BytesIO()
    Image.fromarray(pixels).save(file, "JPEG", quality=50)
    return gather(file.getvalue()).signatures[0].pixels


def tilted(pixels, degrees=4):
    return np.asarray(
        Image.fromarray(pixels).rotate(degrees, Image.BICUBIC, True, fillcolor=int(pixels[0, 0]))
    )


FORMS = {
    "margins": lambda pixels: np.pad(pixels, ((90, 10), (300, 40)), "edge"),
    "tones": lambda pixels: (90 + pixels * 0.45).astype(np.uint8),
    "enlarged": lambda pixels: cv2.resize(pixels, None, fx=2.3, fy=2.3),
    "reduced jpeg": lambda pixels: as_jpeg(
        cv2.resize(pixels, None, fx=0.7, fy=0.7, interpolation=cv2.INTER_AREA)
    ),
    "tilted": tilted,
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("seed", range(3))
def test_another_form_of_a_picture_is_a_copy_and_far_nearer_than_another_act(kind, seed, form):
    first, second = Signer(seed).scan(0), Signer(seed).scan(1)
    changed = Scan(FORMS[form](first.pixels))
    assert distance(kind, first, changed) < 0.7 * distance(kind, first, second)
    others = np.array([kind.describe(scan).fingerprint for scan in (first, second)])
    assert kind.copies(kind.describe(changed).fingerprint, others).tolist() == [True, False]


@pytest.mark.parametrize("seed", range(3))
def test_the_pen_matters_less_than_the_act(kind, seed):
    fine, broad = (draw(Signer(seed).trace(0), pen=pen) for pen in (2, 5))
    assert distance(kind, fine, broad) < 0.7 * distance(
        kind, fine, draw(Signer(seed).trace(1), pen=2)
    )


def test_alignment_is_symmetric(kind):
    a, b = (kind.describe(Signer(5).scan(act)) for act in range(2))
    there, back = kind.align(a, b), kind.align(b, a).swapped()
    for one, other in zip(there, back, strict=True):
        assert one == pytest.approx(other, abs=2e-3)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("degrees", [-7, 1, 5])
def test_tilt_beyond_two_degrees_is_measured_and_undone(kind, seed, degrees):
    line = centre_line(Signer(seed).scan(0))
    upright, askew = map(kind.describe, (line, line.warped(rotation(np.radians(degrees)))))
    found = kind.align(askew, upright)
    assert np.degrees(found.turn) == pytest.approx(-degrees, abs=0.7)
    level = kind.levelled(askew, [found])
    assert (level is None) == (degrees == 1)
    assert abs(np.degrees(kind.align(level or askew, upright).turn)) < 2.7


@pytest.mark.parametrize("seed", range(3))
def test_more_tilt_does_not_lower_the_score(seed):
    references, pixels = [*map(Signer(seed).scan, range(5))], Signer(seed).scan(5).pixels
    some, more = (compare(tilted(pixels, degrees), references).score for degrees in (5, 9))
    assert more == pytest.approx(some, abs=0.25)


def test_the_overlay_brings_a_moved_copy_onto_the_original(kind):
    first = Signer(1).scan(0)
    second = Scan(tilted(FORMS["enlarged"](first.pixels)))
    laid = overlay(first, second, kind.describe(first), kind.describe(second))
    near = cv2.dilate(laid.questioned, np.ones((7, 7), np.uint8)) > 0
    assert near[laid.reference > 127].mean() > 0.95
    columns, rows = laid.questioned_points.round().astype(int).T
    assert near[rows, columns].mean() > 0.9


@pytest.mark.parametrize("part", [IMPORTANCE, FLUENCY, STYLE, CODE])
def test_the_gradient_matches_finite_differences(part, monkeypatch):
    rng = np.random.default_rng(0)
    lines, pairs = next(episodes(hands(range(2)), rng))
    patches = [patches_of(line) for line in lines]
    features = np.concatenate([each.features for each in patches])
    outputs = features @ (rng.normal(size=(features.shape[1], OUTPUTS)) / 20).astype(np.float32)
    register, first_pairing = losses.register, []

    def loss(at):
        # The gradient takes the pairing and the gaps left by registration as given.
        turn = iter(range(len(pairs)))

        def held(likeness, places, weights):
            if len(first_pairing) == (number := next(turn)):
                first_pairing.append((register(likeness, places, weights), likeness))
            found, earlier = first_pairing[number]
            ends = np.sort([np.arange(len(weights)), found.partners], axis=0)
            costs = found.costs - (likeness - earlier)[ends[0], ends[1] - len(likeness)]
            return found._replace(measures=[costs @ weights.astype(float) / 2], costs=costs)

        monkeypatch.setattr(losses, "register", held)
        split = np.split(at, np.cumsum([len(each.points) for each in patches[:-1]]))
        encodings = [Encoding.of(*each) for each in zip(lines, patches, split, strict=True)]
        return losses.loss_and_gradient(encodings, at, pairs)

    gradient, step = loss(outputs)[1], np.zeros_like(outputs)
    step[:, part] = 1e-3 * np.sign(gradient[:, part])
    slope = (loss(outputs + step)[0] - loss(outputs - step)[0]) / 2
    assert slope > 0
    assert slope == pytest.approx((gradient * step).sum(), rel=0.03)


def test_learning_is_seeded_and_tells_new_signers_apart():
    taught = hands(range(3))
    learned = learn(taught, seed=1)
    assert all(np.array_equal(learned[name], again) for name, again in learn(taught, 1).items())
    kind, (own, other) = ScanKind(learned), hands([50, 51])
    assert distance(kind, *own.genuine[:2]) < distance(kind, own.genuine[0], other.genuine[0])
