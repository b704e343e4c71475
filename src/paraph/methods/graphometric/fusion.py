"""The rules that merge several probabilities into one, over references or over classifiers."""

from enum import StrEnum

import numpy as np
from numpy.typing import NDArray

Probabilities = NDArray[np.float32]

LEAST_PROBABILITY = 1e-6  # so that one unanimous vote against cannot void a product


class Fusion(StrEnum):
    """Sum, product and majority are divided by the count, which keeps each within 0 and 1 and changes no ranking."""

    MAX = "max"
    SUM = "sum"
    MAJORITY = "majority"
    MIN = "min"
    PRODUCT = "product"

    def fuse(self, probabilities: Probabilities, axis: int) -> Probabilities:
        if self is Fusion.MAX:
            return probabilities.max(axis)
        if self is Fusion.MIN:
            return probabilities.min(axis)
        return self._from_mean(self._terms(probabilities).mean(axis))

    def fuse_each(self, ensembles: NDArray[np.bool_], probabilities: Probabilities) -> Probabilities:
        """Fuse (classifiers, trials) by each row of (ensembles, classifiers), none of them empty."""
        if self in (Fusion.MAX, Fusion.MIN):
            return np.array([self.fuse(probabilities[members], 0) for members in ensembles])
        weights = ensembles.astype(np.float32)
        return self._from_mean(weights @ self._terms(probabilities) / weights.sum(axis=1, keepdims=True))

    def _terms(self, probabilities: Probabilities) -> Probabilities:
        if self is Fusion.MAJORITY:
            return (probabilities > 0.5).astype(np.float32)
        return np.log(np.maximum(probabilities, LEAST_PROBABILITY)) if self is Fusion.PRODUCT else probabilities

    def _from_mean(self, mean: Probabilities) -> Probabilities:
        return np.exp(mean) if self is Fusion.PRODUCT else mean
