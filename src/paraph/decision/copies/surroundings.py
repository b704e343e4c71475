"""How the strokes run around each point of a centre line."""

from collections.abc import Iterable

import cv2
import numpy as np
from numpy.typing import NDArray

from paraph.ink.centre_line import CentreLine, Floats

CELL = 3.0  # in the centre line's units
BLUR = 1.1  # this and the offsets are in cells
OFFSETS = np.array([-4, -1, 1, 4])


def local_descriptors(line: CentreLine, count: int) -> tuple[Floats, Floats]:
    """`count` of the points, and for each a unit vector: the strokes' orientations on a grid around it."""
    cells, shape = _cells(line)
    chosen = np.arange(count) * len(line) // count
    around = cells[chosen, None] + (OFFSETS[:, None] * shape[1] + OFFSETS).ravel()
    descriptors = _blurred(cells, shape, line.orientations.T).take(around, axis=0).reshape(count, -1)
    descriptors /= np.sqrt(np.vecdot(descriptors, descriptors) + 1e-9)[:, None]
    return line.points.take(chosen, axis=0), descriptors


def detail_of(line: CentreLine) -> Floats:
    """At each point, from 0 on a lone straight stroke to 1 where strokes turn or cross."""
    cells, shape = _cells(line)
    cos, sin, density = _blurred(cells, shape, [*line.orientations.T, np.ones_like(line.angles)]).take(cells, axis=0).T
    return np.maximum(1 - np.hypot(cos, sin) / density, 0)


def _cells(line: CentreLine) -> tuple[NDArray[np.intp], tuple[int, int]]:
    """Each point's place in a coarse grid, and the grid's shape."""
    margin = int(OFFSETS.max())
    columns, rows = np.rint(line.points.T / np.float32(CELL)).astype(np.intp, order="C")
    columns += margin - columns.min()
    rows += margin - rows.min()
    height, width = int(rows.max()) + margin + 1, int(columns.max()) + margin + 1
    return rows * width + columns, (height, width)


def _blurred(cells: NDArray[np.intp], shape: tuple[int, int], channels: Iterable[Floats]) -> Floats:
    sums = np.stack([np.bincount(cells, each, shape[0] * shape[1]) for each in channels], 1, dtype=np.float32)
    return cv2.GaussianBlur(sums.reshape(*shape, -1), (5, 5), BLUR).reshape(sums.shape)
