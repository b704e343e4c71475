"""The 64 feature vectors, end to end in one vector of bytes, and the dissimilarity of two signatures."""

from itertools import accumulate, pairwise, product

import numpy as np
from numpy.typing import NDArray

from paraph.ink.signature import Ink
from paraph.methods.graphometric.curvature import curvature
from paraph.methods.graphometric.density import density
from paraph.methods.graphometric.distribution import distribution
from paraph.methods.graphometric.frame import frame
from paraph.methods.graphometric.grids import CELL_COUNT, GRIDS, HEIGHT, WIDTH
from paraph.methods.graphometric.skeleton import thin
from paraph.methods.graphometric.slant import slant, with_global_slant

Vectors = NDArray[np.uint8]

VALUES_PER_CELL = {"density": 1, "slant": 1, "distribution": 4, "curvature": 9}
FEATURE_SETS = tuple(VALUES_PER_CELL)
POOL = tuple(product(FEATURE_SETS, GRIDS))
NAMES = tuple(f"{feature} {rows}x{columns}" for feature, (rows, columns) in POOL)

_LENGTHS = [VALUES_PER_CELL[feature] * rows * columns + (feature == "slant") for feature, (rows, columns) in POOL]
PARTS = tuple(slice(*span) for span in pairwise(accumulate(_LENGTHS, initial=0)))
LENGTH = PARTS[-1].stop

ANGLE_STEPS = 64  # in 180 degrees
DIAGONAL_STEPS = 128  # in a cell's diagonal; angles and distances then weigh about the same
SLANT_GAPS = np.array([0, 1, 2, 1, 2, 2, 2, 2], np.int16)  # an empty cell is a right angle from any other

_CELL_SIZES = np.repeat([(HEIGHT / r, WIDTH / c) for r, c in GRIDS], [r * c for r, c in GRIDS], axis=0)
_CELL_AREAS, _CELL_DIAGONALS = _CELL_SIZES.prod(axis=1), np.hypot(*_CELL_SIZES.T)
_SLANTS = slice(CELL_COUNT, 2 * CELL_COUNT + len(GRIDS))
_PERIODS = np.full(LENGTH, np.iinfo(np.int16).max, np.int16)
_PERIODS[-9 * CELL_COUNT :: 3] = ANGLE_STEPS


def measure(ink: Ink) -> Vectors:
    """Classifier i's feature vector is `measure(ink)[PARTS[i]]`."""
    strokes = frame(ink)
    skeleton = thin(strokes)
    curves = curvature(skeleton)
    curves[..., 0] = np.rint(curves[..., 0] * ANGLE_STEPS / 180) % ANGLE_STEPS
    curves[..., 1:] *= DIAGONAL_STEPS / _CELL_DIAGONALS[:, None, None]
    sets = (
        255 * np.sqrt(density(strokes) / _CELL_AREAS),  # the root keeps blots from drowning thin strokes
        with_global_slant(slant(skeleton)),
        distribution(strokes),
        curves,
    )
    return np.rint(np.concatenate(sets, axis=None)).clip(max=255).astype(np.uint8)


def dissimilarity(first: Vectors, second: Vectors) -> NDArray[np.float32]:
    """The paper's |V - Q|, with angles compared the short way round. Leading axes broadcast."""
    apart = np.abs(first.astype(np.int16) - second)
    apart[..., _SLANTS] = SLANT_GAPS.take(apart[..., _SLANTS])
    return np.minimum(apart, _PERIODS - apart).astype(np.float32)
