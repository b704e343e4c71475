"""Every individual classifier's vote on every trial. Each experiment is a way of counting them."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from paraph.experiments.sabourin.protocol import FORGERIES_EACH, MOST_REFERENCES, NEIGHBOURS
from paraph.experiments.sabourin.writers import Writers
from paraph.methods.shadow_code import classifiers
from paraph.methods.shadow_code.classifiers import Floats
from paraph.methods.shadow_code.masks import NAMES
from paraph.methods.shadow_code.settings import KNN, MINIMUM_DISTANCE
from paraph.progress import track

Classifier = tuple[str, int]  # a kind, and its k or its number of references


@dataclass(frozen=True)
class Rate:
    """A percentage's mean and standard deviation over the repeats."""

    mean: float
    deviation: float

    @classmethod
    def of(cls, shares: Floats) -> "Rate":
        return cls(100 * float(shares.mean()), 100 * float(shares.std(ddof=1)))

    def __str__(self) -> str:
        return f"{self.mean:.3f}% ± {self.deviation:.3f}"


@dataclass(frozen=True)
class Outcome:
    """Rates are shares of all trials of a class. The two totals weigh the classes alike."""

    false_reject: Rate
    false_accept: Rate
    error: Rate
    rejection: Rate


@dataclass(frozen=True, eq=False)
class Votes:
    """True where a mask took the signature for genuine; the axes are masks, repeats and trials."""

    genuine: NDArray[np.bool_]
    forged: NDArray[np.bool_]

    def outcome(self, masks: str = NAMES, alpha: float = 0.5) -> Outcome:
        chosen = [NAMES.index(name) for name in masks]
        genuine, forged = (classifiers.integrate(votes[chosen], alpha) for votes in (self.genuine, self.forged))
        false_reject, false_accept = (genuine < 0).mean(axis=1), (forged > 0).mean(axis=1)
        rejection = ((genuine == 0).mean(axis=1) + (forged == 0).mean(axis=1)) / 2
        return Outcome(*map(Rate.of, (false_reject, false_accept, (false_reject + false_accept) / 2, rejection)))

    def ranking(self) -> str:
        """The masks, from the least total error to the most."""
        return "".join(sorted(NAMES, key=lambda name: self.outcome(name).error.mean))


def collect_votes(writers: Writers, repeats: int, rng: np.random.Generator) -> dict[Classifier, Votes]:
    count, half, bars = writers.learning.shape
    learning, test = writers.learning.reshape(-1, bars), writers.test.reshape(-1, bars)
    among_learning, from_test = classifiers.distances(learning, learning), classifiers.distances(test, learning)
    cast = defaultdict(list)
    for _ in track(range(repeats), "Classifying"):
        for writer in range(count):
            own = writer * half + np.arange(half)
            learned, asked = (_forgeries(writer, count, half, rng) for _ in range(2))
            questioned, known = from_test[:, np.concatenate([own, asked])], among_learning[:, own]
            for classifier, margins in _margins(questioned, known, own, learned, rng):
                cast[classifier].append(margins > 0)
    return {classifier: _arranged(np.stack(votes, axis=1), repeats, half) for classifier, votes in cast.items()}


def _forgeries(writer: int, count: int, half: int, rng: np.random.Generator) -> NDArray[np.intp]:
    others = np.delete(np.arange(count * half).reshape(count, half), writer, axis=0)
    return rng.permuted(others, axis=1)[:, :FORGERIES_EACH].ravel()


def _margins(
    questioned: Floats, known: Floats, own: NDArray[np.intp], learned: NDArray[np.intp], rng: np.random.Generator
) -> Iterator[tuple[Classifier, Floats]]:
    """`questioned` and `known` hold distances to the whole learning half, from the trials and the writer's part."""
    to_own, to_others = questioned[:, :, own], questioned[:, :, learned]
    for k in NEIGHBOURS:
        yield (KNN, k), classifiers.knn_margins(to_own, to_others, k)
    order = rng.permutation(len(own))
    for count in range(1, min(MOST_REFERENCES, len(own)) + 1):
        thresholds = classifiers.learn_thresholds(known[:, :, own], known[:, :, learned], order[:count])
        margins = classifiers.minimum_distance_margins(to_own[:, :, order[:count]], thresholds[:, None])
        yield (MINIMUM_DISTANCE, count), margins


def _arranged(votes: NDArray[np.bool_], repeats: int, half: int) -> Votes:
    """Pool the writers of each repeat. A writer's trials begin with their `half` genuine ones."""
    return Votes(*(part.reshape(len(NAMES), repeats, -1) for part in np.split(votes, [half], axis=2)))
