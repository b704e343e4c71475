"""One kind of page, whatever the colour, transparency and polarity of its pixels."""

from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[np.uint8]
LIGHT = 170
MIN_CHROMA = 24
BLACK, MIN_INK_ON_BLACK = 2, 48  # levels


@dataclass(frozen=True, eq=False)
class Page:
    """One upright, opaque page with square pixels and dark ink on light paper.

    `grey` is (height, width). `colour` is (height, width, 3) RGB, or None for a page without colour.
    A huge page may be decoded at reduced size: one of these pixels is `scale` of the page's own.
    """

    grey: Pixels
    colour: Pixels | None = None
    number: int = 1
    scale: float = 1.0

    @property
    def sides(self) -> tuple[int, int, int, int]:
        """Left, top, right and bottom, in the pixels of `grey`."""
        return 0, 0, self.grey.shape[1], self.grey.shape[0]

    def cut(self, left: int, top: int, right: int, bottom: int) -> "Page":
        """A part of this page, given in the pixels of `grey`."""
        window = np.s_[top:bottom, left:right]
        colour = None if self.colour is None else np.ascontiguousarray(self.colour[window])
        return replace(self, grey=np.ascontiguousarray(self.grey[window]), colour=colour)

    def turned(self, turns: int) -> "Page":
        """After so many anticlockwise quarter turns."""
        if not turns:
            return self
        how = (cv2.ROTATE_90_COUNTERCLOCKWISE, cv2.ROTATE_180, cv2.ROTATE_90_CLOCKWISE)[turns - 1]
        colour = None if self.colour is None else cv2.rotate(self.colour, how)
        return replace(self, grey=cv2.rotate(self.grey, how), colour=colour)


def page_of(pixels: Pixels, number: int = 1, scale: float = 1.0) -> Page:
    """`pixels` is (height, width), or has a last axis of grey and alpha, RGB or RGBA."""
    if pixels.ndim == 3 and pixels.shape[2] in (2, 4):
        pixels = _opaque(pixels)
    grey = _grey(pixels)
    colour = pixels if pixels.ndim == 3 and _has_colour(pixels) else None
    if _is_light_on_dark(grey):
        if (cover := _ink_on_black(pixels, grey)) is not None:
            return Page(~cover, None, number, scale)
        grey, colour = ~grey, None if colour is None else ~colour
    return Page(grey, colour, number, scale)


def _grey(pixels: Pixels) -> Pixels:
    return pixels if pixels.ndim == 2 else np.asarray(cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY))


def _opaque(pixels: Pixels) -> Pixels:
    """Lay the picture on white paper, unless it is light strokes alone, which would vanish there."""
    alpha = np.asarray(cv2.extractChannel(pixels, pixels.shape[2] - 1), np.uint8)
    tones = np.array(cv2.cvtColor(pixels, cv2.COLOR_RGBA2RGB) if pixels.shape[2] == 4 else pixels[..., 0], np.uint8)
    if alpha.min() == 255:
        return tones
    solid = _grey(tones)[alpha >= 0.9 * alpha.max()]
    if 0 < solid.size < alpha.size / 2:
        darkest, usual = np.quantile(solid, [0.001, 0.5])
        if usual > LIGHT and darkest > usual - 40:
            return ~alpha
    cover = alpha if tones.ndim == 2 else cv2.merge([alpha] * 3)
    return ~np.asarray(cv2.multiply(~tones, cover, scale=1 / 255), np.uint8)


def _ink_on_black(pixels: Pixels, grey: Pixels) -> Pixels | None:
    """The strokes at full strength, if this is a transparent drawing that was saved without its transparency.

    That leaves pure black, on which dark blue is all but invisible in grey.
    """
    strokes = grey > BLACK
    if not 0 < np.count_nonzero(strokes) < grey.size / 2 or pixels.max() < MIN_INK_ON_BLACK:
        return None
    full = float(np.quantile(grey[strokes], 0.95))
    return np.asarray(cv2.convertScaleAbs(grey, alpha=255 / full), np.uint8) if full < LIGHT else None


def _sample(pixels: Pixels, step: int) -> Pixels:
    size = max(1, pixels.shape[1] // step), max(1, pixels.shape[0] // step)
    return np.asarray(cv2.resize(pixels, size, interpolation=cv2.INTER_NEAREST))


def _has_colour(rgb: Pixels) -> bool:
    red, green, blue = cv2.split(_sample(rgb, 3 + max(rgb.shape) // 600))
    chroma = cv2.max(cv2.absdiff(red, green), cv2.absdiff(green, blue))
    return bool(np.count_nonzero(chroma > MIN_CHROMA) > 8)


def _is_light_on_dark(grey: Pixels) -> bool:
    """Ink is what is thin. Mere darkness tells nothing: a photo may be dim, or mostly of the desk."""
    glance = grey[:: 1 + len(grey) // 24, :: 1 + grey.shape[1] // 24]
    if np.count_nonzero(glance > LIGHT) > glance.size / 2:
        return False
    step = 1 + max(grey.shape) // 600
    size = max(1, grey.shape[1] // step), max(1, len(grey) // step)
    small = cv2.resize(grey, size, interpolation=cv2.INTER_AREA)
    relief = np.subtract(small, cv2.medianBlur(small, 31), dtype=np.float32)
    return float((relief * relief * relief).sum()) > 0
