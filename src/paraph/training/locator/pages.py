"""Pages with labelled signatures."""

from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np

from paraph.images import open_document
from paraph.ink.locate.view import darkness, resized
from paraph.ink.signature import Pixels
from paraph.training.locator.marks import SIGNATURE_SIDE
from paraph.training.locator.sheet import SIDE, Sheet


def read_sheet(path: Path, boxes: Sequence[Sequence[float]]) -> Sheet:
    with open_document(path) as document:
        page = document.page(1)
    factor = SIDE / max(page.grey.shape) / page.scale
    scaled = [(left * factor, top * factor, right * factor, bottom * factor) for left, top, right, bottom in boxes]
    return Sheet(darkness(resized(page.grey, SIDE)), scaled)


def signatures_on(sheet: Sheet) -> list[Pixels]:
    """What each box holds, without the letters that its edge cuts, which would give the edge away."""
    count, labels = cv2.connectedComponents((sheet.dark > 60).view(np.uint8))
    areas, signatures = np.bincount(labels.ravel()), []
    for left, top, right, bottom in np.array(sheet.boxes, int).reshape(-1, 4).clip(0):
        within = labels[top:bottom, left:right]
        inside = np.bincount(within.ravel(), minlength=count)
        is_kept = (inside > 0.9 * areas) | (inside > 150)
        is_kept[0] = False
        if is_kept.any():
            kept = cv2.dilate(is_kept.view(np.uint8)[within], np.ones((3, 3), np.uint8))
            signatures.append(resized(sheet.dark[top:bottom, left:right] * kept, SIGNATURE_SIDE))
    return signatures
