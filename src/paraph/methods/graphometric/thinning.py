"""Zhang and Suen's thinning, in scikit-image's variant, which also takes the corners off a staircase.

It gives the same pixels as that library's `skeletonize`, whose import would add half to a cold verification.
"""

import cv2
import numpy as np

from paraph.methods.graphometric.grids import Bitmap

# A pixel's neighbourhood is the sum of these values over its inked neighbours.
NEIGHBOURS = np.array([[1, 2, 4], [128, 0, 8], [64, 32, 16]], np.uint8)

# The neighbourhoods in which a pixel goes. Two passes peel opposite sides, so that no stroke is cut through.
EITHER_PASS = (7, 10, 15, 28, 30, 31, 40, 60, 112, 120, 124, 130, 135, 160, 193, 195, 199, 225, 240, 241)
FIRST_PASS = (3, 6, 11, 12, 14, 131, 134, 143, 159, 161, 194, 198, 207, 227, 231, 243)
SECOND_PASS = (24, 26, 56, 62, 63, 96, 104, 108, 126, 176, 192, 224, 248, 249, 252)

_GOES = [np.isin(range(256), EITHER_PASS + own) for own in (FIRST_PASS, SECOND_PASS)]


def centre_lines(strokes: Bitmap) -> Bitmap:
    """Peel the strokes until they are one pixel wide."""
    ink = np.pad(strokes, 1)
    neighbourhoods = cv2.filter2D(ink.view(np.uint8), -1, NEIGHBOURS).ravel()
    offsets = [((y - 1) * ink.shape[1] + x - 1, value) for (y, x), value in np.ndenumerate(NEIGHBOURS) if value]
    left, before = np.flatnonzero(ink), 0
    while len(left) != before:
        before = len(left)
        for goes in _GOES:
            going = goes.take(neighbourhoods.take(left))
            gone, left = left.compress(going), left.compress(~going)
            ink.put(gone, False)
            for offset, value in offsets:
                neighbourhoods[gone - offset] -= value
    return ink[1:-1, 1:-1]
