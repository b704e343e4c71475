"""A page as the locator sees it: turned upright, with the boxes that may hold signatures."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from paraph.images.page import Page, Pixels
from paraph.inference import Network
from paraph.ink.locator import CELL, Votes, view_of, vote
from paraph.ink.sides import Sides, area, clipped, scaled

VIEW_SIDES = 128, 1152  # the least and greatest longer side of the view, in pixels
MIN_PRINT, TURNED_LEAD = 12, 2.0  # cells of print; and how many times those of one turn must outnumber the others
MIN_CANDIDATE = 0.15  # confidence


@dataclass(frozen=True, eq=False)
class Survey:
    """The locator's `view` of the upright `page`, which took `turns` anticlockwise quarter turns, and its `votes`."""

    page: Page
    turns: int
    view: Pixels
    votes: Votes

    @classmethod
    def of(cls, locator: Network, page: Page, scale: float) -> "Survey":
        longer = max(page.grey.shape)
        scale = float(np.clip(scale * longer, *VIEW_SIDES)) / longer
        view = view_of(page.grey, *(max(1, round(side * scale)) for side in page.grey.shape[::-1]))
        votes = vote(locator, view)
        cells = (votes.print_by_turn() > 0.5).sum((1, 2))
        turns = int(cells.argmax())
        if not turns or cells[turns] < max(MIN_PRINT, TURNED_LEAD * (cells.sum() - cells[turns])):
            return cls(page, 0, view, votes)
        view = np.ascontiguousarray(np.rot90(view, turns))
        return cls(page.turned(turns), turns, view, vote(locator, view))

    @property
    def scale(self) -> float:
        return max(self.view.shape) / max(self.page.grey.shape)

    @cached_property
    def candidates(self) -> list[tuple[Sides, float]]:
        """Boxes on the upright page, with their confidences, best first."""
        boxes = (
            (clipped(scaled(tuple(sides), 1 / self.scale), self.page.sides), sure) for sides, sure in self.votes.boxes()
        )
        return [(box, confidence) for box, confidence in boxes if area(box) and confidence >= MIN_CANDIDATE]

    def print_in(self, bounds: Sides) -> int:
        """How many cells hold print."""
        left, top, right, bottom = scaled(bounds, self.scale / CELL)
        return int((self.votes.print_by_turn().sum(0)[top:bottom, left:right] > 0.5).sum())
