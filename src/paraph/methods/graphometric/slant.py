"""Slant: the direction in which most of a cell's stroke runs."""

import numpy as np
from numpy.typing import NDArray

from paraph.methods.graphometric.grids import CELL_COUNT, CELLS_OF
from paraph.methods.graphometric.skeleton import Skeleton

HORIZONTAL, RISING, VERTICAL, FALLING = range(4)
NO_SLANT = 7  # so far from every direction that a plain difference tells when just one of two cells is empty
STEP_LENGTHS = np.array([1, np.sqrt(2), 1, np.sqrt(2)])


def slant(skeleton: Skeleton) -> NDArray[np.intp]:
    """Each cell's direction, or `NO_SLANT` if it has no stroke: shape (cells,)."""
    cells = skeleton.cells()
    steps = [
        np.bincount(cells.compress(joined, axis=1).ravel(), minlength=CELL_COUNT) for joined in skeleton.neighbours[:4]
    ]
    lengths = np.transpose(steps) * STEP_LENGTHS
    return np.where(lengths.any(axis=1), lengths.argmax(axis=1), NO_SLANT)


def with_global_slant(slants: NDArray[np.intp]) -> NDArray[np.intp]:
    """Follow each grid's cells with the direction that most of them have: shape (cells + 16,)."""
    commonest = [np.bincount(slants[cells], minlength=4)[:4].argmax() for cells in CELLS_OF.values()]
    return np.insert(slants, [cells.stop for cells in CELLS_OF.values()], commonest)
