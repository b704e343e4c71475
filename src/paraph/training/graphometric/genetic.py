"""A genetic algorithm on bits: roulette with elitism, one-point crossover and bit-flip mutation."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Bits = NDArray[np.bool_]

ELITE_SHARE = 0.1
PERFECT = 1 - 1e-12


@dataclass(frozen=True)
class Evolution:
    """The defaults are the paper's (section 6)."""

    population: int = 100
    generations: int = 300
    crossover: float = 0.7
    mutation: float = 0.03

    def run(self, fitness: Callable[[Bits], NDArray[np.floating]], length: int, rng: np.random.Generator) -> Bits:
        """The fittest chromosome found.

        `fitness` judges many at once, and never sees one without a set bit. It gives at most 1,
        so the search ends early on a chromosome that nothing could displace.
        """
        kept = max(1, round(ELITE_SHARE * self.population))
        chromosomes = _never_empty(rng.random((self.population, length)) < 0.5, rng)
        values = fitness(chromosomes)
        for _ in range(self.generations):
            if values.max() >= PERFECT:
                break
            elite = np.argsort(-values, kind="stable")[:kept]
            children = self.breed(chromosomes[roulette(values, self.population - kept, rng)], rng)
            chromosomes = np.concatenate([chromosomes[elite], children])
            values = np.concatenate([values[elite], fitness(children)])
        return chromosomes[values.argmax()]

    def breed(self, parents: Bits, rng: np.random.Generator) -> Bits:
        """The first parent mates with the last, and so on inwards; each couple leaves two children."""
        count, length = parents.shape
        couple = np.minimum(np.arange(count), np.arange(count)[::-1])
        cuts = np.where(rng.random(count) < self.crossover, rng.integers(1, length, count), length)[couple]
        children = np.where(np.arange(length) < cuts[:, None], parents, parents[::-1])
        return _never_empty(children ^ (rng.random(parents.shape) < self.mutation), rng)


def roulette(values: NDArray[np.floating], spins: int, rng: np.random.Generator) -> NDArray[np.intp]:
    """Draw in proportion to fitness above the mean.

    Ensembles differ by a hundredth or two, so slices in proportion to raw fitness would be all alike.
    """
    wheel = np.cumsum(np.maximum(values - values.mean(), 0) + 1e-12, dtype=np.float64)
    return np.searchsorted(wheel, rng.random(spins) * wheel[-1])


def _never_empty(chromosomes: Bits, rng: np.random.Generator) -> Bits:
    for row in np.flatnonzero(~chromosomes.any(axis=1)):
        chromosomes[row, rng.integers(chromosomes.shape[1])] = True
    return chromosomes
