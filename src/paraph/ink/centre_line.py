"""The path that the pen took, whatever the pen's width and the scan's resolution."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray

from paraph.ink.signature import Ink

Floats = NDArray[np.float32]

RADIUS = 64  # the ink's radius of gyration, in the units of a centre line
MIN_BLUR, MAX_BLUR, BLUR_PER_PEN = 1.1, 4.0, 0.33  # enough to give even a broad stroke a ridge
MIN_RIDGE = 0.2  # of the sharpest ridges' curvature
MAX_POINTS = 3000  # twice a dense signature's
MAX_SIDE = 16 * RADIUS  # a speck far from the rest must not make a huge picture
STEPS_PER_UNIT = 16  # of stored points

# From a pixel's 3 x 3 neighbourhood to its derivatives: x, y, (xx + yy) / 2, (xx - yy) / 2, xy.
_DERIVATIVES = np.array(
    [
        [0, 0, 0, -2, 0, 2, 0, 0, 0],
        [0, -2, 0, 0, 0, 0, 0, 2, 0],
        [0, 2, 0, 2, -8, 2, 0, 2, 0],
        [0, -2, 0, 2, 0, 2, 0, -2, 0],
        [1, 0, -1, 0, 0, 0, -1, 0, 1],
    ],
    np.float32,
) / np.float32(4)


@dataclass(frozen=True, eq=False, repr=False)
class CentreLine:
    """Unordered `points` (x, y) about one unit apart, with the ink's centroid at the origin.

    `angles` are those of the strokes' normals, in radians. There is always at least one point.
    """

    points: Floats
    angles: Floats

    @classmethod
    def of(cls, ink: Ink) -> "CentreLine":
        """Find the ridges of the blurred ink to a fraction of a pixel, by Steger's method (1998)."""
        scale = scale_of(ink)
        blur = min(max(MIN_BLUR, BLUR_PER_PEN * ink.pen * scale), MAX_BLUR)
        margin = int(2 * blur) + 2
        small = cv2.copyMakeBorder(_resized(ink.pixels, scale), *[margin] * 4, cv2.BORDER_CONSTANT, value=0)
        points, angles = _ridges(cv2.GaussianBlur(small.astype(np.float32), (2 * margin - 1,) * 2, blur))
        if not len(points):
            return cls(np.zeros((1, 2), np.float32), np.zeros(1, np.float32))
        origin = (ink.pose.centre + 0.5) * scale - 0.5 + margin
        return cls(points - origin.astype(np.float32), angles).sample(MAX_POINTS)

    def to_bytes(self) -> bytes:
        return np.rint(STEPS_PER_UNIT * np.vstack([self.points.T, 4 * self.angles])).astype("<i2").tobytes()

    @classmethod
    def from_bytes(cls, data: bytes) -> "CentreLine":
        rows = np.frombuffer(data, "<i2").reshape(3, -1) / np.float32(STEPS_PER_UNIT)
        return cls(rows[:2].T.copy(), rows[2] / 4)

    def __len__(self) -> int:
        return len(self.angles)

    def sample(self, count: int) -> "CentreLine":
        """At most `count` of the points, from all over."""
        if len(self) <= count:
            return self
        chosen = spread(len(self), count)
        return CentreLine(self.points.take(chosen, axis=0), self.angles[chosen])

    def mapped(self, affine: Floats) -> "CentreLine":
        """`affine` has the shape (3, 2), and multiplies rows of (x, y, 1)."""
        (xx, xy), (yx, yy), _ = affine.tolist()
        cos, sin = self.normals.T
        return CentreLine(self.homogeneous @ affine, np.arctan2(xx * sin - yx * cos, yy * cos - xy * sin))

    @cached_property
    def homogeneous(self) -> Floats:
        """Rows of (x, y, 1)."""
        rows = np.empty((len(self), 3), np.float32)
        rows[:, :2], rows[:, 2] = self.points, 1
        return rows

    @cached_property
    def normals(self) -> Floats:
        return _unit_vectors(self.angles)

    @cached_property
    def orientations(self) -> Floats:
        """The cosine and sine of twice each angle, which are the same whichever way the pen moved."""
        return _unit_vectors(2 * self.angles)

    @cached_property
    def covariance(self) -> Floats:
        """Of the points, about the origin."""
        return self.points.T @ self.points / len(self)


def scale_of(ink: Ink) -> float:
    """How many of a centre line's units one of the ink's pixels spans."""
    return min(RADIUS / ink.pose.radius, MAX_SIDE / max(ink.pixels.shape))


def spread(total: int, count: int) -> NDArray[np.intp]:
    """At most `count` evenly spaced indices below `total`."""
    count = min(count, total)
    return np.arange(count) * total // count


def _unit_vectors(angles: Floats) -> Floats:
    vectors = np.empty((len(angles), 2), np.float32)
    vectors[:, 0], vectors[:, 1] = np.cos(angles), np.sin(angles)
    return vectors


def _resized(pixels: NDArray[np.uint8], scale: float) -> NDArray[np.uint8]:
    # Halving is many times quicker than averaging areas at any other ratio.
    while scale < 0.6 and min(pixels.shape) > 1:
        pixels, scale = cv2.resize(pixels, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA), 2 * scale
    return cv2.resize(pixels, None, fx=scale, fy=scale) if min(pixels.shape) * scale > 0.5 else pixels[:1, :1]


def _ridges(smooth: Floats) -> tuple[Floats, Floats]:
    width = smooth.shape[1]
    curvature = cv2.Laplacian(smooth, -1).ravel()[width + 1 : -width - 1]
    cells = np.flatnonzero(curvature < MIN_RIDGE * curvature.min()) + width + 1
    neighbours = np.array([[down * width + across] for down in (-1, 0, 1) for across in (-1, 0, 1)])
    dx, dy, mean, difference, dxy = _DERIVATIVES @ smooth.take(cells + neighbours)
    angles = np.arctan2(-dxy, -difference) / 2
    to_ridge = (dx * np.cos(angles) + dy * np.sin(angles)) / (np.sqrt(difference**2 + dxy**2) - mean)
    found = np.flatnonzero(np.abs(to_ridge) < 0.5)
    points = _unit_vectors(angles[found]) * to_ridge[found, None]
    rows, columns = np.divmod(cells[found], width)
    points[:, 0] += columns
    points[:, 1] += rows
    return points, angles[found]
