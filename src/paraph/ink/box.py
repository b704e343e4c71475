"""Where a signature lies."""

from dataclasses import dataclass

from paraph.ink.sides import Sides
from paraph.ink.signature import Ink


@dataclass(frozen=True)
class Box:
    """A signature's place, in the pixels of its page. Pages count from 1; confidence runs from 0 to 1."""

    left: int
    top: int
    right: int
    bottom: int
    page: int
    confidence: float

    @property
    def sides(self) -> Sides:
        return self.left, self.top, self.right, self.bottom

    @classmethod
    def of(cls, ink: Ink) -> "Box":
        return cls(*ink.box, ink.page, round(ink.confidence, 4))
