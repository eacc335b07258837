"""Stage 1: each person's own small network, which turns away what is plainly not theirs."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from paraph.kinds import Floats
from paraph.neural import Network

#: Each hidden neuron starts as a soft ball around the person, of one of these squared radii, in
#: units of the population's own spread. Random starting weights would need far more samples.
_RADII = np.array([0.3, 0.7, 1.1, 1.5, 1.9, 2.5], np.float32)
_SHARPNESS = 3.0
_SAMPLES = 48
_EPOCHS = 4
_RATE = 0.02


@dataclass(frozen=True)
class Bounds:
    """Scales features to [0, 1] by limits that are taken from a population and shared by all."""

    low: Floats
    high: Floats
    #: Stands in for a feature that could not be measured.
    usual: Floats

    @classmethod
    def of(cls, rows: Floats) -> Self:
        known = np.where(np.isnan(rows).all(axis=0), 0, rows)
        low, usual, high = np.nanquantile(known, [0.001, 0.5, 0.999], axis=0).astype(np.float32)
        return cls(low, np.where(high > low, high, low + 1), usual)

    def scale(self, rows: Floats) -> Floats:
        known = np.where(np.isnan(rows), self.usual, rows)
        scaled: Floats = ((known - self.low) / (self.high - self.low)).clip(0, 1)
        return scaled


@dataclass(frozen=True)
class Population:
    """How summaries vary among writers and within one. It holds nothing of any single writer."""

    bounds: Bounds
    #: (features,) The mean of the scaled summaries.
    mean: Floats
    #: (features, features) Square roots of their covariance: in all, and about a writer's own mean.
    among: Floats
    within: Floats

    @classmethod
    def of(cls, writers: Sequence[Floats]) -> Self:
        """Measure the summaries (signatures, features) of each of several writers."""
        bounds = Bounds.of(np.concatenate(writers))
        scaled = [bounds.scale(rows) for rows in writers]
        everyone = np.concatenate(scaled)
        mean = everyone.mean(axis=0)
        residuals = np.concatenate([rows - rows.mean(axis=0) for rows in scaled])
        return cls(bounds, mean, _root(everyone - mean), _root(residuals))


def _root(deviations: Floats) -> Floats:
    values, vectors = np.linalg.eigh(deviations.T @ deviations / len(deviations))
    root: Floats = (vectors * np.sqrt(values.clip(0))) @ vectors.T
    return root


@dataclass(frozen=True)
class Screen:
    """One person's network. Its inputs are a scaled summary's squared gaps from their mean."""

    centre: Floats
    network: Network

    @classmethod
    def train(cls, genuine: Floats, forged: Sequence[Floats], population: Population) -> Self:
        """Learn the references' summaries against known forgeries and made-up strangers."""
        own = population.bounds.scale(genuine)
        centre = own.mean(axis=0)
        # One seed for everybody, so that chance favours nobody.
        noise = np.random.default_rng(0).standard_normal((2, _SAMPLES, len(centre)), np.float32)
        variants = np.resize(own, noise[0].shape) + noise[0] @ population.within
        others = population.mean + noise[1] @ population.among
        if forged:
            others = np.concatenate([others, population.bounds.scale(np.array(forged))])
        gaps = (np.concatenate([variants, others]).clip(0, 1) - centre) ** 2
        targets = (np.arange(len(gaps)) < _SAMPLES).astype(np.float32)
        network = _balls(population)
        network.train(gaps, targets, epochs=_EPOCHS, rate=_RATE, loss="cross-entropy")
        return cls(centre, network)

    def output(self, summary: Floats, population: Population) -> float:
        """The network's net input for a summary: higher is more like this person."""
        gaps = (population.bounds.scale(summary) - self.centre) ** 2
        return float(self.network.net_input(gaps)[0, 0])


def _balls(population: Population) -> Network:
    """A network that measures plain distance between summaries, as it was before scaling."""
    metric = (population.bounds.high - population.bounds.low) ** 2
    metric /= metric @ (population.among**2).sum(axis=0) + 1e-12
    network = Network([len(metric), len(_RADII), 1], seed=0, start="small")
    network.set_weights(
        [np.tile(-_SHARPNESS * metric, (len(_RADII), 1)), np.full((1, len(_RADII)), 3)],
        [_SHARPNESS * _RADII, [-1.5 * len(_RADII)]],
    )
    return network
