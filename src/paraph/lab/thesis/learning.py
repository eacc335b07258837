"""Experiments 1, 2, 3, 5 and 6: ways to train one person's network."""

from collections.abc import Callable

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


def _least(statement: str, column: str, trials: dict[str, Trial], *names: str) -> Claim:
    """The claim that the first of these trials, by default of all, is lowest in a column."""
    return below(
        statement, column, {name: trials[name].figures[column] for name in names or trials}
    )


def depth(attempt: Attempt) -> Finding:
    trials = {
        "one layer": attempt(Recipe()),
        "two layers": attempt(Recipe(hidden=(26, 13), rates=(1.0, 0.1, 0.01))),
    }
    one, two = (trial.figures[SKILLED].mean() for trial in trials.values())
    gap = abs(float(one - two))
    claims = [
        _least("One hidden layer trains faster", EPOCHS, trials),
        Claim(
            "Their errors are similar",
            gap < 2,
            f"{SKILLED}: {brief(gap)} apart; similar is under 2",
        ),
        _least("Two layers separate harder classes", SKILLED, trials, "two layers", "one layer"),
    ]
    method = "26 hidden neurons at rates 1.0 and 0.1, against 26 and 13 at 1.0, 0.1 and 0.01."
    return _finding("One hidden layer or two", method, trials, claims)


def rates(attempt: Attempt) -> Finding:
    small = "1.0 and 0.1"
    trials = {small: attempt(Recipe())}
    trials |= {f"{rate}": attempt(Recipe(rates=(rate, rate))) for rate in (2.0, 13.0, 26.0)}
    reached = float(trials[small].figures[REACHED].mean())
    claims = [
        _least("Small rates are slow", EPOCHS, trials, "2.0", small),
        Claim(
            "Small rates are sure",
            reached >= 95,
            f"{REACHED}: {brief(reached)}; sure is 95 or more",
        ),
        _least("Large rates miss the minimum", REACHED, trials, "26.0", small),
    ]
    method = "A single rate applies to both layers. The rate 2.0 is our addition to the thesis's."
    return _finding("The learning rate", method, trials, claims)


def scalings(attempt: Attempt) -> Finding:
    trials = {name: attempt(Recipe(scaling=name)) for name in SCALINGS}
    means = {
        name: (t.figures[SKILLED] + t.figures[RANDOM]) / 2 for name, t in reversed(trials.items())
    }
    claims = [below("The population's bounds are best", "Mean of the two EERs, %", means)]
    method = (
        "The person's bounds span their training set. The population's lie three standard "
        "deviations from the mean of other writers' signatures."
    )
    return _finding("The three scalings", method, trials, claims)


def modes(attempt: Attempt) -> Finding:
    trials = {
        "incremental": attempt(Recipe()),
        "batch": attempt(Recipe(mode="batch")),
        "batch at 40 times the rates": attempt(Recipe(mode="batch", rates=(40.0, 4.0))),
    }
    method = (
        "A batch follows the mean gradient. At 40 times the rates it follows the sum of 40 "
        "samples' gradients, and moves as far in an epoch as incremental training does."
    )
    claims = [_least("Incremental is faster", EPOCHS, trials)]
    return _finding("Incremental or batch", method, trials, claims)


def starts_and_adaptation(attempt: Attempt) -> Finding:
    trials = {"Nguyen-Widrow": attempt(Recipe()), "within ±0.1": attempt(Recipe(start="small"))}
    claims = [
        _least("Nguyen-Widrow avoids saturation", SATURATED, trials),
        _least("Nguyen-Widrow trains faster", EPOCHS, trials),
    ]
    for fault, rate in (("small", 0.01), ("large", 26.0)):
        pair = {
            f"adaptive from {rate:g}": attempt(Recipe(rates=(rate, rate), adaptive=True)),
            f"fixed at {rate:g}": attempt(Recipe(rates=(rate, rate))),
        }
        claims.append(_least(f"An adaptive rate mends a rate that is too {fault}", EPOCHS, pair))
        trials |= pair
    method = (
        "A hidden output is saturated if, after training, it lies within 0.05 of 0 or 1. The "
        "adaptive rate gains 0.05 after three falls of the error, and loses a fifth on a rise."
    )
    return _finding("Starting weights and the adaptive rate", method, trials, claims)
