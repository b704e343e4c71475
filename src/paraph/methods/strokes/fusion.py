"""Weigh the evidence into one similarity."""

from dataclasses import dataclass

import numpy as np

from paraph.methods.strokes.evidence import Evidence

OWN_SHARE = 0.75
# A trait counts from the middle of its range and only within it, since the fit knows nothing beyond.
INTRICACY_RANGE = 4.8, 6.1
OWN_RANGE = 0.56, 0.82
SALIENCE_GAIN_RANGE = -0.25, 0.25


@dataclass(frozen=True, eq=False)
class Fusion:
    """`mix` sums to 1 and blends the three likenesses. `weights` has a row for one reference and a row for more."""

    mix: np.ndarray
    weights: np.ndarray

    def __call__(self, evidence: Evidence) -> float:
        return float(self.weights[int(evidence.references > 1)] @ terms(evidence, self.mix))


def terms(evidence: Evidence, mix: np.ndarray) -> np.ndarray:
    """The margin over the signer's own spread counts for more if the signature is intricate and steady."""
    own = mix @ evidence.own
    margin = mix @ evidence.likeness - OWN_SHARE * own
    intricacy = _within(evidence.intricacy, INTRICACY_RANGE)
    steadiness = _within(own, OWN_RANGE) if evidence.references > 1 else 0
    scarcity = 1 / evidence.references
    return np.array(
        [
            margin,
            margin * intricacy,
            margin * steadiness,
            intricacy,
            steadiness,
            steadiness * scarcity,
            scarcity,
            _within(evidence.salience_gain, SALIENCE_GAIN_RANGE),
        ]
    )


def _within(value: float, limits: tuple[float, float]) -> float:
    """From -1 to 1."""
    low, high = limits
    return min(max((2 * value - low - high) / (high - low), -1), 1)
