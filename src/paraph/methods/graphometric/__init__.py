"""Bertolini, Oliveira, Justino and Sabourin (2010): an ensemble of SVMs on differences of grid features."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from paraph.ink.signature import Ink
from paraph.methods import Comparison, Features, unit_vector
from paraph.methods.graphometric.classifier import Classifier, opinions
from paraph.methods.graphometric.features import NAMES, PARTS, dissimilarity, measure
from paraph.methods.graphometric.fusion import Fusion
from paraph.methods.graphometric.weights import Weights

POOLED_PART = PARTS[NAMES.index("density 10x25")]


@dataclass(frozen=True, eq=False)
class Graphometric:
    """The similarity is the ensemble's fused probability, from 0 to 1."""

    ensemble: Sequence[Classifier]
    over_references: Fusion
    over_classifiers: Fusion

    def describe(self, ink: Ink) -> Features:
        return {"vectors": measure(ink)}

    def enroll(self, references: Sequence[Features]) -> Features:
        return {"vectors": np.stack([reference["vectors"] for reference in references])}

    def compare(self, questioned: Features, enrolled: Features) -> Comparison:
        partial = opinions(self.ensemble, dissimilarity(questioned["vectors"], enrolled["vectors"]))
        return Comparison(float(self.over_classifiers.fuse(self.over_references.fuse(partial, 1), 0)))

    def pooled(self, features: Features) -> NDArray[np.float32]:
        densities = features["vectors"][POOLED_PART]
        return unit_vector(densities - densities.mean())

    def match_map(self, ink: Ink, questioned: Features, enrolled: Features) -> None:
        """An RBF machine judges a grid as a whole, so no part of the ink has a score of its own."""


def load(folder: Path) -> Graphometric:
    weights = Weights(folder)
    rules = (Fusion(weights.options[level]) for level in ("reference-fusion", "classifier-fusion"))
    return Graphometric(weights.classifiers(weights.ensemble), *rules)
