"""Take the paper away, so that its tone and the ink's cannot reach a score."""

import cv2
import numpy as np
from numpy.typing import NDArray

from paraph.ink.signature import Pixels

# As shares of the darkness of full ink: where a stroke's soft edge begins and ends.
EDGE_START, EDGE_END = 0.1, 0.5
FULL_INK_QUANTILE = 0.85
MIN_CONTRAST, FAINTEST_FULL_INK = 20, 48
# In standard deviations of the paper's grain: the least contrast of ink, and where a stroke may begin.
GRAIN_CONTRAST, GRAIN_START = 6.0, 2.0
COARSE_GRAIN = 12
PATTERN_COVER, BEYOND_PATTERN = 0.08, 1.4
CELLS_ACROSS = 48
WIDEST_BLOT = 60  # pixels; in larger images, a fifth of their side
SHARP_STEP = 0.1
SURROUND_TONE = 0.25
SAMPLED_PIXELS = 80_000
Levels = tuple[float, float]


def network_levels(darkness: Pixels, full: int) -> NDArray[np.float32]:
    """As the networks see it: `full` ink becomes 1, and a root lifts the thin strokes that shrinking left faint."""
    levels = np.sqrt(np.arange(256, dtype=np.float32) / max(full, FAINTEST_FULL_INK) + 0.01) - 0.1
    return cv2.LUT(darkness, levels.clip(max=2))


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
        return cv2.bitwise_not(cv2.divide(grey, tone, tone, scale=255), tone)
    # A shadow's edge or a photo's dark surround must be followed pixel by pixel, or it would be left as a stroke.
    reach = cells * step // 2
    extended = cv2.copyMakeBorder(cv2.medianBlur(grey, 3), reach, reach, reach, reach, cv2.BORDER_REPLICATE)
    tone = _closed(extended, 2 * reach + 1)[reach:-reach, reach:-reach]
    lit = cv2.erode(cv2.compare(tone, (SURROUND_TONE * brightest,), cv2.CMP_GT), np.ones((11, 11), np.uint8))
    return cv2.bitwise_and(cv2.bitwise_not(cv2.divide(grey, tone, scale=255)), lit)


def stretch(darkness: Pixels) -> Pixels:
    """Map the paper with its grain and pattern to 0, and the ink to 255."""
    start, end = edge_levels(darkness)
    gain = 255 / (end - start)
    return cv2.addWeighted(darkness, gain, darkness, 0, -gain * start)


def edge_levels(darkness: Pixels) -> Levels:
    """The darkness at which a stroke's soft edge starts, and that at which it ends. Without ink, both are past 255."""
    rows = np.s_[:: min(3, darkness.size // SAMPLED_PIXELS + 1)]
    counts = cv2.calcHist([darkness[rows]], [0], None, [256], [0, 256]).ravel().astype(np.float64)
    up_to = counts.cumsum()
    total = up_to[-1]

    def beyond(level: int) -> float:
        return total - up_to[min(level, 256) - 1]

    def full_ink(first_level: int) -> int:
        return int(up_to.searchsorted(total - (1 - FULL_INK_QUANTILE) * beyond(first_level)))

    # Only the light side of the paper's peak is free of ink, so that is where its grain is measured. A very wide
    # light side is rather a white margin or a white pattern on a tint, and then the dark side tells better.
    is_paper = up_to[63] > total / 2
    light, paper, dark = up_to.searchsorted([0.16 * total, 0.5 * total, 0.84 * total]).tolist() if is_paper else [0] * 3
    grain = min(paper - light, max(dark - paper, COARSE_GRAIN))
    split = max(_otsu(counts), paper + 4 * grain + 1)
    start, full = paper + GRAIN_START * grain, full_ink(split)
    darker = int(paper + BEYOND_PATTERN * (full - paper)) + 1
    if beyond(split) > PATTERN_COVER * total and beyond(darker) > 0.001 * total and _reaches_rim(darkness, split):
        # Faint "ink" all over, with something much darker on it, is a printed pattern.
        start, full = full, full_ink(darker)
    contrast = full - paper
    if not beyond(split) or contrast < max(MIN_CONTRAST, GRAIN_CONTRAST * grain):
        return 256, 257
    start = max(start, paper + EDGE_START * contrast)
    return start, max(paper + EDGE_END * contrast, start + 0.2 * contrast)


def _reaches_rim(darkness: Pixels, level: int) -> bool:
    """Whether three of the four edges are about as inked as a pattern, which a signature's seldom are."""
    edges = darkness[:3], darkness[-3:], darkness[:, :3], darkness[:, -3:]
    return sum((edge >= level).mean() > PATTERN_COVER / 2 for edge in edges) >= 3


def _closed(grey: Pixels, side: int) -> Pixels:
    return cv2.morphologyEx(grey, cv2.MORPH_CLOSE, np.ones((side, side), np.uint8))


def _otsu(counts: NDArray[np.float64]) -> int:
    """The first level of the darker class."""
    weight, mass = counts.cumsum(), (counts * np.arange(256)).cumsum()
    between = (mass[-1] * weight - mass * weight[-1]) ** 2 / np.maximum(weight * (weight[-1] - weight), 1)
    return int(between.argmax()) + 1
