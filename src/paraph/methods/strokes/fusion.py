"""Weigh the evidence into one similarity, which is 0 where it favours neither side."""

import math
from dataclasses import dataclass

import numpy as np

from paraph.methods.strokes.evidence import Evidence

# These were chosen on training signers. Fitting them too, on the few held-out ones, gave more errors.
OWN_SHARE = 0.7
PEN_COST = 0.15
LEAST_OWN = 0.56  # few signers vary more; references that do may not be one person's, and earn no more leeway
INTRICACY_RANGE, INTRICACY_GAIN = (4.8, 6.1), (0.6, 1.4)
STRANGER_OWN_SHARE, STRANGER_LEVEL, STRANGER_SLOPE = 0.2, 0.45, 4.0
SHORTFALL_SCALE = 0.15  # smaller fits held-out signers better, but lets a fax of CEDAR move the score too far


@dataclass(frozen=True, eq=False)
class Fusion:
    """`mix` sums to 1 and blends the three likenesses. `par` gives the even margin from `count_terms`."""

    mix: np.ndarray
    par: np.ndarray

    def __call__(self, evidence: Evidence) -> float:
        lead = self._lead(evidence)
        # Genuine signatures sometimes go badly wrong, so a large shortfall proves little more than a moderate one.
        return lead if lead > 0 else -SHORTFALL_SCALE * math.log1p(-lead / SHORTFALL_SCALE)

    def _lead(self, evidence: Evidence) -> float:
        """The signature must stand out both from a skilled forgery and from a stranger's signature."""
        lead = self.mix @ margins(evidence) - self.par @ count_terms(evidence)
        # A plain signature is easier to forge, so the same lead says less.
        gain = np.interp(evidence.intricacy, INTRICACY_RANGE, INTRICACY_GAIN)
        if evidence.references == 1:
            return float(lead * gain)
        lead -= OWN_SHARE * max(LEAST_OWN - self.mix @ evidence.own, 0)
        # References that differ widely excuse much, but not a lack of any common shape.
        shape = (evidence.likeness[:2] - STRANGER_OWN_SHARE * evidence.own[:2]).mean()
        return float(min(lead * gain, STRANGER_SLOPE * (shape - STRANGER_LEVEL)))


def margins(evidence: Evidence) -> np.ndarray:
    """The likenesses, measured against the signer's own spread, and less a little for a wider line."""
    return evidence.likeness - OWN_SHARE * evidence.own - PEN_COST * evidence.pen_change


def count_terms(evidence: Evidence) -> np.ndarray:
    """A single reference shows no spread, and with more the best match grows."""
    return np.array([1, 0, 0] if evidence.references == 1 else [0, 1, 1 / evidence.references])
