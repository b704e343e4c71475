"""Lay a signature on the network's canvas, free of its place, size and skew."""

import cv2
import numpy as np
from numpy.typing import NDArray

from paraph.ink.pose import redraw
from paraph.ink.signature import Ink, Pixels

HEIGHT, WIDTH = 144, 320
# The canvas spans 4.25 standard deviations of the ink across, and 4.8 down.
PIXELS_PER_DEVIATION = np.array([WIDTH / 4.25, HEIGHT / 4.8])
THINNEST_STROKE = 1.8  # canvas pixels; a finer pen is darkened to the same weight of ink


def canvas_of(ink: Ink) -> NDArray[np.float32]:
    return draw(ink.pixels, ink.pose.centre, ink.pose.to_frame(PIXELS_PER_DEVIATION), ink.pen)


def draw(pixels: Pixels, centre: NDArray[np.float64], linear: NDArray[np.float64], pen: float) -> NDArray[np.float32]:
    """Return the canvas, from 0 to 1, for ink whose strokes are `pen` pixels wide."""
    canvas = redraw(pixels, centre, linear, (WIDTH, HEIGHT))
    gain = max(1.0, THINNEST_STROKE / (pen * np.sqrt(abs(np.linalg.det(linear)))))
    return np.multiply(cv2.convertScaleAbs(canvas, alpha=gain), 1 / 255, dtype=np.float32)
