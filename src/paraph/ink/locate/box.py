"""Where a signature lies."""

import math
from dataclasses import dataclass, replace

Sides = tuple[int, int, int, int]


@dataclass(frozen=True)
class Box:
    """A signature's place, in the pixels of its upright page. Pages count from 1; confidence runs from 0 to 1."""

    left: int
    top: int
    right: int
    bottom: int
    page: int
    confidence: float

    @property
    def sides(self) -> Sides:
        return self.left, self.top, self.right, self.bottom

    def at(self, sides: Sides) -> "Box":
        return replace(self, left=sides[0], top=sides[1], right=sides[2], bottom=sides[3])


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
