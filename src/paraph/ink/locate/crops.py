"""Tell a crop, which shows one signature and little else, from a page that must be searched.

Every image pays for this, so it only counts the strokes that cross a sample of rows.
"""

from itertools import groupby

import cv2
import numpy as np

from paraph.ink.signature import Pixels

SHORTEST_PAGE, NARROWEST_PAGE = 260, 400
SPARSE_PAGE_PIXELS = 750_000
SHEET_ASPECTS = 1.22, 1.45
MOST_ROWS, MOST_COLUMNS = 80, 2000
LOOK_BACK = 5
LEAST_CONTRAST = 20
# Strokes across one row: a line of writing has at least the first, and no signature has the second.
WRITING, PRINT = 14, 65


def is_crop(grey: Pixels) -> bool:
    height, width = grey.shape
    if height < SHORTEST_PAGE or width < NARROWEST_PAGE:
        return True
    down, across = -(-height // MOST_ROWS), -(-width // MOST_COLUMNS)
    starts = _stroke_starts(grey[down // 2 :: down, ::across])
    counts = np.asarray(cv2.reduce(starts, 1, cv2.REDUCE_SUM, dtype=cv2.CV_32S), np.int32).ravel().tolist()
    busiest = sorted(counts)[-2]
    lines = _lines_of_writing(counts, max(WRITING, 0.3 * busiest))
    is_dense = busiest > 1.5 * WRITING and sum(counts) * down > 7 * width
    if is_dense or lines >= (3 if busiest >= PRINT else 5):
        return False
    if grey.size < SPARSE_PAGE_PIXELS and lines < 4:
        return True
    # On a sheet of paper, a taller band is paragraphs that the scan's edge or dirt has joined.
    most_rows = len(counts) * (0.22 if SHEET_ASPECTS[0] < height / width < SHEET_ASPECTS[1] else 1)
    return busiest < PRINT and _is_one_body(starts, counts, down / across, most_rows)


def _stroke_starts(rows: Pixels) -> Pixels:
    """1 where a stroke begins. Ruled lines and shadows begin none, and the sides of a box are left out."""
    fall = cv2.subtract(rows[:, :-LOOK_BACK], rows[:, LOOK_BACK:])
    dark = cv2.threshold(fall, max(LEAST_CONTRAST, 0.35 * int(fall.max())), 1, cv2.THRESH_BINARY)[1]
    starts = np.asarray(cv2.subtract(dark[:, 1:], dark[:, :-1]), np.uint8)
    starts[:, starts.sum(0, np.uint8) > 0.6 * len(starts)] = 0
    return starts


def _lines_of_writing(counts: list[int], busy: float) -> int:
    lines, within = 0, False
    for count in counts:
        lines += count >= busy and not within
        within = count >= (0.6 * busy if within else busy)
    return lines


def _is_one_body(starts: Pixels, counts: list[int], row_spacing: float, most_rows: float) -> bool:
    """Whether the marks form one band, perhaps with a caption close by, and no wide gap splits it."""
    bands = [list(rows) for inked, rows in groupby(range(len(counts)), lambda row: counts[row] > 0) if inked]
    if not bands:
        return True
    weights = [sum(counts[band[0] : band[-1] + 1]) for band in bands]
    bands = [band for band, weight in zip(bands, weights, strict=True) if weight >= max(weights) / 10]
    *others, tallest = sorted(bands, key=len)
    is_scattered = bands[-1][-1] - bands[0][0] >= 3 * len(tallest)
    if len(tallest) > most_rows or is_scattered or (others and len(others[-1]) > 0.6 * len(tallest)):
        return False
    before = starts[tallest[0] : tallest[-1] + 1].sum(0, np.uint8).cumsum()
    tenths = before.searchsorted(np.arange(1, 10) * (before[-1] / 10))
    return bool((tenths[1:] - tenths[:-1]).max() <= 2.5 * len(tallest) * row_spacing)
