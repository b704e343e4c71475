"""Weigh how exactly one signature repeats another.

Two logistic regressions give log odds, one for the whole signature and one for a part. They were fitted on
fresh signatures by 255 signers of the training corpora and the generator, against copies of their references.
`tools/copies.py --fit` fits them anew.
"""

from typing import NamedTuple

import numpy as np

from paraph.decision.copies.alignment import FITTED_POINTS, Target, bent, refined
from paraph.decision.copies.surroundings import detail_of
from paraph.ink.centre_line import CentreLine, Floats, spread

TOLERANCES = (4.0, 2.0, 1.0)
MEASURED_POINTS = 256
MIN_SCALE = 0.35  # any ink fits a stroke once it is squashed flat
FREE_BENDING = 0.3  # what the noise of a scan asks for
PART_SHARE = 0.33
PART_TOLERANCES = (1.5, 1.0)
PART_DETAIL_EXPONENT = 0.25
PART_EXPONENT = 4  # halves the distance at which strokes agree


class Whole(NamedTuple):
    """Trimming lowers the agreement in one direction and added strokes in the other, so the better counts most.

    Plain strokes and a steady hand agree well by themselves, and anything agrees after enough bending.
    """

    worse_agreement: float
    better_agreement: float
    log_bending: float
    log_detail: float
    steadiness: float
    constant: float = 1.0


class Part(NamedTuple):
    agreement: float
    log_detail: float
    constant: float = 1.0


WHOLE_WEIGHTS = Whole(7.2, 57.0, -7.3, 4.2, -25.5, -66.3)
PART_WEIGHTS = Part(29.0, 2.4, -34.6)
MAX_PART_EVIDENCE = 2.0  # print or a stamp that was left in both inks repeats exactly too


def evidence_of_copying(questioned: CentreLine, target: Target, affine: Floats, steadiness: float) -> float:
    """Log odds, given an `affine` map that lays `questioned` roughly on the target."""
    affine = refined(questioned.sample(FITTED_POINTS), target, affine, TOLERANCES)
    if np.linalg.svdvals(affine[:2]).min() < MIN_SCALE:
        return -np.inf
    whole, part = measure(questioned, target, affine, steadiness)
    return float(max(np.dot(WHOLE_WEIGHTS, whole), min(np.dot(PART_WEIGHTS, part), MAX_PART_EVIDENCE)))


def measure(questioned: CentreLine, target: Target, affine: Floats, steadiness: float) -> tuple[Whole, Part]:
    aligned = questioned.mapped(affine)
    line, detail = bent(aligned, target), detail_of(questioned)
    forward = target.agreement(line.sample(MEASURED_POINTS)).mean()
    backward = Target(line).agreement(target.line.sample(MEASURED_POINTS)).mean()
    log_bending = np.log(np.hypot(*(line.points - aligned.points).T).mean() + FREE_BENDING)
    log_detail = np.log1p(min(detail.sum(), detail_of(target.line).sum()))
    whole = Whole(min(forward, backward), max(forward, backward), log_bending, log_detail, steadiness)
    return whole, _best_part(aligned, target, detail)


def _best_part(aligned: CentreLine, target: Target, detail: Floats) -> Part:
    """Slide a window from left to right, which finds a signature spliced from two originals. Fit the best part anew."""
    sample = aligned.sample(MEASURED_POINTS)
    order, size = np.argsort(sample.points[:, 0]), int(PART_SHARE * len(sample)) + 1
    agreements, details = (
        np.convolve(values[order], np.full(size, 1 / size), "valid")
        for values in (target.agreement(sample) ** PART_EXPONENT, detail[spread(len(detail), MEASURED_POINTS)])
    )
    start = int(np.argmax(agreements * details**PART_DETAIL_EXPONENT))
    chosen = order[start : start + size]
    part = CentreLine(sample.points[chosen], sample.angles[chosen])
    part = part.mapped(refined(part, target, np.eye(3, 2, dtype=np.float32), PART_TOLERANCES))
    agreement = float(np.mean(target.agreement(part) ** PART_EXPONENT))
    return Part(agreement, np.log1p(details[start] * PART_SHARE * len(detail)))
