"""The canvas's grid of cells, each of which the network describes."""

import cv2
import numpy as np
from numpy.typing import NDArray

from paraph.methods.strokes.canvas import HEIGHT, WIDTH

STRIDE = 8
KEPT_CELLS = 256
SALIENCE_SCALE = 4.0  # divides the network's last output, the logit of how much a cell counts
# What a match loses for each squared canvas width between its two cells.
DISTANCE_COST = 2.0
EMPTY_CELL_COST = 4.0  # so that no cell ever matches blank paper

_rows, _columns = np.mgrid[: HEIGHT // STRIDE, : WIDTH // STRIDE].reshape(2, -1)
# Each cell's offset from the middle of the canvas, in canvas widths.
PLACES = ((np.column_stack([_columns, _rows]) + 0.5) * STRIDE - [WIDTH / 2, HEIGHT / 2]).astype(np.float32) / WIDTH


def inkiest_cells(canvas: NDArray[np.float32]) -> tuple[NDArray[np.intp], NDArray[np.float32]]:
    """Return the kept cells' indices and their weights, which are 0 for cells without ink."""
    ink = cv2.resize(canvas, (WIDTH // STRIDE, HEIGHT // STRIDE), interpolation=cv2.INTER_AREA).ravel()
    kept = np.argsort(-ink, kind="stable")[:KEPT_CELLS]
    # Fading to nothing at the cut keeps the score smooth as cells enter and leave the kept set.
    return kept, np.sqrt(np.maximum(ink[kept] - 0.9 * ink[kept[-1]], 0))
