"""Density: how much ink a cell holds."""

import cv2
import numpy as np
from numpy.typing import NDArray

from paraph.methods.graphometric.grids import GRIDS, HEIGHT, WIDTH, Bitmap


def density(strokes: Bitmap) -> NDArray[np.int32]:
    """The number of ink pixels in each cell: shape (cells,)."""
    sums = cv2.integral(strokes.view(np.uint8))
    corners = (sums[:: HEIGHT // rows, :: WIDTH // columns] for rows, columns in GRIDS)
    return np.concatenate([np.diff(np.diff(each), axis=0).ravel() for each in corners])
