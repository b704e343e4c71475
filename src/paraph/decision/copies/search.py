"""Screen all the originals, align the likeliest, and weigh the evidence only for a suspect."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

from paraph.decision.copies.alignment import Target, quick_agreement
from paraph.decision.copies.evidence import evidence_of_copying
from paraph.decision.copies.screening import screen
from paraph.ink.centre_line import CentreLine

# Evidence that is enough to ask a person, and enough to act without one.
LIKELY, CERTAIN = 0.5, 5.0

MAX_CANDIDATES, TIE = 3, 0.012  # an original whose suspicion is this near the highest is aligned too
# Stands in where there is no other original to show how steady the signer is.
USUAL_STEADINESS = 0.36
MAX_STEADINESS = 0.55  # anything higher comes from further copies among the originals
QUICK_POINTS = 72
# A suspect agrees well outright, or stands out from what the signer usually repeats.
SUSPECT_AGREEMENT, SUSPECT_MARGIN = 0.85, 0.81
SUSPICION_WEIGHT, STEADINESS_WEIGHT = 2.0, 2.4


@dataclass(frozen=True)
class Copy:
    """Which original is repeated, and the natural log of the odds that this is no fresh signature."""

    index: int
    evidence: float


def find_copy(questioned: CentreLine, originals: Sequence[CentreLine], min_evidence: float = LIKELY) -> Copy | None:
    """The original that `questioned` repeats stroke for stroke, if any. The originals are one signer's."""
    if not originals:
        return None
    found, maps = screen(questioned, originals)
    suspicions, few_points = found.tolist(), questioned.sample(QUICK_POINTS)
    for index in (-found).argsort()[:MAX_CANDIDATES].tolist():
        if suspicions[index] < max(suspicions) - TIE:
            break
        target, steadiness = Target(originals[index]), _steadiness(suspicions[:index] + suspicions[index + 1 :])
        agreement = quick_agreement(few_points.mapped(maps[index]), target)
        margin = agreement + SUSPICION_WEIGHT * suspicions[index] - STEADINESS_WEIGHT * steadiness
        if agreement > SUSPECT_AGREEMENT or margin > SUSPECT_MARGIN:
            evidence = evidence_of_copying(questioned, target, maps[index], steadiness)
            if evidence >= min_evidence:
                return Copy(index, evidence)
    return None


def _steadiness(suspicions: list[float]) -> float:
    """How closely the signer repeats their strokes anyway, judged by the other originals."""
    return min(median(suspicions), MAX_STEADINESS) if suspicions else USUAL_STEADINESS
