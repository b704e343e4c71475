"""Resize pictures quickly, without losing thin strokes."""

import cv2

from paraph.images.page import Pixels


def resized(pixels: Pixels, width: int, height: int) -> Pixels:
    """OpenCV halves several times faster than it averages by any other factor, so only the rest is interpolated."""
    while True:
        across, down = 1 + (pixels.shape[1] >= 2 * width), 1 + (len(pixels) >= 2 * height)
        if across == down == 1:
            return cv2.resize(pixels, (width, height))
        columns, rows = pixels.shape[1] // across, len(pixels) // down
        pixels = cv2.resize(pixels[: down * rows, : across * columns], (columns, rows), interpolation=cv2.INTER_LINEAR)


def reduced(pixels: Pixels, max_side: int) -> tuple[Pixels, int]:
    """Halved until the longer side is at most `max_side`, and how many of the old pixels a new one spans."""
    step = 1
    while max(pixels.shape[:2]) > step * max_side:
        step *= 2
    if step == 1:
        return pixels, 1
    return resized(pixels, max(1, pixels.shape[1] // step), max(1, len(pixels) // step)), step
