"""The 16 grids. Their 1,620 cells are numbered in one sequence, so that a feature is measured on all at once."""

from itertools import accumulate, pairwise, product

import numpy as np
from numpy.typing import NDArray

HEIGHT, WIDTH = 400, 1000
ROWS, COLUMNS = (4, 5, 8, 10), (5, 10, 20, 25)
GRIDS = tuple(product(ROWS, COLUMNS))

_FIRST_CELLS = list(accumulate((rows * columns for rows, columns in GRIDS), initial=0))
CELL_COUNT = _FIRST_CELLS[-1]
CELLS_OF = {grid: slice(*span) for grid, span in zip(GRIDS, pairwise(_FIRST_CELLS), strict=True)}

_ROW_START = np.array([CELLS_OF[grid].start + np.arange(HEIGHT) * grid[0] // HEIGHT * grid[1] for grid in GRIDS])
_COLUMN = np.array([np.arange(WIDTH) * columns // WIDTH for _, columns in GRIDS])

Bitmap = NDArray[np.bool_]


def cells_at(y: NDArray[np.intp], x: NDArray[np.intp]) -> NDArray[np.intp]:
    """The number of the cell that holds each pixel, in each grid: shape (16, pixels)."""
    return _ROW_START.take(y, axis=1) + _COLUMN.take(x, axis=1)
