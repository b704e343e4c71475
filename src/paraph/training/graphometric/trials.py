"""Put questioned signatures to the whole pool once, so that any ensemble can be judged without the SVMs."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

import numpy as np
from numpy.typing import NDArray

from paraph.methods.graphometric.classifier import Classifier, opinions
from paraph.methods.graphometric.features import LENGTH, dissimilarity
from paraph.methods.graphometric.fusion import Fusion, Probabilities
from paraph.progress import track
from paraph.training.graphometric.signers import Measured

KINDS = ("genuine", "skilled", "random", "simple")
GENUINE, SKILLED, RANDOM, SIMPLE = range(len(KINDS))
QUESTIONED = 10  # of each kind, at most


class Validation(StrEnum):
    """The paper's two validation sets."""

    RANDOM_ONLY = "I"
    ALL_FORGERIES = "II"


@dataclass(frozen=True, eq=False)
class Trials:
    """`probabilities` has a row for each classifier and a column for each trial; `kind` indexes `KINDS`."""

    probabilities: Probabilities
    kind: NDArray[np.uint8]
    signer: NDArray[np.intp]

    def within(self, validation: Validation) -> "Trials":
        if validation is Validation.ALL_FORGERIES:
            return self
        kept = np.isin(self.kind, (GENUINE, RANDOM))
        return Trials(self.probabilities.compress(kept, axis=1), self.kind[kept], self.signer[kept])


@dataclass(frozen=True, eq=False)
class Hearings:
    """Trials before fusion: `probabilities` has the shape (classifiers, trials, references).

    A trial serves up to `most_references`. Beyond that it would be a reference itself, or its
    signer would have no genuine signature left to question.
    """

    probabilities: Probabilities
    kind: NDArray[np.uint8]
    signer: NDArray[np.intp]
    most_references: NDArray[np.intp]

    def trials(self, references: int, rule: Fusion) -> Trials:
        kept = self.most_references >= references
        fused = rule.fuse(self.probabilities[..., :references].compress(kept, axis=1), 2)
        return Trials(fused, self.kind[kept], self.signer[kept])


def hear(
    pool: Sequence[Classifier], signers: Sequence[Measured], references: int, rng: np.random.Generator
) -> Hearings:
    """A signer's first genuine signatures are the references, and the last ones are questioned."""
    probabilities, facts = [], []
    for number, signer in enumerate(track(signers, "Comparing")):
        count, strangers = len(signer.genuine), signer.strangers(signers)
        random = [other.genuine[int(rng.integers(len(other.genuine)))] for other in _drawn(strangers, rng)]
        asked = [(signer.genuine[i], GENUINE, i) for i in range(count)[-QUESTIONED:]]
        for kind, forgeries in (SKILLED, signer.skilled), (RANDOM, random), (SIMPLE, signer.simple):
            asked += [(forgery, kind, count - 1) for forgery in forgeries[:QUESTIONED]]

        known = np.array(signer.genuine[:references])
        pairs = np.array([dissimilarity(vectors, known) for vectors, _, _ in asked])
        heard = opinions(pool, pairs.reshape(-1, LENGTH)).reshape(len(pool), len(asked), len(known))
        probabilities.append(np.pad(heard, [(0, 0), (0, 0), (0, references - len(known))]))
        facts += [(kind, number, most) for _, kind, most in asked]
    kinds, owners, limits = np.array(facts).T
    return Hearings(np.concatenate(probabilities, axis=1), kinds.astype(np.uint8), owners, limits)


def _drawn(strangers: Sequence[Measured], rng: np.random.Generator) -> list[Measured]:
    """No stranger comes twice until all have come once."""
    return [strangers[i] for i in np.resize(rng.permutation(len(strangers)), QUESTIONED).tolist()]
