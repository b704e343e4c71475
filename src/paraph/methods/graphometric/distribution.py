"""Distribution: how far the ink reaches along each edge of a cell."""

import cv2
import numpy as np
from numpy.typing import NDArray

from paraph.methods.graphometric.grids import COLUMNS, GRIDS, HEIGHT, ROWS, WIDTH, Bitmap


def distribution(strokes: Bitmap) -> NDArray[np.intp]:
    """The ink's height in a cell's left half, width in the upper, height in the right and width in the lower.

    In pixels, from the first ink to the last, and 0 for an empty half: shape (cells, 4).
    """
    sums = cv2.integral(strokes.view(np.uint8))
    on_sides = {columns: _inked(sums[:, :: WIDTH // (2 * columns)].T) for columns in COLUMNS}
    on_ends = {rows: _inked(sums[:: HEIGHT // (2 * rows)]) for rows in ROWS}
    grids = []
    for rows, columns in GRIDS:
        left, right = _extent(on_sides[columns].reshape(columns, 2, rows, -1)).transpose(1, 2, 0)
        upper, lower = _extent(on_ends[rows].reshape(rows, 2, columns, -1)).transpose(1, 0, 2)
        grids.append(np.stack([left, upper, right, lower], axis=-1).reshape(-1, 4))
    return np.concatenate(grids)


def _inked(sums: np.ndarray) -> Bitmap:
    """Project each strip, given the integral image at the strips' borders: shape (strips, length)."""
    return np.ascontiguousarray(np.diff(np.diff(sums, axis=0)) > 0)


def _extent(projections: Bitmap) -> NDArray[np.intp]:
    margins = projections.argmax(axis=-1) + projections[..., ::-1].argmax(axis=-1)
    return (projections.shape[-1] - margins) * projections.any(axis=-1)
