"""Local matching: each cell takes its best match in the other signature, alike in shape and near in place."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from paraph.methods import Features
from paraph.methods.strokes.cells import DISTANCE_COST, EMPTY_CELL_COST, KEPT_CELLS, PLACES

Floats = NDArray[np.float32]

DESCRIPTOR_SCALE = 127  # unit descriptors are stored as bytes
MOST_PEERS = 10  # of each reference, which keeps enrolment linear
HABIT_EMPHASIS = 8.0


def asking(signature: Features) -> Floats:
    """A row for each cell. Its product with an `offered` row is their cosine, less their squared distance."""
    descriptors, places, cost = _parts(signature)
    return np.hstack([descriptors, 2 * DISTANCE_COST * places, -cost, np.ones_like(cost)])


def offered(signature: Features) -> Floats:
    descriptors, places, cost = _parts(signature)
    return np.hstack([descriptors, places, np.ones_like(cost), -cost])


def best_matches(questioned: Floats, references: Floats) -> tuple[Floats, Floats]:
    """As (references, cells): each questioned cell's best match, and each reference cell's."""
    forward, backward = np.empty((2, len(references), KEPT_CELLS), np.float32)
    # One table at a time stays in the processor's cache.
    for index, reference in enumerate(references):
        table = reference @ questioned.T
        table.max(axis=0, out=forward[index])
        backward[index] = table[np.arange(KEPT_CELLS), table.argmax(axis=1)]  # quicker than max along rows
    return forward, backward


def over_references(matches: Floats) -> Floats:
    """A cell should resemble some reference closely, and all of them somewhat."""
    return (matches.max(axis=0) + matches.mean(axis=0)) / 2


def among_references(references: Sequence[Features], rows: Floats) -> Floats:
    """As (references, peers, cells): how well each reference's cells match in the others."""
    count = len(references)
    peers = min(count - 1, MOST_PEERS)
    matches = np.empty((count, peers, KEPT_CELLS), np.float32)
    # Around a ring, one product serves a reference's next peer and that peer's previous one.
    ahead = (peers + 1) // 2
    for index, reference in enumerate(references):
        others = (index + 1 + np.arange(ahead)) % count
        matches[index, :ahead], backward = best_matches(asking(reference), rows[others])
        matches[others[: peers - ahead], np.arange(ahead, peers)] = backward[: peers - ahead]
    return matches


def habit_weights(weights: Floats, steadiness: Floats) -> Floats:
    """Weights over all reference cells that favour those which the signer repeats every time."""
    usual = (weights * steadiness).sum(axis=1, keepdims=True)
    habits = weights * np.exp(HABIT_EMPHASIS * np.clip(steadiness - usual, -1, 1))
    return habits / habits.sum()


def _parts(signature: Features) -> tuple[Floats, Floats, Floats]:
    places = PLACES[signature["cells"]]
    cost = DISTANCE_COST * np.square(places).sum(axis=1) + np.float32(EMPTY_CELL_COST) * (signature["weights"] == 0)
    return np.multiply(signature["descriptors"], 1 / DESCRIPTOR_SCALE, dtype=np.float32), places, cost[:, None]
