"""Run the locator's network on one page."""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import cv2
import numpy as np

from paraph.images import Page
from paraph.ink.locate.box import Box, area, clipped, scaled
from paraph.ink.locate.cells import boxes_in
from paraph.ink.locate.view import LONG_SIDE, darkness, letter_heights, network_input, resized
from paraph.ink.signature import Pixels

if TYPE_CHECKING:
    from paraph.inference import Network

SHIPPED = Path(__file__).parents[2] / "models" / "locator" / "network.onnx"
SIDES_DIVIDE_BY = 32
USUAL_LETTER, LARGE_LETTER = 9, 14  # heights in the view's pixels


@cache
def _network() -> "Network":
    from paraph.inference import Network  # slow to import, and a crop never needs it

    return Network(SHIPPED)


def detect(page: Page) -> list[Box]:
    """Every place that may hold a signature, however doubtful, best first. Boxes are in the pixels of `page.grey`."""
    view = darkness(resized(page.grey, LONG_SIDE))
    looks = [_look(page, view)]
    # Large print means that this is a part of a page, whose signature is larger than the network knows.
    heights = letter_heights(view)
    if len(heights) >= 10 and (letter := float(np.median(heights))) >= LARGE_LETTER:
        looks.append(_look(page, resized(view, max(LONG_SIDE // 4, round(LONG_SIDE * USUAL_LETTER / letter)))))
    return max(looks, key=lambda boxes: boxes[0].confidence if boxes else 0)


def _look(page: Page, view: Pixels) -> list[Box]:
    below, beside = (-side % SIDES_DIVIDE_BY for side in view.shape)
    padded = np.asarray(cv2.copyMakeBorder(view, 0, below, 0, beside, cv2.BORDER_CONSTANT, value=(0,)))
    cells = _network()(network_input(padded)[None, None])[0]
    factor, bounds = max(page.grey.shape) / max(view.shape), (0, 0, *page.grey.shape[::-1])
    found = [(clipped(scaled(tuple(sides), factor), bounds), confidence) for sides, confidence in boxes_in(cells)]
    return [Box(*sides, page.number, round(confidence, 4)) for sides, confidence in found if area(sides)]
