"""Weigh the evidence into one similarity, which is 0 where it favours neither side."""

import math
from dataclasses import dataclass

import numpy as np

from paraph.methods.strokes.evidence import Evidence

# These were chosen on training signers. Fitting them too, on the few held-out ones, gave more errors.
MIX = np.array([0.3, 0.45, 0.25])  # cells, anchors, line
OWN_POWER = 0.7
LEAST_OWN = 0.6  # of the usual; references that agree less may not be one person's, and earn no more leeway
PEN_COST = 0.1
INTRICACY_RANGE, INTRICACY_GAIN = (4.8, 6.1), (0.6, 1.4)
SHORTFALL_SCALE = 0.15  # smaller fits held-out signers better, but lets a fax of CEDAR move the score too far
LINE_IN_RESEMBLANCE, FOREIGN_COST = 0.3, 2.5


@dataclass(frozen=True, eq=False)
class Fusion:
    """Each likeness of a usual `stranger` and a usual `signer`; and `par`, the even standing by `count_terms`.

    A `resemblance` below `foreign` suggests that something else is written altogether.
    """

    stranger: np.ndarray
    signer: np.ndarray
    par: np.ndarray
    foreign: np.ndarray

    def __call__(self, evidence: Evidence) -> float:
        # A plain signature is easier to forge, so the same lead says less.
        gain = np.interp(evidence.intricacy, INTRICACY_RANGE, INTRICACY_GAIN)
        lead = float(gain * (self.standing(evidence) - self.par @ count_terms(evidence.references)))
        # Genuine signatures sometimes go badly wrong, so a large shortfall proves little more than a moderate one.
        return lead if lead > 0 else -SHORTFALL_SCALE * math.log1p(-lead / SHORTFALL_SCALE)

    def penalty(self, evidence: Evidence) -> float:
        """Forgeries resemble what they copy, so resemblance can count only against a signature."""
        return FOREIGN_COST * max(self.foreign.item() - resemblance(evidence), 0)

    def standing(self, evidence: Evidence, mix: np.ndarray = MIX) -> float:
        """How far the likeness rises above a stranger's, scaled by how well the references agree.

        Scaling, unlike subtracting, lets loose references excuse a signer but never a stranger.
        """
        rise = mix @ (evidence.likeness - self.stranger) - PEN_COST * evidence.pen_change
        if evidence.references == 1:
            return rise
        agreement = mix @ (evidence.own - self.stranger) / (mix @ (self.signer - self.stranger))
        return rise / max(agreement, LEAST_OWN) ** OWN_POWER


def resemblance(evidence: Evidence) -> float:
    """What tells a stranger's signature from a worn or unusual one of the signer's, to which the views are blind."""
    return float(evidence.gist + LINE_IN_RESEMBLANCE * evidence.likeness[-1])


def count_terms(references: int) -> np.ndarray:
    """A single reference shows no spread, and with more the best match grows."""
    return np.array([1, 0, 0] if references == 1 else [0, 1, 1 / references])
