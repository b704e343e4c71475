"""Tell the strokes of the signature in a box from all else that lies in and around it.

For each pixel the network gives the share of its darkness that is this signature's. The ink is the scan times that
share, so a stroke that nothing crosses keeps its own pixels, and one that crosses a line keeps its own width.
"""

import math
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray

from paraph.images.page import Page, Pixels
from paraph.inference import Network
from paraph.ink.paper import darkness_of, network_levels
from paraph.ink.refinement import by_appearance, by_continuity
from paraph.ink.resampling import reduced, resized
from paraph.ink.sides import Sides, clipped, moved, scaled, whole, widened

CANVASES = (672, 160), (480, 224), (352, 288)  # widths and heights; a box is stretched onto the nearest in shape
MARGIN = 0.16, 0.28  # around the box, as shares of its width and height
CONTENTS = "signature", "mark", "figures", "print", "paper"  # what the network may find in a box
CHROMA_UNIT = 40  # levels
MIN_BOX_SIDE, MAX_WINDOW_SIDE = 10, 1800  # pixels
WAVERING = 0.15  # of full ink


def window_around(box: Sides) -> Sides:
    return widened(box, MARGIN[0] * (box[2] - box[0]), MARGIN[1] * (box[3] - box[1]))


def canvas_for(box: Sides) -> tuple[int, int]:
    left, top, right, bottom = window_around(box)
    return min(CANVASES, key=lambda canvas: abs(math.log(canvas[0] / canvas[1] * (bottom - top) / (right - left))))


def cut(pixels: np.ndarray, window: Sides) -> np.ndarray:
    """The window's pixels, with zeros where it reaches past the picture."""
    left, top, right, bottom = inside = clipped(window, whole(pixels))
    before, above, _, _ = moved(inside, -window[0], -window[1])
    part = pixels[top:bottom, left:right]
    return cv2.copyMakeBorder(part, above, window[3] - bottom, before, window[2] - right, cv2.BORDER_CONSTANT)


@dataclass(frozen=True, eq=False)
class Patch:
    """A part of a page without its paper. `chroma` holds red and blue against the paper's tint, as signed bytes."""

    darkness: Pixels
    chroma: np.ndarray | None

    @classmethod
    def of(cls, grey: Pixels, colour: Pixels | None) -> "Patch":
        if colour is None:
            return cls(darkness_of(grey), None)
        _, *differences = cv2.split(cv2.cvtColor(colour, cv2.COLOR_RGB2YCrCb))
        centred = [cv2.add(each, (128 - float(np.median(each[::8, ::8])),)) for each in differences]
        return cls(darkness_of(grey), cv2.merge(centred) ^ 128)

    def on_canvas(self, box: Sides) -> NDArray[np.float32]:
        """(height, width, 5): darkness, chroma, the box (given in this patch's pixels), and the darkest ink alone."""
        window, (width, height) = window_around(box), canvas_for(box)
        darkness = resized(cut(self.darkness, window), width, height)
        left, top = (
            round(side * margin / (1 + 2 * margin)) for side, margin in zip((width, height), MARGIN, strict=True)
        )
        canvas = np.zeros((height, width, 5), np.float32)
        canvas[top:-top, left:-left, 3] = 1
        full = int(darkness[top:-top, left:-left].max())
        canvas[..., 0] = network_levels(darkness, full)
        # A convolution cannot tell a broad, pale line from a fine, dark one, and that tells a stamp from a pen.
        canvas[..., 4] = cv2.LUT(darkness, (np.arange(256, dtype=np.float32) / max(full, 1)).clip(max=1.1) ** 3)
        if self.chroma is not None:
            canvas[..., 1:3] = (resized(cut(self.chroma, window) ^ 128, width, height) ^ 128).view(np.int8)
            canvas[..., 1:3] *= 1 / CHROMA_UNIT
        return canvas


@dataclass(frozen=True, eq=False)
class Segmentation:
    """A `window` of a page: its `darkness`, each pixel's `share`, and the chance of each of `CONTENTS` in the box.

    Each pixel spans `step` of the page's.
    """

    window: Sides
    step: int
    darkness: Pixels
    shares: NDArray[np.float32]
    contents: dict[str, float]

    @cached_property
    def doubt(self) -> float:
        """The ink that the network neither gives to the signature nor denies it, as a share of the signature's."""
        inked = self.darkness > self.darkness.max() // 16
        darkness = self.darkness[inked]
        own = darkness * self.shares[inked]
        # A faint stroke over a dark line has a middling share that is in no doubt, so full ink's level is the measure.
        full = max(float(np.quantile(own[own > own.max() / 3], 0.6)), 1) if own.any() else 1
        wavering = np.minimum(np.minimum(own, darkness - own), (full - own).clip(0))
        return float(wavering[wavering > WAVERING * full].sum() / max(own.sum(), 1))


def segment(network: Network, page: Page, box: Sides) -> Segmentation:
    box = widened(box, *(max(0, MIN_BOX_SIDE - side) / 2 for side in (box[2] - box[0], box[3] - box[1])))
    left, top, right, bottom = window = clipped(window_around(box), page.sides)
    grey, step = reduced(page.grey[top:bottom, left:right], MAX_WINDOW_SIDE)
    colour = None if page.colour is None else resized(page.colour[top:bottom, left:right], *grey.shape[::-1])
    patch, box = Patch.of(grey, colour), scaled(moved(box, -left, -top), 1 / step)
    logits, contents = network.outputs(np.ascontiguousarray(patch.on_canvas(box).transpose(2, 0, 1))[None])
    left, top, right, bottom = window_around(box)
    shares = cv2.resize(1 / (1 + np.exp(-logits[0].clip(-20, 20))), (right - left, bottom - top))
    odds = np.exp(contents[0] - contents.max())
    chances = dict(zip(CONTENTS, (odds / odds.sum()).tolist(), strict=True))
    shares = by_appearance(patch.darkness, patch.chroma, cut(shares, moved(whole(grey), -left, -top)))
    return Segmentation(window, step, patch.darkness, by_continuity(patch.darkness, shares), chances)
