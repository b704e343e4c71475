"""Remove the "X" that shows where to sign."""

import cv2
import numpy as np

from paraph.ink.marks import Marks

SIDE = 16
DIAGONALS = np.eye(SIDE, dtype=bool) | np.eye(SIDE, dtype=bool)[::-1]
NEAR_DIAGONALS = cv2.dilate(DIAGONALS.view(np.uint8), np.ones((3, 5), np.uint8)) > 0
MACHINE_SYMMETRY = 0.85


def remove_cross(marks: Marks, *, on_form: bool) -> Marks:
    """It stands left of all else. Away from any line or caption it may be an initial, unless a machine drew it."""
    large = (marks.size >= 7).nonzero()[0]
    if not len(large):
        return marks
    first = large[marks.left[large].argmin()]
    if marks.outline[first] > 5.5 * marks.size[first]:
        return marks
    left, top, right, bottom = marks.box_of(chosen := np.arange(len(marks)) == first)
    if not 0.55 < (right - left) / (bottom - top) < 1.5 or np.count_nonzero(marks.left[large] < right) > 1:
        return marks
    shape = cv2.resize(marks.mask[top:bottom, left:right], (SIDE, SIDE), interpolation=cv2.INTER_AREA)
    covered = cv2.dilate(shape, np.ones((3, 3), np.uint8))[DIAGONALS] > 40
    if covered.mean() < 0.9 or shape[NEAR_DIAGONALS].sum() < 0.88 * shape.sum() or shape.mean() > 170:
        return marks
    soft = cv2.GaussianBlur(shape.astype(np.float32), (0, 0), 1)
    symmetry = min(np.corrcoef(soft.ravel(), mirrored.ravel())[0, 1] for mirrored in (soft[::-1], soft[:, ::-1]))
    return marks.without(chosen) if on_form or symmetry > MACHINE_SYMMETRY else marks
