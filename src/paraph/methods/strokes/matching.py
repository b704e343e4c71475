"""Local matching: each spot takes its best match in the other signature, alike in shape and near in place."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from paraph.methods import unit_vector

Floats = NDArray[np.float32]

DISTANCE_COST = 2.0  # what a match loses for each squared width of the signature between its two spots
BLANK_COST = 4.0  # so that no spot ever matches blank paper
DESCRIPTOR_SCALE = 127  # unit descriptors are stored as bytes
MOST_PEERS = 10  # of each reference, which keeps enrolment linear
HABIT_EMPHASIS, HABIT_SHARE = 8.0, 0.3


class Spots(NamedTuple):
    """The small parts of a signature that one network described. Their weights sum to 1, and are 0 for blank ones."""

    descriptors: NDArray[np.int8]
    places: Floats
    weights: Floats

    @classmethod
    def of(cls, rows: Floats) -> "Spots":
        """From a network's output."""
        descriptors, weights = np.rint(DESCRIPTOR_SCALE * rows[:, :-3]).astype(np.int8), rows[:, -1]
        return cls(descriptors, rows[:, -3:-1].copy(), weights / (weights.sum() + 1e-9))

    def pooled(self) -> Floats:
        """A unit vector: the mean descriptor, and how it changes from left to right."""
        return unit_vector(
            self.weights * [np.ones(len(self.places)), np.sin(np.pi * self.places[:, 0])] @ self.descriptors
        )

    def asking(self) -> Floats:
        """A row for each spot. Its product with an `offered` row is their cosine, less their distance's cost."""
        descriptors, cost = self._parts()
        return np.hstack([descriptors, 2 * DISTANCE_COST * self.places, -cost, np.ones_like(cost)])

    def offered(self) -> Floats:
        descriptors, cost = self._parts()
        return np.hstack([descriptors, self.places, np.ones_like(cost), -cost])

    def _parts(self) -> tuple[Floats, Floats]:
        cost = DISTANCE_COST * np.square(self.places).sum(axis=1) + np.float32(BLANK_COST) * (self.weights == 0)
        return np.multiply(self.descriptors, 1 / DESCRIPTOR_SCALE, dtype=np.float32), cost[:, None]


class Gallery(NamedTuple):
    """The references' spots. `own` is the references' likeness among themselves, or 0 for a single one."""

    rows: Floats
    habits: Floats
    own: Floats

    @classmethod
    def of(cls, references: Sequence[Spots]) -> "Gallery":
        rows = np.stack([each.offered() for each in references])
        weights = np.stack([each.weights for each in references])
        if len(references) == 1:
            return cls(rows, weights, np.zeros(1, np.float32))
        matches = among_references(references, rows)
        steadiness = matches.mean(axis=1)
        habits = _habit_weights(weights, steadiness)
        found = np.vdot(over_references(matches.swapaxes(0, 1)), weights) / len(references)
        return cls(rows, habits, np.atleast_1d(_blend(found, np.vdot(habits, steadiness))))

    def likeness(self, questioned: Spots) -> float:
        """How well the questioned spots are found in the references, and the signer's habits among them."""
        forward, backward = best_matches(questioned.asking(), self.rows)
        return float(_blend(np.vdot(over_references(forward), questioned.weights), np.vdot(backward, self.habits)))

    def matches(self, questioned: Spots) -> Floats:
        """How well each questioned spot is found."""
        return over_references(best_matches(questioned.asking(), self.rows)[0])


def best_matches(questioned: Floats, references: Floats) -> tuple[Floats, Floats]:
    """As (references, spots): each questioned spot's best match, and each reference spot's."""
    forward, backward = np.empty((2, *references.shape[:2]), np.float32)
    every = np.arange(len(questioned))
    # One table at a time stays in the processor's cache.
    for index, reference in enumerate(references):
        table = reference @ questioned.T
        table.max(axis=0, out=forward[index])
        backward[index] = table[every, table.argmax(axis=1)]  # quicker than max along rows
    return forward, backward


def among_references(references: Sequence[Spots], rows: Floats) -> Floats:
    """As (references, peers, spots): how well each reference's spots match in the others."""
    count = len(references)
    peers = min(count - 1, MOST_PEERS)
    matches = np.empty((count, peers, rows.shape[1]), np.float32)
    # Around a ring, one product serves a reference's next peer and that peer's previous one.
    ahead = (peers + 1) // 2
    for index, reference in enumerate(references):
        others = (index + 1 + np.arange(ahead)) % count
        matches[index, :ahead], backward = best_matches(reference.asking(), rows[others])
        matches[others[: peers - ahead], np.arange(ahead, peers)] = backward[: peers - ahead]
    return matches


def over_references(matches: Floats) -> Floats:
    """A spot should resemble some reference closely, and all of them somewhat."""
    return (matches.max(axis=0) + matches.mean(axis=0)) / 2


def _habit_weights(weights: Floats, steadiness: Floats) -> Floats:
    """Weights over all reference spots that favour those which the signer repeats every time."""
    usual = (weights * steadiness).sum(axis=1, keepdims=True)
    habits = weights * np.exp(HABIT_EMPHASIS * np.clip(steadiness - usual, -1, 1))
    return habits / habits.sum()


def _blend(found: np.floating, habits: np.floating) -> np.floating:
    return (1 - HABIT_SHARE) * found + HABIT_SHARE * habits
