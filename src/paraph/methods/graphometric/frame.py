"""Draw a signature in the 400 x 1000 frame that the grids divide."""

import cv2
import numpy as np

from paraph.ink.signature import Ink
from paraph.methods.graphometric.grids import HEIGHT, WIDTH, Bitmap

DEVIATIONS = 4.6  # of the ink, that the frame spans along each axis
SMOOTHING = 1.2  # in the scan's pixels; enlarged jags would grow spurs when thinned
SMOOTHED_STROKE_LEVEL = 56  # low enough to keep a diagonal stroke one pixel wide


def frame(ink: Ink) -> Bitmap:
    """The strokes, centred, levelled and stretched to fill the frame."""
    size = np.array([WIDTH, HEIGHT])
    linear = ink.pose.to_frame(size / DEVIATIONS)
    affine = np.column_stack([linear, (size - 1) / 2 - linear @ ink.pose.centre])
    smooth = cv2.GaussianBlur(ink.pixels, (0, 0), SMOOTHING, borderType=cv2.BORDER_CONSTANT)
    return cv2.warpAffine(smooth, affine, (WIDTH, HEIGHT)) >= SMOOTHED_STROKE_LEVEL
