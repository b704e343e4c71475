"""Recognise one act of signing in two images, however each was saved or scaled."""

import cv2
import numpy as np
from numpy.typing import NDArray

from paraph.ink.pose import redraw
from paraph.ink.signature import Ink

SIZE = 96, 40
DEVIATIONS = 4.4
COPY_LIKENESS = 0.8


def fingerprint(ink: Ink) -> NDArray[np.float32]:
    """A unit vector. The dot product of two is their likeness, and `COPY_LIKENESS` or more is a copy."""
    double = 2 * SIZE[0], 2 * SIZE[1]
    frame = redraw(ink.pixels, ink.pose.centre, ink.pose.to_frame(np.divide(double, DEVIATIONS)), double)
    small = cv2.GaussianBlur(cv2.resize(frame, SIZE, interpolation=cv2.INTER_AREA).astype(np.float32), (0, 0), 0.7)
    # Without the overall spread of ink, which all of a signer's signatures share, the exact strokes remain.
    return unpacked(small - cv2.blur(small, (7, 7))).ravel()


def packed(fingerprint: NDArray[np.float32]) -> NDArray[np.int8]:
    """The fingerprint's direction in a quarter of the memory."""
    return np.rint(127 * fingerprint / max(float(np.abs(fingerprint).max()), 1e-9)).astype(np.int8)


def unpacked(direction: np.ndarray) -> NDArray[np.float32]:
    vector = direction.astype(np.float32)
    return vector / max(float(np.linalg.norm(vector)), 1e-6)
