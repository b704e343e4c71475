"""Trained support vector machines, run with NumPy alone."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from paraph.methods.graphometric.features import PARTS
from paraph.methods.graphometric.fusion import Probabilities

Rows = NDArray[np.float32]


@dataclass(frozen=True, eq=False)
class Classifier:
    """The RBF machine in place `number` of the pool. `weights` and `bias` give the log odds of genuine."""

    number: int
    support: Rows
    weights: NDArray[np.float32]
    bias: float
    gamma: float

    def log_odds(self, dissimilarities: Rows) -> NDArray[np.float32]:
        """Judge whole dissimilarity vectors by this classifier's part of them."""
        own = dissimilarities[:, PARTS[self.number]]
        squared = self._norms[:, None] + np.vecdot(own, own) - 2 * (self.support @ own.T)
        return self.weights @ np.exp(-self.gamma * squared) + self.bias

    @cached_property
    def _norms(self) -> NDArray[np.float32]:
        return np.vecdot(self.support, self.support)


def opinions(classifiers: Sequence[Classifier], dissimilarities: Rows) -> Probabilities:
    """The probability that one signer made both signatures of a pair: shape (classifiers, pairs)."""
    return 1 / (1 + np.exp(-np.array([classifier.log_odds(dissimilarities) for classifier in classifiers])))
