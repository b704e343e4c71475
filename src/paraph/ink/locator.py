"""Find where a page may be signed, and which way up it lies.

The network sees the page at about 3.3 pixels a millimetre. Each cell of 8 x 8 pixels votes for the box of the
signature that it lies amid, as in FCOS (Tian et al., 2019), and for the turn that would set its print upright.
"""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from paraph.images.page import Pixels
from paraph.inference import Network
from paraph.ink.paper import network_levels
from paraph.ink.resampling import resized

Floats = NDArray[np.float32]

VIEW_DENSITY = 3.3  # pixels a millimetre
CELL, COARSEST_CELL = 8, 32
WIDEST_STROKE = 13  # pixels of the view
MIN_VOTE, MAX_CANDIDATES = 0.1, 100
SAME_BOX, INSIDE_ANOTHER = 0.5, 0.6  # overlaps, as shares of the union and of the smaller box
DECIDING_VOTES = 4
NO_PRINT = 4  # the class after the four turns


def view_of(grey: Pixels, width: int, height: int) -> Pixels:
    """How much darker each pixel is than the paper around it, from 0 to 255."""
    small = resized(grey, width, height)
    paper = cv2.morphologyEx(small, cv2.MORPH_CLOSE, np.ones((WIDEST_STROKE, WIDEST_STROKE), np.uint8))
    return cv2.divide(cv2.subtract(paper, small), cv2.max(paper, (32,)), scale=255)


def positions(view_shape: tuple[int, ...], window_shape: tuple[int, ...], left: int = 0, top: int = 0) -> Floats:
    """(3, rows, columns) for a window's coarsest cells: where on the page they lie, and the log of its aspect.

    A payee's name looks like a signature, and differs only in its place.
    """
    rows, columns = (np.indices([side // COARSEST_CELL for side in window_shape]) + 0.5) * COARSEST_CELL
    height, width = view_shape
    places = [(columns + left) / width, (rows + top) / height]
    return np.stack(
        [*(4 * place.clip(0, 1) - 2 for place in places), np.full_like(rows, np.log(width / height))], dtype=np.float32
    )


@dataclass(frozen=True, eq=False)
class Votes:
    """The network's `cells`, as (10, rows, columns): a logit, four distances, and five logits of print's turn."""

    cells: Floats

    def boxes(self) -> list[tuple[NDArray[np.float64], float]]:
        """Sides in the view's pixels, and confidences, best first."""
        chances = 1 / (1 + np.exp(-self.cells[0].clip(-20, 20)))
        rows, columns = np.nonzero(chances > MIN_VOTE)
        centres = (np.column_stack([columns, rows]) + 0.5) * CELL
        reach, votes = self.cells[1:5, rows, columns].T, chances[rows, columns]
        sides = np.hstack([centres - reach[:, :2], centres + reach[:, 2:]])
        found: list[tuple[NDArray[np.float64], float]] = []
        while len(votes) and len(found) < MAX_CANDIDATES:
            best, areas = votes.argmax(), _areas(sides)
            shared = _areas(np.hstack([np.maximum(sides, sides[best])[:, :2], np.minimum(sides, sides[best])[:, 2:]]))
            agree = shared >= SAME_BOX * (areas + areas[best] - shared)
            # A signature has many cells, so one lone vote counts for little.
            confidence = np.sort(votes[agree])[-DECIDING_VOTES:].sum() / DECIDING_VOTES
            found.append((np.average(sides[agree], 0, votes[agree] ** 2), float(confidence)))
            apart = shared < INSIDE_ANOTHER * np.minimum(areas, areas[best])
            sides, votes = sides[apart], votes[apart]
        return sorted(found, key=lambda each: -each[1])

    def print_by_turn(self) -> Floats:
        """(4, rows, columns): the chance that a cell holds print which 0 to 3 anticlockwise turns would set upright."""
        odds = np.exp(self.cells[5:] - self.cells[5:].max(0))
        return odds[:NO_PRINT] / odds.sum(0)


def _areas(sides: NDArray[np.floating]) -> NDArray[np.floating]:
    return (sides[:, 2:] - sides[:, :2]).clip(0).prod(1)


def vote(network: Network, view: Pixels) -> Votes:
    padded = np.pad(view, [(0, -side % COARSEST_CELL) for side in view.shape])
    levels = network_levels(padded, int(view.max()))
    return Votes(network(levels[None, None], positions(view.shape, padded.shape)[None])[0])
