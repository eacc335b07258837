"""Experiment 4: three ways to tell people apart, as people are added."""

import numpy as np

from paraph.lab.thesis.findings import Chart, Finding, below, by_seed
from paraph.lab.thesis.sample import Sample, shuffled, summaries
from paraph.lab.thesis.trials import MAX_EPOCHS, TARGET_ERROR, Recipe
from paraph.neural import IdentityCode, MinMax, NetworkPerPerson, SharedNetwork

_WAYS: dict[str, type[NetworkPerPerson | SharedNetwork]] = {
    "per person": NetworkPerPerson,
    "shared": SharedNetwork,
    "identity code": IdentityCode,
}
#: With more signatures to train on, all three ways make too few mistakes to be told apart.
_TAUGHT = 2


def ways(sample: Sample, seeds: int) -> Finding:
    counts = sorted({max(2, len(sample.hands) // part) for part in (8, 4, 2, 1)})
    runs = {
        count: by_seed([_run(sample, count, seed) for seed in range(seeds)]) for count in counts
    }
    shared = {f"{count} people": runs[count]["shared"] for count in (counts[0], counts[-1])}
    claims = [
        below("A network per person is most accurate", "Wrong, %", runs[counts[-1]]),
        below("A shared network worsens with more people", "Wrong, %", shared),
    ]
    lines = {
        way: ([float(count) for count in counts], [float(run[way].mean()) for run in runs.values()])
        for way in _WAYS
    }
    return Finding(
        "Three ways to recognise",
        f"Each person gives {_TAUGHT} signatures to train on. The figures are the percentages of "
        "their other signatures that are given the wrong name. Every way must name someone.",
        {f"{count} people": run for count, run in runs.items()},
        claims,
        Chart("people", "wrong name, %", lines),
    )


def _run(sample: Sample, count: int, seed: int) -> dict[str, float]:
    rng, recipe = np.random.default_rng(seed), Recipe()
    order = rng.permutation(len(sample.hands))
    everyone = [summaries(shuffled(sample.hands[at].genuine, rng)) for at in order]
    scale = MinMax.of_population(np.concatenate([rows[:_TAUGHT] for rows in everyone]))
    people = [scale(rows) for rows in everyone[:count]]
    taught = {str(index): rows[:_TAUGHT] for index, rows in enumerate(people)}
    asked = np.concatenate([rows[_TAUGHT:] for rows in people])
    truth, wrong = np.repeat(list(taught), [len(rows) - _TAUGHT for rows in people]), {}
    for name, way in _WAYS.items():
        recogniser = way([asked.shape[1], *recipe.hidden], seed=seed)
        recogniser.train(taught, epochs=MAX_EPOCHS, rate=recipe.rates, target_error=TARGET_ERROR)
        if way is NetworkPerPerson:  # it would rather answer "nobody" than guess
            named = recogniser.predict(asked).argmax(axis=1).astype(str)
        else:
            named = np.array([answer.person for answer in recogniser.recognise(asked)])
        wrong[name] = 100 * float((named != truth).mean())
    return wrong
