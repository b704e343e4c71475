"""The paper's training pairs (section 3), from genuine signatures alone."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from paraph.methods.graphometric.classifier import Rows
from paraph.methods.graphometric.features import dissimilarity
from paraph.training.graphometric.signers import Measured

SAMPLES = 4  # of each signer; every two of them make a positive pair
NEGATIVE_SHARE, NEGATIVE_SAMPLES, STRANGERS = 36 / 40, 2, 4


@dataclass(frozen=True, eq=False)
class Pairs:
    """`owner` numbers the signer that each pair was drawn for, and `same` marks the positive pairs."""

    dissimilarities: Rows
    same: NDArray[np.bool_]
    owner: NDArray[np.intp]


def training_pairs(signers: Sequence[Measured], rng: np.random.Generator) -> Pairs:
    """Forty signers give 240 positive and 288 negative pairs. They are shuffled, so a model's order tells nothing."""
    pairs = [
        (first, second, True, owner)
        for owner, signer in enumerate(signers)
        for first, second in combinations(signer.genuine[:SAMPLES], 2)
    ]
    for owner, signer in enumerate(signers[: round(NEGATIVE_SHARE * len(signers))]):
        strangers = signer.strangers(signers)
        for other in rng.permutation(len(strangers))[:STRANGERS]:
            pairs += [(signer.genuine[i], strangers[other].genuine[i], False, owner) for i in range(NEGATIVE_SAMPLES)]
    firsts, seconds, same, owners = map(np.array, zip(*(pairs[i] for i in rng.permutation(len(pairs))), strict=True))
    return Pairs(dissimilarity(firsts, seconds), same, owners)
