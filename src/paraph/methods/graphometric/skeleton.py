"""The thinned signature, as its pixels and how each joins its neighbours."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from paraph.methods.graphometric.grids import Bitmap, cells_at
from paraph.methods.graphometric.thinning import centre_lines

STEP = 2  # a skeleton's pixel, in the frame's. At full size thinning is six times slower, and no more accurate.

# Anticlockwise from the east, as (down, right).
AROUND = np.array([(0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1), (1, 0), (1, 1)])


@dataclass(frozen=True, eq=False)
class Skeleton:
    """`neighbours` has a row for each direction of `AROUND`, and a column for each pixel."""

    y: NDArray[np.intp]
    x: NDArray[np.intp]
    neighbours: NDArray[np.bool_]

    @classmethod
    def of(cls, thinned: Bitmap) -> "Skeleton":
        padded = np.pad(thinned, 1)
        stride = padded.shape[1]
        pixels = np.flatnonzero(padded)
        y, x = np.divmod(pixels, stride)
        return cls(y - 1, x - 1, padded.take(pixels + (AROUND @ (stride, 1))[:, None]))

    def cells(self) -> NDArray[np.intp]:
        """The cell of each pixel in each grid: shape (16, pixels)."""
        return cells_at(STEP * self.y, STEP * self.x)

    @property
    def intersections(self) -> NDArray[np.bool_]:
        """Which pixels have three or more separate branches."""
        return (self.neighbours & ~np.roll(self.neighbours, 1, axis=0)).sum(axis=0) >= 3


def thin(strokes: Bitmap) -> Skeleton:
    rows = strokes[::STEP] | strokes[1::STEP]
    return Skeleton.of(centre_lines(rows[:, ::STEP] | rows[:, 1::STEP]))
