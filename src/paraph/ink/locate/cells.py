"""The network's cells to boxes. Each cell amid a signature votes for that signature's box."""

import numpy as np
from numpy.typing import NDArray

CELL = 8
LEAST_VOTE = 0.1
MOST_SIGNATURES = 100


def boxes_in(cells: NDArray[np.float32]) -> list[tuple[NDArray[np.float64], float]]:
    """`cells` is (5, rows, columns): a logit and four distances. Returns sides and confidences, best first."""
    chances = 1 / (1 + np.exp(-cells[0].clip(-20, 20)))
    rows, columns = np.nonzero(chances > LEAST_VOTE)
    centres = (np.column_stack([columns, rows]) + 0.5) * CELL
    reach, votes = cells[1:, rows, columns].T, chances[rows, columns]
    sides = np.hstack([centres - reach[:, :2], centres + reach[:, 2:]])
    found: list[tuple[NDArray[np.float64], float]] = []
    while len(votes) and len(found) < MOST_SIGNATURES:
        best = votes.argmax()
        areas = _areas(sides)
        shared = _areas(np.hstack([np.maximum(sides, sides[best])[:, :2], np.minimum(sides, sides[best])[:, 2:]]))
        agree = shared >= 0.5 * (areas + areas[best] - shared)
        # A signature has many cells, so one lone vote counts for little.
        confidence = np.sort(votes[agree])[-4:].sum() / 4
        found.append((np.average(sides[agree], 0, votes[agree] ** 2), float(confidence)))
        apart = shared < 0.45 * np.minimum(areas, areas[best])
        sides, votes = sides[apart], votes[apart]
    return sorted(found, key=lambda each: -each[1])


def _areas(sides: NDArray[np.floating]) -> NDArray[np.floating]:
    return (sides[:, 2:] - sides[:, :2]).clip(0).prod(1)
