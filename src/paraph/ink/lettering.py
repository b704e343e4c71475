"""Remove captions and typed names. A small network judges each proposed row, pixel by pixel."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import cv2
import numpy as np

from paraph.ink.marks import Marks
from paraph.ink.rows import LETTER, SMALLEST_LETTER, Row, find_rows, lone_letters
from paraph.ink.signature import Pixels

if TYPE_CHECKING:
    from paraph.inference import Network

NETWORK = Path(__file__).parents[1] / "models" / "cleaner" / "print.onnx"
# The mean chance of print that condemns a row. Then, along it: a mark of one letter's size, a larger mark, and a
# pixel of a mark that is partly stroke. Below the last figure, a mark is all stroke.
SURE_ROW, SURE_SHORT_ROW = 0.75, 0.93
SURE_LETTER, SURE_MARK, SURE_PIXEL, HANDWRITTEN_MARK = 0.5, 0.85, 0.6, 0.04
CUT_ALLOWANCE = 0.35
LONG_ROW, SHORT_TEXT = 6, 5
MOST_ROWS = 60
# In letter heights: the context that the network is shown, and how far a row may run on under the signature.
CONTEXT, REACH, LONGEST_SAMPLE = 2, 25, 14
# Around a lone letter: how far to look, and the area of print that makes it part of a word.
WORD_CONTEXT, SURE_WORD = 4, 0.85


def remove_print(marks: Marks) -> tuple[Marks, float]:
    """Also return the height of the printed letters, or 0 if there were none."""
    marks, heights = _remove_rows(marks, find_rows(marks, fewest=3 if len(marks) > SHORT_TEXT else 2), _is_print)
    if heights:
        # Where there is print, short words such as "By" are worth a look too.
        short_words = [row for row in find_rows(marks, fewest=2) if row.height < 1.5 * max(heights)]
        marks, _ = _remove_rows(marks, short_words, _is_print)
    if len(marks) and (heights or _is_cut_from_text(marks)):
        marks, lone_heights = _remove_rows(marks, lone_letters(marks), _is_in_word)
        heights = heights or lone_heights
    return marks, max(heights, default=0.0)


def _is_cut_from_text(marks: Marks) -> bool:
    """A crop that is only tight meets the signature's large marks. One from a letter meets small ones too."""
    return bool((marks.at_edge & (marks.height > SMALLEST_LETTER) & (marks.height < len(marks.mask) / 4)).any())


def _remove_rows(marks: Marks, rows: list[Row], is_print: Callable[[Marks, Row], bool]) -> tuple[Marks, list[float]]:
    printed, heights = np.zeros_like(marks.mask), []
    for row in rows[:MOST_ROWS]:
        on_outline = tuple(np.array([marks.contour(mark)[0, 0, ::-1] for mark in row.members]).T)
        if not printed[on_outline].all() and is_print(marks, row):
            _mark_print(marks, row, printed)
            heights.append(row.height)
    return marks.erased(printed) if heights else marks, heights


def _is_print(marks: Marks, row: Row) -> bool:
    right = min(row.right, row.left + LONGEST_SAMPLE * row.height)
    strip, affine = row.strip(marks.pixels, row.left - CONTEXT * row.height, right + CONTEXT * row.height)
    members = row.members[marks.left[row.members] < right]
    points = cv2.transform(np.concatenate([marks.contour(mark) for mark in members]), cv2.invertAffineTransform(affine))
    chances = _network()(strip[None, None])[0, 0]
    chance = chances.take(np.ravel_multi_index(points[:, 0, ::-1].T, chances.shape, mode="clip")).mean()
    letters = max(len(row.members), marks.width[row.members].sum() / row.height)
    # A small row along the top or bottom edge is likely a caption that the crop cut, and half letters are hard to read.
    top, bottom = marks.top[row.members], marks.bottom[row.members]
    cut = (top.min() == 0 or bottom.max() == len(marks.mask)) and (bottom - top).max() < len(marks.mask) / 4
    return bool(chance > (SURE_SHORT_ROW if letters < LONG_ROW else SURE_ROW) - cut * CUT_ALLOWANCE)


def _is_in_word(marks: Marks, row: Row) -> bool:
    strip, _ = row.strip(marks.pixels, row.left - WORD_CONTEXT * row.height, row.right + WORD_CONTEXT * row.height)
    return bool(strip[(_network()(strip[None, None])[0, 0] > SURE_MARK) & (strip > 0)].sum() > SURE_WORD * LETTER**2)


def _mark_print(marks: Marks, row: Row, printed: Pixels) -> None:
    """Add to `printed` the print along the row's line, be it free or under a stroke."""
    height, width = printed.shape
    start, end = max(0, row.left - REACH * row.height), min(width, row.right + REACH * row.height)
    strip, affine = row.strip(marks.pixels, start - row.height, end)
    feet = row.level + row.slope * start, row.level + row.slope * end
    top, bottom = np.clip([min(feet) - 3 * row.height, max(feet) + 2 * row.height], 0, height).astype(int)
    window = np.s_[top:bottom, int(start) : int(end)]
    mask = marks.mask[window]
    if not mask.size:
        return
    affine[:, 2] -= int(start), top
    chances = cv2.warpAffine(_network()(strip[None, None])[0, 0], affine, mask.shape[::-1])[mask > 0]
    labels = cv2.connectedComponents(mask)[1][mask > 0]
    areas = np.bincount(labels)[labels]
    means = np.bincount(labels, chances)[labels] / areas
    whole = means > np.where(areas < 0.6 * row.height**2, SURE_LETTER, SURE_MARK)
    found = whole | ((means > HANDWRITTEN_MARK) & (chances > SURE_PIXEL))
    printed[window][mask > 0] |= found * np.uint8(255)


@cache
def _network() -> "Network":
    from paraph.inference import Network  # many signatures never need it

    return Network(NETWORK)
