"""A rectangle of pixels: left, top, right and bottom, of which the last two are exclusive."""

import math

import numpy as np

Sides = tuple[int, int, int, int]


def scaled(sides: tuple[float, float, float, float], factor: float) -> Sides:
    left, top, right, bottom = (side * factor for side in sides)
    return math.floor(left), math.floor(top), math.ceil(right), math.ceil(bottom)


def moved(sides: Sides, across: int, down: int) -> Sides:
    return sides[0] + across, sides[1] + down, sides[2] + across, sides[3] + down


def widened(sides: Sides, across: float, down: float) -> Sides:
    return scaled((sides[0] - across, sides[1] - down, sides[2] + across, sides[3] + down), 1)


def clipped(sides: Sides, bounds: Sides) -> Sides:
    return max(sides[0], bounds[0]), max(sides[1], bounds[1]), min(sides[2], bounds[2]), min(sides[3], bounds[3])


def area(sides: Sides) -> int:
    return max(0, sides[2] - sides[0]) * max(0, sides[3] - sides[1])


def turned(sides: Sides, turns: int, shape: tuple[int, ...]) -> Sides:
    """Where the rectangle lies once `np.rot90` has turned its picture, of `shape`, so many times."""
    height, width = shape[:2]
    for _ in range(turns % 4):
        sides, height, width = (sides[1], width - sides[2], sides[3], width - sides[0]), width, height
    return sides


def overlap(first: Sides, second: Sides) -> float:
    """The intersection over the union."""
    shared = area(clipped(first, second))
    return shared / max(area(first) + area(second) - shared, 1)


def whole(pixels: np.ndarray) -> Sides:
    return 0, 0, pixels.shape[1], pixels.shape[0]
