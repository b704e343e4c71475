"""Signatures as pictures for people."""

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from paraph.images import ImageSource, open_document
from paraph.ink.signature import Ink

# From unlike to like. Orange against blue suits colour-blind readers, and light against dark a grey printer.
MATCH_COLOURS = ((245, 118, 10), (140, 120, 140), (10, 58, 128))
HALO_COLOUR = (255, 214, 165)
INK_COLOUR = (27, 36, 48)
LARGEST = 1100, 600
CONTEXT = 0.12  # of the signature's longer side, on each side of it


def colour_strokes(
    ink: Ink, match_map: NDArray[np.float32] | None = None, *, within: tuple[int, int] = LARGEST
) -> Image.Image:
    """The ink on white, no larger than `within`, and coloured by `match_map` if there is one.

    Strokes unlike the references also get a halo, since a thin line shows little of its colour.
    """
    height, width = ink.pixels.shape
    zoom = min(within[0] / width, within[1] / height, 1)
    size, margin = (max(round(width * zoom), 1), max(round(height * zoom), 1)), round(max(width, height) * zoom / 40)

    def fitted(plane: np.ndarray) -> np.ndarray:
        return np.pad(cv2.resize(plane, size, interpolation=cv2.INTER_AREA), margin, mode="constant")

    strokes = fitted(ink.pixels)
    picture = Image.new("RGB", strokes.shape[::-1], "white")
    if match_map is None:
        picture.paste(INK_COLOUR, mask=Image.fromarray(strokes))
        return picture
    # Only the map's values on ink mean anything, so they are averaged by ink.
    match = fitted(match_map * ink.pixels).astype(np.float32) / np.maximum(strokes, 1)
    unlike = np.clip(1 - 2 * match, 0, 1) * (strokes > 0)
    reach = max(margin // 2, 1)
    halo = cv2.dilate(unlike, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * reach + 1,) * 2))
    picture.paste(HALO_COLOUR, mask=Image.fromarray(cv2.convertScaleAbs(cv2.blur(halo, (reach, reach)), alpha=255)))
    picture.paste(Image.fromarray(_palette()[cv2.convertScaleAbs(match, alpha=255)]), mask=Image.fromarray(strokes))
    return picture


def scanned_region(source: ImageSource, ink: Ink, *, within: tuple[int, int] = LARGEST) -> Image.Image:
    """The part of its page that `ink` came from, with a little of what surrounds it."""
    with open_document(source) as document:
        page = document.page(ink.page)
    left, top, right, bottom = (side / page.scale for side in ink.box)
    context = CONTEXT * max(right - left, bottom - top)
    rows = slice(max(int(top - context), 0), int(bottom + context) + 1)
    columns = slice(max(int(left - context), 0), int(right + context) + 1)
    region = Image.fromarray((page.grey if page.colour is None else page.colour)[rows, columns])
    region.thumbnail(within)
    return region


def _palette() -> NDArray[np.uint8]:
    levels, stops = np.linspace(0, 1, 256), np.linspace(0, 1, len(MATCH_COLOURS))
    return np.column_stack([np.interp(levels, stops, tone) for tone in np.transpose(MATCH_COLOURS)]).astype(np.uint8)
