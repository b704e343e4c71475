"""Take the paper away, so that its tone and the ink's cannot reach a score."""

import cv2
import numpy as np
from numpy.typing import NDArray

from paraph.ink.signature import Pixels

# As shares of the darkness of full ink: where a stroke's soft edge begins and ends.
EDGE_START, EDGE_END = 0.1, 0.5
FULL_INK_QUANTILE = 0.85
LEAST_CONTRAST = 20
# In standard deviations of the paper's grain: the least contrast of ink, and where a stroke may begin.
GRAIN_CONTRAST, GRAIN_START = 6.0, 2.0
PATTERN_COVER = 0.08
CELLS_ACROSS = 48
WIDEST_BLOT = 60  # pixels; in larger images, a fifth of their side
SHARP_STEP = 0.1
SURROUND_TONE = 0.25
SAMPLED_PIXELS = 80_000
LEVELS = np.arange(256)


def flatten_paper(grey: Pixels) -> Pixels:
    """Turn dark strokes on unevenly lit paper into 255 on 0. Bare paper gives all 0."""
    return stretch(darkness_of(grey))


def darkness_of(grey: Pixels) -> Pixels:
    """How much of the light of the paper around it each pixel holds back, from 0 to 255."""
    height, width = grey.shape
    step = max(2, round((height * width) ** 0.5 / CELLS_ACROSS))
    cells = max(9, WIDEST_BLOT // step | 1)
    coarse = cv2.resize(grey, (max(1, width // step), max(1, height // step)), interpolation=cv2.INTER_LINEAR)
    coarse = _closed(coarse, cells)
    dimmest, brightest = cv2.minMaxLoc(coarse)[:2]
    if brightest - dimmest <= 2:
        return cv2.convertScaleAbs(cv2.subtract((brightest,), grey), alpha=255 / max(brightest, 1))
    steps = cv2.morphologyEx(coarse, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    if steps.max() < SHARP_STEP * brightest:
        tone = cv2.resize(cv2.blur(coarse, (3, 3)), (width, height), interpolation=cv2.INTER_LINEAR)
        return cv2.bitwise_not(cv2.divide(grey, tone, scale=255))
    # A shadow's edge or a photo's dark surround must be followed pixel by pixel, or it would be left as a stroke.
    reach = cells * step // 2
    extended = cv2.copyMakeBorder(cv2.medianBlur(grey, 3), reach, reach, reach, reach, cv2.BORDER_REPLICATE)
    tone = _closed(extended, 2 * reach + 1)[reach:-reach, reach:-reach]
    lit = cv2.erode(cv2.compare(tone, (SURROUND_TONE * brightest,), cv2.CMP_GT), np.ones((5, 5), np.uint8))
    return cv2.bitwise_and(cv2.bitwise_not(cv2.divide(grey, tone, scale=255)), lit)


def stretch(darkness: Pixels, *, ignoring: Pixels | None = None) -> Pixels:
    """Map the paper with its grain and pattern to 0, and the ink to 255. Pixels in `ignoring` set neither tone."""
    rows = np.s_[:: min(3, darkness.size // SAMPLED_PIXELS + 1)]
    heeded = None if ignoring is None else cv2.bitwise_not(ignoring[rows])
    counts = cv2.calcHist([darkness[rows]], [0], heeded, [256], [0, 256])
    start, end = _edge_levels(counts.ravel().astype(np.float64))
    return cv2.LUT(darkness, np.interp(LEVELS, [start, end], [0, 255]).round().astype(np.uint8))


def _edge_levels(counts: NDArray[np.float64]) -> tuple[float, float]:
    paper, grain = 0, 0.0
    if counts[:64].sum() > counts.sum() / 2:
        paper = _quantile(counts, 0.5)
        # Only the light side of the paper's peak is free of ink.
        grain = float(paper - _quantile(counts, 0.16))
    split = max(_otsu(counts), int(paper + 4 * grain))
    full = split + _quantile(counts[split:], FULL_INK_QUANTILE)
    start = paper + GRAIN_START * grain
    if counts[split:].sum() > PATTERN_COVER * counts.sum():
        darker = counts[2 * full - paper :]
        if darker.sum() > 0.002 * counts.sum():
            # So much faint "ink" beside some that is twice as dark is a printed pattern.
            start, full = full, 2 * full - paper + _quantile(darker, FULL_INK_QUANTILE)
    contrast = full - paper
    if not counts[split:].any() or contrast < max(LEAST_CONTRAST, GRAIN_CONTRAST * grain):
        return 256, 257
    start = max(start, paper + EDGE_START * contrast)
    return start, max(paper + EDGE_END * contrast, start + 0.2 * contrast)


def _closed(grey: Pixels, side: int) -> Pixels:
    return cv2.morphologyEx(grey, cv2.MORPH_CLOSE, np.ones((side, side), np.uint8))


def _otsu(counts: NDArray[np.float64]) -> int:
    """The first level of the darker class."""
    weight, mass = counts.cumsum(), (counts * LEVELS).cumsum()
    between = (mass[-1] * weight - mass * weight[-1]) ** 2 / np.maximum(weight * (weight[-1] - weight), 1)
    return int(between.argmax()) + 1


def _quantile(counts: NDArray[np.float64], share: float) -> int:
    return int(counts.cumsum().searchsorted(share * counts.sum()))
