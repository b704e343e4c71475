"""A first glance at a page: is it a clean crop, and if not, how large should the locator see it?"""

import math
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from paraph.images.page import Pixels
from paraph.inference import Network
from paraph.ink.paper import darkness_of, network_levels
from paraph.ink.resampling import reduced, resized
from paraph.ink.sides import Sides, clipped, whole, widened

GLANCE_SIDE = 1100
THUMBNAIL = 256, 96  # width and height
INK_SHARE = 0.3  # of the darkest pixel
USUAL_VIEW_SIDE = 400  # pixels, where the network answers 0


@dataclass(frozen=True, eq=False)
class Glance:
    """A page's `darkness`, one pixel for `step` of the page's, and the `extent` of all marks in those pixels."""

    darkness: Pixels
    step: int
    extent: Sides

    @classmethod
    def of(cls, grey: Pixels) -> "Glance":
        small, step = reduced(grey, GLANCE_SIDE)
        darkness = darkness_of(small)
        inked = cv2.threshold(darkness, INK_SHARE * cv2.minMaxLoc(darkness)[1], 255, cv2.THRESH_BINARY)[1]
        left, top, width, height = cv2.boundingRect(inked)
        return cls(darkness, step, clipped(widened((left, top, left + width, top + height), 2, 2), whole(small)))

    @property
    def aspect(self) -> float:
        left, top, right, bottom = self.extent
        return (right - left) / (bottom - top)

    @property
    def span(self) -> int:
        """The extent's longer side, in the page's pixels."""
        left, top, right, bottom = self.extent
        return self.step * max(right - left, bottom - top)

    def thumbnail(self) -> Pixels:
        left, top, right, bottom = self.extent
        return resized(self.darkness[top:bottom, left:right], *THUMBNAIL)


def screen_input(thumbnail: Pixels, aspect: float) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """The picture as (height, width, 1), and the log of the aspect that it was squeezed from."""
    return network_levels(thumbnail, int(thumbnail.max()))[..., None], np.array([math.log(aspect)], np.float32)


@dataclass(frozen=True)
class Verdict:
    """`clean` is the chance that the page shows one signature and nothing else.

    `scale` takes the page's pixels to the locator's.
    """

    clean: float
    scale: float


def screen(network: Network, glance: Glance) -> Verdict:
    thumbnail, aspect = screen_input(glance.thumbnail(), glance.aspect)
    clean, size = network(thumbnail[None, None, ..., 0], aspect[None])[0].clip(-20, 20).tolist()
    return Verdict(1 / (1 + math.exp(-clean)), USUAL_VIEW_SIDE * math.exp(size) / glance.span)
