"""Curvature: the Bezier control points of each cell's longest profile segment (the paper's equations 1 and 2)."""

import numpy as np
from numpy.typing import NDArray

from paraph.methods.graphometric.grids import CELL_COUNT, GRIDS, cells_at
from paraph.methods.graphometric.profiles import profiles
from paraph.methods.graphometric.skeleton import STEP, Skeleton

KNOTS = np.linspace(0, 1, 5)  # N(0) to N(4), as shares of a segment's length


def curvature(skeleton: Skeleton) -> NDArray[np.float64]:
    """For N(1) to N(3) of each cell, the tangent's angle and the distances to its two control points.

    Angles run anticlockwise from the horizontal, in degrees below 180, and distances are in
    the frame's pixels. A cell without a segment has zeros. Shape (cells, 3, 3).
    """
    values = np.zeros((CELL_COUNT, 3, 3))
    y, x, starts = profiles(skeleton)
    if not len(x):
        return values
    along = np.cumsum(np.hypot(np.diff(x, prepend=0), np.diff(y, prepend=0)) * ~starts + starts)

    # Cut the segments at the cell borders of every grid.
    cells = cells_at(STEP * y, STEP * x)
    first = np.flatnonzero(starts | (np.diff(cells, prepend=-1) != 0))
    last = np.append(first[1:], len(GRIDS) * len(x)) - 1
    cell, begin = cells.take(first), along[first % len(x)]
    length = along[last % len(x)] - begin

    # Of segments equally long, the first wins.
    record = np.zeros(CELL_COUNT)
    np.maximum.at(record, cell, length)
    contenders = np.flatnonzero(length > record[cell] - 1e-6)
    longest = contenders[np.unique(cell[contenders], return_index=True)[1]]
    knots = np.interp(begin[longest, None] + length[longest, None] * KNOTS, along, x - 1j * y)
    reach = STEP * np.abs(np.diff(knots))
    angle = np.angle(knots[:, 2:] - knots[:, :-2], deg=True).round(6) % 180
    values[cell[longest]] = np.stack([angle, reach[:, :-1], reach[:, 1:]], axis=-1)
    return values
