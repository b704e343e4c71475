"""Show a copy on top of its original."""

import cv2
import numpy as np
from numpy.typing import NDArray

from paraph.decision.copies.alignment import FITTED_POINTS, Target, refined
from paraph.decision.copies.screening import screen
from paraph.ink.centre_line import CentreLine, scale_of
from paraph.ink.signature import Ink

# They mix as inks do, to a dark green, and people who confuse red and green can tell them apart.
QUESTIONED_COLOUR, ORIGINAL_COLOUR = (0, 114, 230), (245, 130, 0)
TOLERANCES = (5.0, 3.0, 2.0, 2.0, 1.5, 1.0)
LONGER_SIDE, MARGIN = 900, 16


def overlay(questioned: Ink, original: Ink) -> NDArray[np.uint8]:
    """An RGB picture: the questioned ink in blue, the original in orange, and dark where both lie.

    The questioned ink is turned, slanted and stretched to fit, but never bent, so a tracing's strays show.
    """
    line, target = CentreLine.of(questioned), Target(CentreLine.of(original))
    affine = refined(line.sample(FITTED_POINTS), target, screen(line, [target.line])[1][0], TOLERANCES)
    layers = [
        (questioned, np.vstack([affine.T, [0, 0, 1]]) @ _to_units(questioned), QUESTIONED_COLOUR),
        (original, _to_units(original), ORIGINAL_COLOUR),
    ]
    corners = np.hstack([matrix @ _corners(ink) for ink, matrix, _ in layers])[:2]
    low, extent = corners.min(axis=1), np.ptp(corners, axis=1)
    zoom = LONGER_SIDE / extent.max()
    to_picture = np.column_stack([zoom * np.eye(2), MARGIN - zoom * low])
    width, height = np.rint(zoom * extent + 2 * MARGIN).astype(int).tolist()

    picture = np.full((height, width, 3), 255, np.float32)
    for ink, matrix, colour in layers:
        cover = cv2.warpAffine(ink.pixels, to_picture @ matrix, (width, height)) / np.float32(255)
        picture *= 1 - cover[..., None] * (1 - np.array(colour, np.float32) / 255)
    return picture.astype(np.uint8)


def _to_units(ink: Ink) -> NDArray[np.float64]:
    """From the ink's pixels to its centre line's units, for columns of (x, y, 1)."""
    scale = scale_of(ink)
    x, y = scale * ink.pose.centre
    return np.array([[scale, 0, -x], [0, scale, -y], [0, 0, 1]])


def _corners(ink: Ink) -> NDArray[np.int_]:
    height, width = ink.pixels.shape
    return np.array([[0, width, 0, width], [0, 0, height, height], [1, 1, 1, 1]])
