"""Why a page holds no signature, and what is wrong with one that it does hold."""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from paraph.errors import UnusableImage
from paraph.images.page import Pixels
from paraph.ink.components import Components
from paraph.ink.paper import stretch
from paraph.reasons import Reason

BLANK = Reason("blank", "The image or zone is blank: it shows no writing. Check that the field was signed.")
PRINT_ONLY = Reason("print_only", "There is print or a stamp, but no handwriting. Check that the field was signed.")
MARK = Reason("mark", "There is a cross or a like mark, but no signature. A mark cannot be compared.")
FIGURES_ONLY = Reason("no_signature", "There is a date or a number, but no signature. Check that the field was signed.")
NO_SIGNATURE = Reason(
    "no_signature", "No signature was found. If there is one, give its page and a close zone, or send a crop."
)
UNREADABLE_PAGE = Reason("unreadable_page", "The page is black or drowned in noise, and may be signed. Scan it again.")
# By what was found in place of a signature; the first that applies is given.
UNSIGNED = {"mark": MARK, "figures": FIGURES_ONLY, "print": PRINT_ONLY, "paper": BLANK}
UNSIGNED_CODES = frozenset(reason.code for reason in UNSIGNED.values())

LITTLE_INK = Reason("little_ink", "There is too little writing to tell hands apart. Ask for a full signature.")
LOW_RESOLUTION = Reason("low_resolution", "The signature has too few pixels or is blurred. Scan it again, more finely.")
UNCERTAIN_INK = Reason(
    "uncertain_ink", "It is unclear which strokes are the signature. Give a close zone, or send a cleaner scan."
)
CUT_OFF = Reason("cut_off", "The signature runs off the edge of the image, so a mismatch proves little. Scan it again.")
CROSSED_INK = Reason("crossed_ink", "Print, a stamp or other writing hides some strokes, so a mismatch proves little.")
# These make a genuine signature match worse, but no forgery better. So they stand in the way of a rejection alone.
EXCUSES = frozenset({CUT_OFF.code, CROSSED_INK.code})

CROSSED_FROM, UNCERTAIN_FROM = 0.035, 0.2  # of `Segmentation.doubt`
DARK, MAX_DARK_SHARE, MAX_NOISE = 64, 0.6, 50  # the last is the mean step between neighbouring pixels, in levels
MIN_STROKE = 7  # pixels
LETTER_OUTLINE, MIN_LETTERS = 3.3, 3  # the outline is in a mark's lengths
# The outline of a straight stroke is twice its diagonal. That of a signature is 3 to 13 times.
MIN_OUTLINE, MIN_PEN_WIDTHS = 2.3, 70
# The least diagonal, in pixels and, if a stroke's soft edge is wider than a scanner leaves it, in its widths.
MIN_PIXELS, MIN_EDGE_WIDTHS, SHARP_EDGE = 110, 200, 1.6
MARGIN = 0.05  # of the signature's shorter side


def unsigned(grey: Pixels, contents: Sequence[str]) -> UnusableImage:
    """The error for a page or zone that shows `contents`, keys of `UNSIGNED`, and no signature."""
    reason = next((reason for content, reason in UNSIGNED.items() if content in contents), NO_SIGNATURE)
    reason = UNREADABLE_PAGE if is_unreadable(grey) else reason
    return UnusableImage(reason.code, reason.message)


def is_unreadable(grey: Pixels) -> bool:
    rows = grey[:: 1 + len(grey) // 100]
    noise = cv2.absdiff(rows, np.roll(rows, 1, 1)).mean()
    return bool((rows < DARK).mean() > MAX_DARK_SHARE or noise > MAX_NOISE)


def has_lettering(darkness: Pixels) -> bool:
    """Whether several marks are more winding than a line or a blot. The networks often call a rule print."""
    marks = Components.of(stretch(darkness))
    return int(((marks.size >= MIN_STROKE) & (marks.outline > LETTER_OUTLINE * marks.size)).sum()) >= MIN_LETTERS


def has_strokes(strokes: Components) -> bool:
    """Whether there is more than specks and blots."""
    return bool(strokes.size.max(initial=0) >= max(MIN_STROKE, 3 * strokes.pen))


def doubts(doubt: float, unsure: bool) -> tuple[Reason, ...]:
    """For a segmentation's `doubt`, and whether the networks are `unsure` that it is a signature at all."""
    return (UNCERTAIN_INK,) if unsure or doubt >= UNCERTAIN_FROM else (CROSSED_INK,) if doubt >= CROSSED_FROM else ()


def flaws(strokes: Components, page_edges: Sequence[bool]) -> tuple[Reason, ...]:
    """`page_edges` says which of the picture's left, top, right and bottom edges are the page's too."""
    left, top, right, bottom = strokes.box
    diagonal, outline = math.hypot(right - left, bottom - top), int(strokes.outline.sum())
    found = {
        CUT_OFF: _is_cut_off(strokes, page_edges),
        LITTLE_INK: outline < max(MIN_OUTLINE * diagonal, MIN_PEN_WIDTHS * strokes.pen),
        LOW_RESOLUTION: _is_coarse(strokes, diagonal, outline),
    }
    return tuple(reason for reason, holds in found.items() if holds)


def _is_coarse(strokes: Components, diagonal: float, outline: int) -> bool:
    """Enlarging adds no detail: it leaves wide soft edges, or rows and columns that repeat."""
    left, top, right, bottom = strokes.box
    pixels, mask = strokes.pixels[top:bottom, left:right], strokes.mask[top:bottom, left:right]
    edge_width = cv2.countNonZero(cv2.inRange(pixels, (26,), (229,))) / outline
    if diagonal < (MIN_EDGE_WIDTHS * edge_width if edge_width > SHARP_EDGE else MIN_PIXELS):
        return True
    rows = np.count_nonzero((mask[1:] != mask[:-1]).any(1))
    if rows > 0.7 * len(mask):
        return False
    return math.hypot(rows, np.count_nonzero((mask[:, 1:] != mask[:, :-1]).any(0))) < 0.9 * MIN_PIXELS


def _is_cut_off(strokes: Components, page_edges: Sequence[bool]) -> bool:
    """A tight crop touches the tips and bends of strokes. A cut goes through them, at their full width."""
    left, top, right, bottom = strokes.box
    gaps = left, top, strokes.mask.shape[1] - right, len(strokes.mask) - bottom
    mask, pen = strokes.mask[top:bottom, left:right], strokes.pen
    free_sides = sum(gap > max(2, MARGIN * min(mask.shape)) for gap in gaps)
    for side, inwards in enumerate((mask.T, mask, mask.T[::-1], mask[::-1])):
        if gaps[side] or not page_edges[side]:
            continue
        edge, within = (int(np.count_nonzero(inwards[min(row, len(inwards) - 1)])) for row in (0, int(pen) + 1))
        density = edge * len(inwards) / cv2.countNonZero(mask)  # 1 for a cut through the thick of the signature
        if edge >= 0.7 * max(pen, within) and (free_sides == 3 or density >= (0.3 if free_sides == 2 else 1)):
            return True
    return False
