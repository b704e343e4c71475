"""Recognise a stamp by its frame, whatever its colour and however it is turned."""

import cv2
import numpy as np

from paraph.ink.marks import NEIGHBOURS, Marks

INKED_RIM, INKED_RING = 0.7, 0.5
LONGEST_ASPECT, SMALLEST_FRAME = 4, 40
TRUE_ELLIPSE, TRUE_RECTANGLE = 0.012, 0.96  # how far the rim strays, in radii; and how much of the rectangle it fills
# A stamp's letters are short, and its bars thin. A mark with these shares of the frame's sides is neither.
WRITING_LENGTH, WRITING_BREADTH = 0.2, 0.05
WRITTEN_SHARE = 0.3


def is_framed(marks: Marks) -> bool:
    """Whether ink runs around most of the marks' convex hull."""
    rim = cv2.polylines(np.zeros_like(marks.mask), [_hull(marks)], True, (255,))
    return cv2.mean(cv2.dilate(marks.mask, NEIGHBOURS), rim)[0] > INKED_RIM * 255


def is_bare_stamp(marks: Marks) -> bool:
    """Whether the marks are a frame too true for a hand, with nothing outside it and few long strokes within."""
    left, top, right, bottom = marks.box
    shorter, longer = sorted((right - left, bottom - top))
    if shorter < max(SMALLEST_FRAME, longer / LONGEST_ASPECT) or not _has_opposite_extremes(marks):
        return False
    hull = _hull(marks)
    if not (_is_true(hull) and is_framed(marks)):
        return False
    within, frame = _without_rings(marks, hull), _sides(hull)
    hulls = [cv2.convexHull(within.contour(mark)) for mark in range(len(within))]
    is_long = np.array([(_sides(each) > frame * (WRITING_BREADTH, WRITING_LENGTH)).all() for each in hulls], bool)
    rings = np.array([long and _is_true(each) for long, each in zip(is_long, hulls, strict=True)], bool)
    return within.outline[is_long & ~rings].sum() <= WRITTEN_SHARE * within.outline[~rings].sum()


def _has_opposite_extremes(marks: Marks) -> bool:
    """A quick look: a frame meets each side of its box just opposite to where it meets the other."""
    left, top, right, bottom = marks.box
    mask = marks.mask[top:bottom, left:right]
    return all(abs(_middle(each[0]) + _middle(each[-1]) - 1) < 0.15 for each in (mask, mask.T))


def _middle(side: np.ndarray) -> float:
    inked = side.nonzero()[0]
    return (inked[0] + inked[-1]) / 2 / len(side) if len(inked) else 0.5


def _hull(marks: Marks) -> np.ndarray:
    return cv2.convexHull(np.concatenate(marks.contours)[::3].copy())


def _sides(hull: np.ndarray) -> np.ndarray:
    """The breadth and length of the smallest rectangle around it."""
    return np.sort(cv2.minAreaRect(hull)[1])


def _is_true(hull: np.ndarray) -> bool:
    """Whether it is a rectangle or an ellipse, as only a machine makes them."""
    filled = cv2.contourArea(hull) / max(_sides(hull).prod(), 1)
    if len(hull) < 12 or abs(filled - np.pi / 4) > 0.02:
        return bool(filled > TRUE_RECTANGLE)
    centre, axes, degrees = cv2.fitEllipse(hull)
    turn = cv2.getRotationMatrix2D((0, 0), degrees, 1)[:, :2]
    radii = np.linalg.norm((hull[:, 0] - centre) @ turn.T * 2 / axes, axis=1)
    return bool(radii.std() < TRUE_ELLIPSE)


def _without_rings(marks: Marks, hull: np.ndarray) -> Marks:
    """Erase each depth below the rim that is mostly ink: the frame, and any that repeat it further in."""
    inside = np.pad(cv2.fillConvexPoly(np.zeros_like(marks.mask), hull, (255,)), 1)
    depth = cv2.distanceTransform(inside, cv2.DIST_L2, 5)[1:-1, 1:-1].astype(np.intp)
    is_ring = np.bincount(depth.ravel(), marks.mask.ravel() > 0) > INKED_RING * np.bincount(depth.ravel())
    return marks.erased(cv2.dilate(is_ring[depth] * np.uint8(255), NEIGHBOURS, iterations=2))
