"""Lay one centre line on another by iterated closest points, and measure how well the two then agree."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray

from paraph.ink.centre_line import RADIUS, CentreLine, Floats, spread

TURN_COST = 3.0  # so that a point prefers a stroke that runs its own way to a nearer one that crosses it
DAMPING = 0.01
QUICK_TOLERANCES = (4.0, 2.0)
QUICK_STIFFNESS = np.array([0, 0, 0, 0.02, 0.02], np.float32)
BEND_REACH = 26.0  # the size of the smallest part that may move by itself
BEND_STIFFNESS = 0.2
BEND_TOLERANCES = (4.0, 3.0, 2.0, 1.5)
MAX_BENDS_ACROSS = 10
FITTED_POINTS = 176
SPREAD = 1.0  # how far apart two strokes may lie and still agree: 1/240 of a usual signature's diagonal

_AFFINE_UNITS = np.array([1 / RADIUS, 1 / RADIUS, 1], np.float32)


@dataclass(frozen=True, eq=False)
class Target:
    """A centre line, ready for the search of nearest points."""

    line: CentreLine

    @cached_property
    def _keys(self) -> Floats:
        """A query times a key is less the squared distance between them, but for a term of the query alone."""
        keys = np.empty((5, len(self.line)), np.float32)
        keys[:2], keys[2:4] = 2 * self.line.points.T, 2 * TURN_COST**2 * self.line.orientations.T
        keys[4] = (keys[0] ** 2 + keys[1] ** 2) / -4
        return keys

    def nearest(self, points: Floats, orientations: Floats) -> NDArray[np.intp]:
        queries = np.empty((len(points), 5), np.float32)
        queries[:, :2], queries[:, 2:4], queries[:, 4] = points, orientations, 1
        return (queries @ self._keys).argmax(axis=1)

    def agreement(self, line: CentreLine) -> Floats:
        """For each point of `line`, from 1 on a stroke of the target to 0 far from any."""
        nearest = self.nearest(line.points, line.orientations)
        offsets = self.line.points.take(nearest, axis=0) - line.points
        across = np.vecdot(offsets, self.line.normals.take(nearest, axis=0)) ** 2
        # Points lie a unit apart, so a little distance along the stroke means nothing.
        along = np.maximum(np.vecdot(offsets, offsets) - across - 0.5, 0)
        return np.exp(-(across + along / 2) / (2 * SPREAD**2))

    def fit(self, line: CentreLine, basis: Floats, stiffness: Floats, tolerances: Sequence[float]) -> Floats:
        """The coefficients of `basis`, a row for each point, whose shifts best lay `line` on the target's strokes."""
        terms, stiffness = basis.T.copy(), np.concatenate([stiffness, stiffness])
        coefficients, restraint = np.zeros((2, len(terms)), np.float32), np.diag(stiffness + DAMPING)
        for tolerance in tolerances:
            points = line.points + basis @ coefficients.T
            nearest = self.nearest(points, line.orientations)
            offsets, normals = self.line.points.take(nearest, axis=0) - points, self.line.normals.take(nearest, axis=0)
            turns = 2 * (TURN_COST * np.sin(line.angles - self.line.angles[nearest])) ** 2
            weights = 1 / (1 + (np.vecdot(offsets, offsets) + turns) / tolerance**2) ** 2
            # Only the distance across a stroke counts, so that points can slide along it.
            jacobian = (normals.T.copy()[:, None] * terms).reshape(-1, len(line))
            weighted = jacobian * weights
            gradient = weighted @ np.vecdot(offsets, normals) - stiffness * coefficients.ravel()
            step = cv2.solve(weighted @ jacobian.T + restraint, gradient[:, None], flags=cv2.DECOMP_CHOLESKY)[1]
            coefficients += step.reshape(2, -1)
        return coefficients.T


def refined(line: CentreLine, target: Target, affine: Floats, tolerances: Sequence[float]) -> Floats:
    """A better affine map of `line` onto the target."""
    change = target.fit(line.mapped(affine), _affine_basis(line), np.zeros(3, np.float32), tolerances)
    return affine + change * _AFFINE_UNITS[:, None]


def quick_agreement(line: CentreLine, target: Target) -> float:
    """The mean agreement of a few points that lie roughly on the target, after a fit that allows for perspective."""
    basis = _affine_basis(line)
    basis = np.concatenate([basis, basis[:, :2] * basis[:, :1]], axis=1)
    shifts = basis @ target.fit(line, basis, QUICK_STIFFNESS, QUICK_TOLERANCES)
    return float(target.agreement(CentreLine(line.points + shifts, line.angles)).sum() / len(line))


def bent(line: CentreLine, target: Target) -> CentreLine:
    """Bend `line` smoothly onto the target, to undo perspective, bowed paper or the drift of a tracing hand."""
    ends = zip(line.points.min(axis=0), line.points.max(axis=0), strict=True)
    knots = [np.linspace(low, high, min(int((high - low) / BEND_REACH) + 2, MAX_BENDS_ACROSS)) for low, high in ends]
    across, down = (np.exp(-(((line.points[:, [axis]] - knots[axis]) / BEND_REACH) ** 2)) for axis in (0, 1))
    bumps = (across[:, :, None] * down[:, None]).reshape(len(line), -1).astype(np.float32)
    basis = np.hstack([_affine_basis(line), bumps[:, bumps.max(axis=0) > 0.3]])
    stiffness = np.where(np.arange(basis.shape[1]) < 3, 0.02, BEND_STIFFNESS).astype(np.float32)
    chosen = spread(len(line), FITTED_POINTS)
    coefficients = target.fit(line.sample(FITTED_POINTS), basis[chosen], stiffness, BEND_TOLERANCES)
    return CentreLine(line.points + basis @ coefficients, line.angles)


def _affine_basis(line: CentreLine) -> Floats:
    return line.homogeneous * _AFFINE_UNITS
