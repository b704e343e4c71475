"""A signature's place, size and skew, and how to draw it without them."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray

LONGEST_ASPECT = 12.0


@dataclass(frozen=True, eq=False)
class Pose:
    """Where the ink lies: its centroid (x, y) and its 2 x 2 covariance."""

    centre: NDArray[np.float64]
    covariance: NDArray[np.float64]

    @classmethod
    def of(cls, pixels: NDArray[np.uint8]) -> "Pose":
        moments = cv2.moments(pixels)
        mass = max(moments["m00"], 1.0)
        second = np.array([[moments["mu20"], moments["mu11"]], [moments["mu11"], moments["mu02"]]])
        return cls(np.array([moments["m10"], moments["m01"]]) / mass, second / mass + np.eye(2))

    @cached_property
    def radius(self) -> float:
        """The radius of gyration."""
        return float(np.sqrt(np.trace(self.covariance)))

    @cached_property
    def skew(self) -> float:
        """The long axis's angle in radians, fading to 0 for ink too round or tall to have one."""
        (xx, xy), (_, yy) = self.covariance
        roundness = 1 - np.hypot(xx - yy, 2 * xy) / (xx + yy)
        return float(np.arctan2(2 * xy, max(xx - yy, 2 * (yy - xx)) + 1.5 * roundness**2 * (xx + yy)) / 2)

    @cached_property
    def spread(self) -> NDArray[np.float64]:
        """The standard deviations along and across the levelled signature."""
        level = rotation(-self.skew)
        deviations = np.sqrt(np.diag(level @ self.covariance @ level.T))
        return np.maximum(deviations, deviations.max() / LONGEST_ASPECT)

    @property
    def aspect(self) -> float:
        """How many times as long as high the levelled signature is."""
        return float(np.divide(*self.spread))

    def to_frame(self, pixels_per_deviation: NDArray[np.float64]) -> NDArray[np.float64]:
        """The linear map that levels the ink and gives each axis the stated scale."""
        return np.diag(pixels_per_deviation / self.spread) @ rotation(-self.skew)


def rotation(angle: float) -> NDArray[np.float64]:
    cos, sin = np.cos(angle), np.sin(angle)
    return np.array([[cos, -sin], [sin, cos]])


def redraw(
    pixels: NDArray[np.uint8],
    centre: NDArray[np.float64],
    linear: NDArray[np.float64],
    size: tuple[int, int],
    *,
    fineness: int = 2,
) -> NDArray[np.uint8]:
    """Map `centre` to the middle of a (width, height) frame, and offsets from it through `linear`."""
    # Drawn `fineness` times as large and then shrunk, since a direct warp skips thin strokes.
    fine, width, height = fineness * linear, fineness * size[0], fineness * size[1]
    affine = np.column_stack([fine, np.subtract((width, height), 1) / 2 - fine @ centre])
    large = cv2.warpAffine(pixels, affine, (width, height))
    return np.asarray(cv2.resize(large, size, interpolation=cv2.INTER_AREA), np.uint8)
