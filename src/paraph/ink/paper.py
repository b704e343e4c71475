"""Take the paper away, so that its tone and the ink's cannot reach a score."""

import cv2
import numpy as np

from paraph.errors import UnusableImage
from paraph.ink.signature import Pixels

# As shares of the darkness of full ink: where a stroke's soft edge begins and ends.
EDGE_START, EDGE_END = 0.1, 0.5
FULL_INK_QUANTILE = 0.85
LEAST_CONTRAST = 20


def flatten_paper(grey: Pixels) -> Pixels:
    """Turn dark strokes on unevenly lit paper into 255 on 0."""
    darkness = 255 - cv2.divide(grey, _paper_tone(grey), scale=255)
    counts = cv2.calcHist([darkness], [0], None, [256], [0, 256]).ravel()
    paper = _quantile(counts, 0.5) if counts[:64].sum() > counts.sum() / 2 else 0
    split = int(cv2.threshold(darkness, 0, 255, cv2.THRESH_OTSU)[0]) + 1
    contrast = split + _quantile(counts[split:], FULL_INK_QUANTILE) - paper
    if contrast < LEAST_CONTRAST:
        raise UnusableImage("blank", "The image is blank: it shows no ink.")
    share = (np.arange(256) - paper) / contrast
    levels = np.interp(share, [EDGE_START, EDGE_END], [0, 255]).round().astype(np.uint8)
    return cv2.LUT(darkness, levels)


def _paper_tone(grey: Pixels) -> Pixels:
    height, width = grey.shape
    step = max(2, round((height * width) ** 0.5 / 48))
    coarse = cv2.resize(grey, (max(1, width // step), max(1, height // step)), interpolation=cv2.INTER_LINEAR)
    coarse = cv2.morphologyEx(coarse, cv2.MORPH_CLOSE, np.ones((9, 9), np.uint8))
    return cv2.resize(cv2.blur(coarse, (3, 3)), (width, height), interpolation=cv2.INTER_LINEAR)


def _quantile(counts: np.ndarray, share: float) -> int:
    return int(np.searchsorted(np.cumsum(counts), share * counts.sum()))
