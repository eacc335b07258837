"""Experiment 7: the product's own two stages, against both kinds of forgery."""

import time
from collections import defaultdict
from collections.abc import Callable
from functools import partial

import numpy as np

from paraph.evaluation.metrics import eer
from paraph.lab.thesis.findings import Chart, Claim, Finding, below, by_seed
from paraph.lab.thesis.sample import Sample, shuffled
from paraph.verification import Model, Probe, Reference, Template, Verifier

_COUNTS = (1, 3, 5, 12)
#: Signatures of each class that are questioned for one writer under one seed.
_ASKED = 6

#: For each class of signature, pairs of the screen's output and the final score.
Scores = dict[str, list[tuple[float, float]]]


def stages(sample: Sample, seeds: int, model: Model) -> Finding:
    fewest = min(len(hand.genuine) for hand in sample.hands)
    counts = [count for count in _COUNTS if count + 2 <= fewest]
    scores = _scores(sample, model, counts, seeds)
    runs = {
        count: by_seed([_error_rates(scores[count, seed]) for seed in range(seeds)])
        for count in counts
    }
    five, unit = runs[5], "EER with 5 references, %"
    kinds = {kind: five[f"Both, {kind}"] for kind in ("random", "skilled")}
    depths = {"both stages": five["Both, skilled"], "stage 1": five["Stage 1, skilled"]}
    ends = {f"{count} enrolled": runs[count]["Both, skilled"] for count in (counts[-1], 1)}
    claims = [
        below("Random forgeries are easier than skilled ones", unit, kinds),
        below("A second stage helps against skilled forgeries", unit, depths),
        _speed(sample, model),
        below("More references help", "EER skilled, %", ends),
    ]
    lines = {
        name: (
            [float(count) for count in counts],
            [float(run[name].mean()) for run in runs.values()],
        )
        for name in five
    }
    return Finding(
        "Two stages, and the number of references",
        "The product enrols each writer from genuine signatures alone. The figures are EERs in %, "
        "of the screen's output (stage 1) and of the final score (both stages). "
        "Times leave out describing the signature.",
        {f"{count} enrolled": run for count, run in runs.items()},
        claims,
        Chart("references", "EER, %", lines),
    )


def _screen(model: Model, template: Template, probe: Probe) -> float:
    population = model.describer(probe.space).population
    styles = template.profiles[template.require_space(probe.signature)].styles
    return max(style.screen.output(probe.summary, population) for style in styles)


def _enrol(verifier: Verifier, probes: list[Probe]) -> Template:
    return verifier.template([Reference(probe.signature) for probe in probes])


def _scores(
    sample: Sample, model: Model, counts: list[int], seeds: int
) -> dict[tuple[int, int], Scores]:
    """By count and seed. Under one seed, every count meets the same questioned signatures."""
    scores: dict[tuple[int, int], Scores] = defaultdict(lambda: defaultdict(list))
    for index, hand in enumerate(sample.hands):
        verifier = Verifier(model, remember=True)
        others = [other.genuine[0] for other in sample.hands if other is not hand]
        for seed in range(seeds):
            rng = np.random.default_rng([seed, index])
            genuine, random, skilled = (
                shuffled(p, rng) for p in (hand.genuine, others, hand.forged)
            )
            asked = {"genuine": genuine[counts[-1] :], "random": random, "skilled": skilled}
            for count in counts:
                template = _enrol(verifier, genuine[:count])
                for kind, probes in asked.items():
                    scores[count, seed][kind] += [
                        (_screen(model, template, p), verifier.check(template, p.signature).score)
                        for p in probes[:_ASKED]
                    ]
    return scores


def _error_rates(scores: Scores) -> dict[str, float]:
    return {
        f"{name}, {kind}": 100 * eer(*(np.array(scores[each])[:, at] for each in ("genuine", kind)))
        for at, name in enumerate(("Stage 1", "Both"))
        for kind in ("random", "skilled")
    }


def _milliseconds(job: Callable[[], object]) -> float:
    timings = []
    for _ in range(3):
        start = time.perf_counter()
        job()
        timings.append(time.perf_counter() - start)
    return 1000 * min(timings)


def _speed(sample: Sample, model: Model) -> Claim:
    verifier, timings = Verifier(model, screen=False), []
    for hand in sample.hands[:6]:
        template, probe = _enrol(verifier, hand.genuine[:5]), hand.genuine[5]
        describing = _milliseconds(partial(verifier.probe, probe.signature))
        whole = _milliseconds(partial(verifier.check, template, probe.signature))
        timings.append(
            (_milliseconds(partial(_screen, model, template, probe)), whole - describing)
        )
    first, second = np.median(timings, axis=0).tolist()
    evidence = f"Milliseconds: {first:.2f} (stage 1), {second:.2f} (both); very fast is a tenth"
    return Claim("Stage 1 is very fast", first < second / 10, evidence)
