"""The upper and lower profiles: the parts of the thinned signature that show from above and from below."""

import numpy as np
from numpy.typing import NDArray

from paraph.methods.graphometric.grids import WIDTH
from paraph.methods.graphometric.skeleton import AROUND, Skeleton


def profiles(skeleton: Skeleton) -> tuple[NDArray[np.intp], NDArray[np.intp], NDArray[np.bool_]]:
    """Trace the upper profile and then the lower, each from left to right.

    Returns each pixel's y and x, and whether a new segment starts there. Segments end where the
    stroke does, where another hides it, and at intersections, which belong to none.
    """
    crossing = skeleton.intersections
    upper, lower = (_trace(depth, skeleton.x, crossing) for depth in (skeleton.y, -skeleton.y))
    path = np.concatenate([upper, lower])
    y, x = skeleton.y[path], skeleton.x[path]
    starts = (np.abs(np.diff(y, prepend=-2)) > 1) | (np.abs(np.diff(x, prepend=-2)) > 1)
    starts[len(upper) : len(upper) + 1] = True
    # Two branches can touch at a corner of their intersection.
    places = skeleton.y * WIDTH + skeleton.x
    beside = np.isin(places[path], places[crossing, None] + AROUND @ (WIDTH, 1))
    starts[1:] |= beside[1:] & beside[:-1]
    return y, x, starts


def _trace(depth: NDArray[np.intp], x: NDArray[np.intp], crossing: NDArray[np.bool_]) -> NDArray[np.intp]:
    """The indices of each column's shallowest run of pixels. Taking whole runs keeps a steep stroke unbroken."""
    order = np.lexsort((depth, x))
    new_column = np.diff(x[order], prepend=-1) > 0
    run = np.cumsum(new_column | (np.diff(depth[order], prepend=0) != 1) | np.diff(crossing[order], prepend=False))
    shown = order[(run == np.maximum.accumulate(run * new_column)) & ~crossing[order]]

    # A run is walked upwards if the stroke enters at its foot or leaves at its head.
    _, first, column, height = np.unique(x[shown], return_index=True, return_inverse=True, return_counts=True)
    head = depth[shown[first]]
    foot = head + height - 1
    upwards = np.zeros(len(first), bool)
    climbs = np.isin(head[:-1] - foot[1:], (0, 1))
    upwards[1:] |= climbs
    upwards[:-1] |= climbs
    return shown[np.lexsort((np.where(upwards[column], -1, 1) * depth[shown], column))]
