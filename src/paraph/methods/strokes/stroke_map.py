"""Show which strokes match the references, and which do not."""

import cv2
import numpy as np
from numpy.typing import NDArray

from paraph.ink.signature import Ink
from paraph.methods import Features
from paraph.methods.strokes.anchors import anchor_points
from paraph.methods.strokes.canvas import PIXELS_PER_DEVIATION, WIDTH
from paraph.methods.strokes.evidence import ANCHORS, CELLS, part
from paraph.methods.strokes.matching import Gallery, Spots
from paraph.methods.strokes.outline import trace_outline

# A spot that matches as the references match each other gets the first value.
USUAL_SHADE, SHADE_PER_MATCH = 0.8, 2.5
USUAL_MATCH = 0.72  # what stands in for that with a single reference
REACH = 0.07  # how far a spot colours the ink, as a share of the signature's radius


def stroke_map(ink: Ink, questioned: Features, enrolled: Features) -> NDArray[np.float32]:
    """A shade for each of the ink's pixels, from 0 (unlike the references) to 1."""
    outline = trace_outline(ink)
    offsets = {
        CELLS: WIDTH * questioned[f"{CELLS}/places"] @ np.linalg.inv(ink.pose.to_frame(PIXELS_PER_DEVIATION)).T,
        ANCHORS: (anchor_points(outline) * outline.step).view(np.float32).reshape(-1, 2),
    }
    reach = REACH * ink.pose.radius
    height, width = ink.pixels.shape
    size = int(2 * width / reach) + 1, int(2 * height / reach) + 1
    sums = np.zeros((size[1], size[0], 2), np.float32)
    for view, offset in offsets.items():
        spots, gallery = part(Spots, questioned, view), part(Gallery, enrolled, view)
        shades = USUAL_SHADE + SHADE_PER_MATCH * (gallery.matches(spots) - (gallery.own[0] or USUAL_MATCH))
        x, y = (np.clip((offset + ink.pose.centre) / (width, height), 0, 0.999) * size).astype(int).T
        np.add.at(sums, (y, x), np.column_stack([shades.clip(0, 1) * spots.weights, spots.weights]))
    # A weighted blur carries the spots' shades over to the ink between them.
    blurred = cv2.GaussianBlur(sums, (21, 21), 2)
    return np.asarray(cv2.resize((blurred[..., 0] + 0.5e-12) / (blurred[..., 1] + 1e-12), (width, height)), np.float32)
