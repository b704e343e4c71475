"""Run the locator's network on one page."""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import cv2
import numpy as np
from numpy.typing import NDArray

from paraph.images import Page
from paraph.ink.locate.box import Box
from paraph.ink.locate.cells import boxes_in
from paraph.ink.locate.view import LONG_SIDE, darkness, letter_heights, network_input, resized
from paraph.ink.sides import area, clipped, scaled
from paraph.ink.signature import Pixels

if TYPE_CHECKING:
    from paraph.inference import Network

SHIPPED = Path(__file__).parents[2] / "models" / "locator" / "network.onnx"
SIDES_DIVIDE_BY = 32
CLOSER = 1.25
HOPELESS_LOGIT = -1.0
USUAL_LETTER, LARGE_LETTER = 9, 14  # heights in the view's pixels


@cache
def _network() -> "Network":
    from paraph.inference import Network  # slow to import, and a crop never needs it

    return Network(SHIPPED)


def detect(page: Page) -> list[Box]:
    """Every place that may hold a signature, however doubtful, best first. Boxes are in the pixels of `page.grey`."""
    view = darkness(resized(page.grey, LONG_SIDE))
    heights = letter_heights(view)
    low, letter, high = np.percentile(heights, [25, 50, 75]) if len(heights) >= 10 else (0, 0, 0)
    # Large, even print means that this is a part of a page, whose signature is larger than the network knows.
    if letter >= LARGE_LETTER and high < 1.8 * low:
        boxes = _look(page, resized(view, max(LONG_SIDE // 4, round(LONG_SIDE * USUAL_LETTER / letter))))
        if boxes and boxes[0].confidence > 0.5:
            return boxes
    return _look(page, view)


def _look(page: Page, view: Pixels) -> list[Box]:
    """Average the network's answers at two sizes. The larger parts close neighbours; a page of print skips it."""
    far = _cells(view)
    if far[0].max() < HOPELESS_LOGIT:
        return []
    side = round(CLOSER * max(view.shape))
    near = _cells(darkness(resized(page.grey, side)))
    zoom = np.array([[CLOSER, 0, (CLOSER - 1) / 2], [0, CLOSER, (CLOSER - 1) / 2]])
    far = np.stack([cv2.warpAffine(each, zoom, near.shape[:0:-1], borderMode=cv2.BORDER_REPLICATE) for each in far])
    far[1:] *= CLOSER
    found = [
        Box(*clipped(scaled(tuple(sides), max(page.grey.shape) / side), page.sides), page.number, round(confidence, 4))
        for sides, confidence in boxes_in((near + far) / 2)
    ]
    return [box for box in found if area(box.sides)]


def _cells(view: Pixels) -> NDArray[np.float32]:
    padded = np.pad(view, [(0, -side % SIDES_DIVIDE_BY) for side in view.shape])
    return _network()(network_input(padded)[None, None])[0]
