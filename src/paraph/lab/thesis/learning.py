"""Experiments 1, 2, 3, 5 and 6: ways to train one person's network."""

from collections.abc import Callable

import numpy as np

from paraph.lab.thesis.findings import Chart, Claim, Finding, below, brief
from paraph.lab.thesis.trials import (
    EPOCHS,
    RANDOM,
    REACHED,
    SATURATED,
    SCALINGS,
    SKILLED,
    Recipe,
    Trial,
)

Attempt = Callable[[Recipe], Trial]


def _finding(title: str, method: str, trials: dict[str, Trial], claims: list[Claim]) -> Finding:
    lines = {
        name: ([float(epoch + 1) for epoch in range(len(trial.curve))], trial.curve.tolist())
        for name, trial in trials.items()
    }
    table = {name: trial.figures for name, trial in trials.items()}
    return Finding(
        title, method, table, claims, Chart("epoch", "median training error", lines, True)
    )


def depth(attempt: Attempt) -> Finding:
    trials = {
        "26 hidden": attempt(Recipe()),
        "26 and 13 hidden": attempt(Recipe(hidden=(26, 13), rates=(1.0, 0.1, 0.01))),
    }
    one, two = (trial.figures for trial in trials.values())
    gap = abs(float(np.mean(one[SKILLED] - two[SKILLED])))
    claims = [
        below("One hidden layer trains faster", EPOCHS, one[EPOCHS], two[EPOCHS]),
        Claim(
            "Their errors are similar",
            gap < 2,
            f"{SKILLED}: {brief(gap)} apart; similar is under 2",
        ),
        below("Two layers separate harder classes", SKILLED, two[SKILLED], one[SKILLED]),
    ]
    method = "Rates are 1.0 and 0.1 with one hidden layer, and 1.0, 0.1 and 0.01 with two."
    return _finding("One hidden layer or two", method, trials, claims)


def rates(attempt: Attempt) -> Finding:
    trials = {"1.0 and 0.1": attempt(Recipe())}
    trials |= {f"{rate}": attempt(Recipe(rates=(rate, rate))) for rate in (13.0, 26.0)}
    small, large, larger = (trial.figures for trial in trials.values())
    reached = float(small[REACHED].mean())
    claims = [
        below("Small rates are slow", f"{EPOCHS} at 13.0", large[EPOCHS], small[EPOCHS]),
        Claim(
            "Small rates are sure",
            reached >= 95,
            f"{REACHED}: {brief(reached)}; sure is 95 or more",
        ),
        below(
            "Large rates miss the minimum", f"{REACHED} at 26.0", larger[REACHED], small[REACHED]
        ),
    ]
    return _finding("The learning rate", "A large rate applies to both layers.", trials, claims)


def scalings(attempt: Attempt) -> Finding:
    trials = {name: attempt(Recipe(scaling=name)) for name in SCALINGS}
    *others, shared = ((t.figures[SKILLED] + t.figures[RANDOM]) / 2 for t in trials.values())
    claims = [below("The population's bounds are best", "Mean of the two EERs, %", shared, *others)]
    method = (
        "The person's bounds span their training set. The population's lie three standard "
        "deviations from the mean of other writers' signatures."
    )
    return _finding("The three scalings", method, trials, claims)


def modes(attempt: Attempt) -> Finding:
    trials = {
        "incremental": attempt(Recipe()),
        "batch": attempt(Recipe(mode="batch")),
        "batch, rates times 40": attempt(Recipe(mode="batch", rates=(40.0, 4.0))),
    }
    claims = [below("Incremental is faster", EPOCHS, *(t.figures[EPOCHS] for t in trials.values()))]
    method = (
        "A batch follows the mean gradient. With the rates times 40 it follows the sum of 40 "
        "samples' gradients, and moves as far in an epoch as incremental training does."
    )
    return _finding("Incremental or batch", method, trials, claims)


def starts_and_adaptation(attempt: Attempt) -> Finding:
    spread, small = attempt(Recipe()), attempt(Recipe(start="small"))
    trials, epochs = {"Nguyen-Widrow": spread, "weights within ±0.1": small}, []
    for kind in ("adaptive", "fixed"):
        tried = {
            f"{kind}, from {rate:g}": attempt(
                Recipe(rates=(rate, rate), adaptive=kind == "adaptive")
            )
            for rate in (0.01, 26.0)
        }
        trials |= tried
        epochs.append([trial.figures[EPOCHS] for trial in tried.values()])
    claims = [
        below(f"Nguyen-Widrow {does}", name, spread.figures[name], small.figures[name])
        for does, name in (("avoids saturation", SATURATED), ("trains faster", EPOCHS))
    ]
    claims += [
        below(f"An adaptive rate mends a rate that is too {fault}", EPOCHS, adaptive, fixed)
        for fault, adaptive, fixed in zip(("small", "large"), *epochs, strict=True)
    ]
    method = (
        "A hidden output is saturated if, after training, it lies within 0.05 of 0 or 1. The "
        "adaptive rate gains 0.05 after three falls of the error, and loses a fifth on a rise."
    )
    return _finding("Starting weights and the adaptive rate", method, trials, claims)
