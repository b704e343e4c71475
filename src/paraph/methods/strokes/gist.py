"""The gist: what is written, seen so coarsely that the pen, the scan and even the hand hardly matter."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from paraph.ink.pose import Pose, redraw
from paraph.ink.signature import Ink, Pixels
from paraph.methods.strokes.matching import Floats, Spots, best_matches, over_references

HEIGHT, WIDTH = 48, 160
PIXELS_PER_DEVIATION = np.array([WIDTH / 4.25, HEIGHT / 4.8])
# Only ink of this aspect fills the thumbnail. Other ink keeps most of its own, so that letters keep their shape.
FILLING_ASPECT, ASPECT_KEPT = 4.5, 0.6
FINENESS = 3
# Some people sign a letter with their given name alone: about the spots left of this place, spread out this far.
OPENING_END, OPENING_SPREAD = -0.04, 0.17


def thumbnail_of(ink: Ink) -> Floats:
    return thumbnail(ink.pixels, ink.pose.centre, thumbnail_frame(ink.pose))


def thumbnail_frame(pose: Pose) -> NDArray[np.float64]:
    """The linear map from the ink to its thumbnail."""
    excess = (pose.aspect / FILLING_ASPECT) ** ASPECT_KEPT
    return pose.to_frame(PIXELS_PER_DEVIATION * np.minimum([excess, 1 / excess], 1))


def thumbnail(pixels: Pixels, centre: NDArray[np.float64], linear: NDArray[np.float64]) -> Floats:
    """A fine pen and a broad one give pictures of the same strength."""
    picture = redraw(pixels, centre, linear, (WIDTH, HEIGHT), fineness=FINENESS).astype(np.float32)
    return picture / (2 * np.sqrt(np.square(picture).mean()) + 1)


class Wordings(NamedTuple):
    """The references' spots, and then those of their openings."""

    rows: Floats
    weights: Floats

    @classmethod
    def of(cls, references: Sequence[Spots]) -> "Wordings":
        forms = [*references, *map(_opening, references)]
        return cls(np.stack([each.offered() for each in forms]), np.stack([each.weights for each in forms]))

    def likeness(self, questioned: Spots) -> float:
        """How well the two sides' spots are found in each other, for the better of the two forms."""
        forward, backward = best_matches(questioned.asking(), self.rows)
        pairs = (forward @ questioned.weights + (backward * self.weights).sum(axis=1)) / 2
        return float(over_references(pairs.reshape(2, -1).T).max())


def _opening(spots: Spots) -> Spots:
    x, y = spots.places.T
    weights = spots.weights * (x < OPENING_END)
    weights /= weights.sum() + 1e-9
    x = x - weights @ x
    x *= OPENING_SPREAD / np.sqrt(weights @ x**2 + 1e-4)
    return Spots(spots.descriptors, np.column_stack([x, y]), weights)
