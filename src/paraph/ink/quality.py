"""Judge what is left: no signature at all is unusable, and a poor one may be scored but never accepted."""

import math

import cv2
import numpy as np

from paraph.errors import UnusableImage
from paraph.ink.frames import is_bare_stamp
from paraph.ink.marks import Marks
from paraph.reasons import Reason

CUT_OFF = Reason("cut_off", "The signature runs off the edge of the image. Scan it again, or choose a wider zone.")
LITTLE_INK = Reason("little_ink", "There is too little writing to tell hands apart. Ask for a full signature.")
LOW_RESOLUTION = Reason("low_resolution", "The signature has too few pixels or is blurred. Scan it again, more finely.")

SMALLEST_STROKE = 7
# The outline of a straight stroke is twice its diagonal. That of a signature is 3 to 13 times.
SHORTEST_OUTLINE, LONGEST_OUTLINE = 2.3, 30
FEWEST_PEN_WIDTHS = 70
# The least diagonal, in pixels and, if a stroke's soft edge is wider than a scanner leaves it, in its widths.
FEWEST_PIXELS, FEWEST_EDGE_WIDTHS = 110, 200
SHARP_EDGE = 1.6
MARGIN = 0.05


def require_signature(marks: Marks, *, letter_height: float, on_form: bool) -> None:
    """`letter_height` is that of the print that was removed, or 0; `on_form` says whether anything ruled was."""
    outline = int(marks.outline.sum())
    if outline < 25 * letter_height and marks.height.max(initial=0) < 2 * letter_height:
        raise UnusableImage("print_only", "The image shows print but no handwriting. Check that the field was signed.")
    if marks.size.max(initial=0) < max(SMALLEST_STROKE, 3 * marks.pen) or (
        on_form and outline < min(marks.mask.shape) / 2
    ):
        what = "only the lines of a form" if on_form else "no strokes of ink"
        raise UnusableImage("blank", f"The image is blank: it shows {what}. Check that the field was signed.")
    if is_bare_stamp(marks):
        raise UnusableImage(
            "print_only", "The image shows a stamp but no handwriting. Check that the field was signed."
        )
    left, top, right, bottom = marks.box
    if outline > LONGEST_OUTLINE * math.hypot(right - left, bottom - top):
        raise UnusableImage(
            "no_signature", "The image is full of pattern or writing, and no signature stands out. Crop it to one."
        )


def flaws(marks: Marks) -> tuple[Reason, ...]:
    left, top, right, bottom = marks.box
    diagonal, outline, pen = math.hypot(right - left, bottom - top), int(marks.outline.sum()), marks.pen
    found = {
        CUT_OFF: _is_cut_off(marks, pen),
        LITTLE_INK: outline < max(SHORTEST_OUTLINE * diagonal, FEWEST_PEN_WIDTHS * pen),
        LOW_RESOLUTION: _is_coarse(marks, diagonal, outline),
    }
    return tuple(reason for reason, holds in found.items() if holds)


def _is_coarse(marks: Marks, diagonal: float, outline: int) -> bool:
    """Enlarging adds no detail: it leaves wide soft edges, or rows and columns that repeat."""
    left, top, right, bottom = marks.box
    pixels, mask = marks.pixels[top:bottom, left:right], marks.mask[top:bottom, left:right]
    edge_width = cv2.countNonZero(cv2.inRange(pixels, (26,), (229,))) / outline
    if diagonal < (FEWEST_EDGE_WIDTHS * edge_width if edge_width > SHARP_EDGE else FEWEST_PIXELS):
        return True
    rows = np.count_nonzero((mask[1:] != mask[:-1]).any(1))
    if rows > 0.7 * len(mask):
        return False
    return math.hypot(rows, np.count_nonzero((mask[:, 1:] != mask[:, :-1]).any(0))) < 0.9 * FEWEST_PIXELS


def _is_cut_off(marks: Marks, pen: float) -> bool:
    """A tight crop touches the tips and bends of strokes. A cut goes through them, at their full width."""
    if not marks.at_edge.any():
        return False
    height, width = marks.mask.shape
    _, top, _, bottom = marks.box
    # A scrap of print at the edge is no cut stroke.
    marks = marks.without(marks.size < min((bottom - top) / 4, marks.size.max()))
    left, top, right, bottom = marks.box
    gaps = left, width - right, top, height - bottom
    mask = marks.mask[top:bottom, left:right]
    free_sides = sum(gap > max(2, MARGIN * min(mask.shape)) for gap in gaps)
    area = cv2.countNonZero(mask)
    for side, inwards in enumerate((mask.T, mask.T[::-1], mask, mask[::-1])):
        edge = np.count_nonzero(inwards[0])
        if gaps[side] or edge < 0.7 * max(pen, int(np.count_nonzero(inwards[min(int(pen) + 1, len(inwards) - 1)]))):
            continue
        steps = np.flatnonzero(np.diff(inwards[0], prepend=0, append=0))
        strokes = 1 + np.count_nonzero(steps[2::2] - steps[1:-1:2] > pen)
        density = edge * len(inwards) / area  # 1 for a cut through the thick of the signature
        if free_sides == 3 or (free_sides == 2 and (strokes >= 2 or density >= 0.4)):
            return True
        if (strokes >= (3 if side < 2 else 5) and density >= 0.75) or (strokes >= 2 and density >= 1.2):
            return True
    return False
