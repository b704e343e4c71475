"""A rectangle of pixels: left, top, right and bottom, of which the last two are exclusive."""

import math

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
