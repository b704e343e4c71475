"""Where a signature lies."""

from dataclasses import dataclass, replace

from paraph.ink.sides import Sides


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
