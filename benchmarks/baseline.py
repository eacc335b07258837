"""The yardstick of the benchmarks: one SigNet-shaped pass over a file, on one core.

A baseline is the time to decode a picture, threshold it by Otsu's method, resize it to 150x220 and
run it through a network of SigNet's shape in PyTorch. The weights are random; they do not affect
the time.
"""

import math
import tempfile
import time
from collections.abc import Callable
from functools import partial
from itertools import product
from pathlib import Path

import cv2


def race(
    *jobs: Callable[[], object], rounds: int, repeats: int = 1
) -> tuple[list[float], list[object]]:
    """Each job's best time and its result. They take turns, so a busy spell hits them alike.

    In its turn a job runs `repeats` times, so that a short one is also timed with warm caches.
    """
    times, results = [math.inf] * len(jobs), [None] * len(jobs)
    for _, (index, job), _ in product(range(rounds), enumerate(jobs), range(repeats)):
        start = time.perf_counter()
        results[index] = job()
        times[index] = min(times[index], time.perf_counter() - start)
    return times, results


def best_seconds(job: Callable[[], object], repeats: int = 15) -> float:
    """The shortest of several timings, after one run to warm up."""
    job()
    timings = []
    for _ in range(repeats):
        start = time.perf_counter()
        job()
        timings.append(time.perf_counter() - start)
    return min(timings)


def signet() -> Callable[[Path], object]:
    """The baseline's work on one file."""
    import torch
    from torch import nn

    torch.set_num_threads(1)

    def convolution(inputs: int, outputs: int, size: int, stride: int = 1) -> list[nn.Module]:
        padding = size // 2 if stride == 1 else 0
        return [nn.Conv2d(inputs, outputs, size, stride, padding), nn.ReLU()]

    network = nn.Sequential(
        *convolution(1, 96, 11, stride=4),
        nn.MaxPool2d(3, 2),
        *convolution(96, 256, 5),
        nn.MaxPool2d(3, 2),
        *convolution(256, 384, 3),
        *convolution(384, 384, 3),
        *convolution(384, 256, 3),
        nn.MaxPool2d(3, 2),
        nn.Flatten(),
        nn.Linear(256 * 3 * 5, 2048),
        nn.ReLU(),
        nn.Linear(2048, 2048),
    ).eval()

    def run(path: Path) -> object:
        grey = cv2.imread(str(path), cv2.IMREAD_GRAYSCALE)
        _, ink = cv2.threshold(grey, 0, 255, cv2.THRESH_BINARY_INV | cv2.THRESH_OTSU)
        picture = torch.from_numpy(cv2.resize(ink, (220, 150))).float() / 255
        with torch.inference_mode():
            return network(picture[None, None])

    return run


def ordinary_baseline(folder: Path) -> Callable[[], object]:
    """The baseline's work on a synthetic signature of ordinary size, which it saves in `folder`."""
    from paraph.synthetic import Signer

    file = folder / "signature.png"
    cv2.imwrite(str(file), Signer(0).scan(0).pixels)
    return partial(signet(), file)


def baseline_seconds() -> float:
    """One baseline, on a signature of ordinary size."""
    with tempfile.TemporaryDirectory() as folder:
        return best_seconds(ordinary_baseline(Path(folder)), 30)
