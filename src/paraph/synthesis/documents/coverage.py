"""A coverage is a picture of how much ink lies on each pixel, from 0 to 255."""

import cv2
import numpy as np

from paraph.images.page import Pixels
from paraph.ink.pose import rotation
from paraph.synthesis.documents.dice import Dice

FAINT = 40


def trimmed(coverage: Pixels) -> Pixels:
    left, top, width, height = cv2.boundingRect(cv2.compare(coverage, (FAINT,), cv2.CMP_GT))
    return coverage[max(top - 1, 0) : top + height + 1, max(left - 1, 0) : left + width + 1]


def rescaled(coverage: Pixels, across: float, down: float | None = None) -> Pixels:
    size = max(1, round(coverage.shape[1] * across)), max(1, round(len(coverage) * (down or across)))
    return cv2.resize(coverage, size, interpolation=cv2.INTER_AREA if across < 0.7 else cv2.INTER_LINEAR)


def tilted(coverage: Pixels, degrees: float, *, slant: float = 0, stretch: float = 1) -> Pixels:
    """Turned anticlockwise, on a canvas that holds all of it."""
    linear, size = rotation(-np.radians(degrees)) @ [[stretch, -slant], [0, 1]], np.array(coverage.shape[::-1])
    room = np.ceil(np.abs(linear) @ size).astype(int) + 2
    return trimmed(cv2.warpAffine(coverage, np.column_stack([linear, (room - linear @ size) / 2]), room.tolist()))


def wobbled(coverage: Pixels, dice: Dice, *, amount: float, wavelength: float) -> Pixels:
    """Each part moved by about `amount` pixels, as no hand repeats a shape exactly."""
    coverage = np.pad(coverage, int(2 * amount) + 1)
    rows, columns = np.indices(coverage.shape, np.float32)
    across, down = (amount * dice.noise(coverage.shape, wavelength) for _ in range(2))
    return trimmed(cv2.remap(coverage, columns + across, rows + down, cv2.INTER_LINEAR))


def mottled(coverage: Pixels, dice: Dice, *, depth: float, grain: float) -> Pixels:
    """With patches that took less ink."""
    strength = (1 - depth / 2 + depth * dice.noise(coverage.shape, grain)).clip(0, 1)
    return cv2.multiply(coverage, strength, dtype=cv2.CV_8U)


def in_a_row(parts: list[Pixels], gap: int) -> Pixels:
    height = max(map(len, parts))
    lifted = [np.pad(part, [((height - len(part) + 1) // 2, (height - len(part)) // 2), (0, gap)]) for part in parts]
    return trimmed(np.hstack(lifted))
