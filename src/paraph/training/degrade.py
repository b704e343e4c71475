"""Other pens and worse scanners, imitated on clean ink."""

import cv2
import numpy as np

from paraph.ink.signature import STROKE_LEVEL, Pixels


def with_other_pen(pixels: Pixels, change: float) -> Pixels:
    """Widen the strokes by about `change` 700ths of the diagonal, or narrow them without losing the thin ones."""
    change *= float(np.hypot(*pixels.shape)) / 700
    if abs(change) < 0.3:
        return pixels
    margin = int(abs(change)) + 1
    blurred = cv2.GaussianBlur(np.pad(pixels, margin), (0, 0), max(0.6, abs(change) / 2))
    if change > 0:
        return cv2.convertScaleAbs(cv2.subtract(blurred, (12,)), alpha=4.5)
    crest = cv2.dilate(blurred, np.ones((2 * margin + 1,) * 2, np.uint8))
    return cv2.divide(cv2.addWeighted(blurred, 1, crest, -0.6, 0), cv2.max(crest, (60,)), scale=255 / 0.3)


def as_bitonal_scan(pixels: Pixels, rng: np.random.Generator, *, skew: float = 0.0) -> Pixels:
    """Rescan in black and white at a lower resolution, turned by `skew` degrees."""
    if skew:
        pixels = np.pad(pixels, int(max(pixels.shape) * np.sin(np.radians(abs(skew))) / 2) + 1)
        height, width = pixels.shape
        pixels = cv2.warpAffine(pixels, cv2.getRotationMatrix2D((width / 2, height / 2), skew, 1), (width, height))
    scale = min(0.85, rng.uniform(240, 560) / np.hypot(*pixels.shape))
    return _rescanned(pixels, scale, scale, rng)


def as_fax(pixels: Pixels, rng: np.random.Generator) -> Pixels:
    """Rescan in black and white with half as many rows as columns to the inch, and make the pixels square again."""
    scale = min(0.85, rng.uniform(260, 520) / np.hypot(*pixels.shape))
    scanned = _rescanned(pixels, scale, scale / 2, rng)
    return np.asarray(cv2.resize(scanned, None, fx=1, fy=2), np.uint8)


def _rescanned(pixels: Pixels, across: float, down: float, rng: np.random.Generator) -> Pixels:
    size = max(1, round(pixels.shape[1] * across)), max(1, round(pixels.shape[0] * down))
    small = cv2.resize(pixels, size, interpolation=cv2.INTER_AREA)
    level = rng.uniform(0.5, 1.2) * STROKE_LEVEL * small.max() / 255
    return cv2.threshold(small, level, 255, cv2.THRESH_BINARY)[1]
