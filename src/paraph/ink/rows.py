"""Propose rows of print: neighbouring marks of like height that stand on one straight baseline."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from paraph.ink.marks import Marks
from paraph.ink.ruling import STEEPEST
from paraph.ink.signature import Pixels

# A row is redrawn level, as a strip in which a letter is LETTER pixels high and stands on BASELINE.
STRIP_HEIGHT, BASELINE, LETTER = 32, 22, 11
STRIP_STEP = 8
BEYOND_THE_EDGE = -0.5
SMALLEST_LETTER = 4
NEARLY_LEVEL = 0.04
TALLEST_WORD = 24
MOST_LETTERS, MOST_WORDS = 1500, 20
LETTERS_FOR_SLOPE = 24


@dataclass(frozen=True, eq=False)
class Row:
    """Marks from x = `left` to `right`, about `height` high, on the line y = `level` + `slope` x."""

    members: NDArray[np.intp]
    left: float
    right: float
    level: float
    slope: float
    height: float

    def strip(self, pixels: Pixels, left: float, right: float) -> tuple[NDArray[np.float32], NDArray[np.float64]]:
        """Redraw the row from x = `left` to `right`. Also return the affine map from that strip to `pixels`."""
        step = self.height / LETTER
        cos, sin = np.array([1, self.slope]) * step / np.hypot(1, self.slope)
        origin = left + sin * BASELINE, self.level + self.slope * left - cos * BASELINE - 0.5
        width = STRIP_STEP * (int((right - left) / cos / STRIP_STEP) + 2)
        # Drawn larger and then averaged, since a direct warp skips thin strokes.
        zoom = min(4, int(step + 0.7) or 1)
        affine = np.array([[cos, -sin, origin[0]], [sin, cos, origin[1]]])
        fine = affine @ [[1 / zoom, 0, 0.5 / zoom - 0.5], [0, 1 / zoom, 0.5 / zoom - 0.5], [0, 0, 1]]
        large = cv2.warpAffine(
            pixels, fine, (zoom * width, zoom * STRIP_HEIGHT), flags=cv2.WARP_INVERSE_MAP | cv2.INTER_LINEAR
        )
        strip = cv2.resize(large, (width, STRIP_HEIGHT), interpolation=cv2.INTER_AREA) * np.float32(1 / 255)
        y = origin[1] + sin * np.arange(width) + cos * np.arange(STRIP_HEIGHT)[:, None]
        strip[(y < -0.5) | (y > len(pixels) - 0.5)] = BEYOND_THE_EDGE
        return strip, affine


def find_rows(marks: Marks, *, fewest: int = 3) -> list[Row]:
    """Rows of `fewest` marks or more, the fullest first. Neat handwriting yields some too."""
    letters = np.flatnonzero((marks.height >= SMALLEST_LETTER) & (marks.width < 12 * marks.height))
    if len(letters) < fewest:
        return _words(marks)
    letters = letters[np.argsort(-marks.outline[letters], kind="stable")[:MOST_LETTERS]]
    chains = _chains(marks, letters)
    rows = (_fit(marks, letters[chains == name], fewest) for name in (np.bincount(chains) >= fewest).nonzero()[0])
    return sorted((row for row in rows if row), key=lambda row: -len(row.members)) + _words(marks)


def lone_letters(marks: Marks) -> list[Row]:
    """Each small mark above or below the middle of the ink, as a row: the signature may hold the rest of its word."""
    _, top, _, bottom = marks.box
    is_outer = abs(marks.top + marks.bottom - top - bottom) > 0.4 * (bottom - top)
    is_small = (marks.height > max(2 * SMALLEST_LETTER, 3 * marks.pen)) & (marks.height < 0.3 * (bottom - top))
    letters = np.flatnonzero(is_outer & is_small & (marks.outline >= 3 * marks.height))
    letters = letters[np.argsort(-marks.outline[letters], kind="stable")[:MOST_WORDS]]
    return [
        Row(np.array([mark]), marks.left[mark], marks.right[mark], marks.bottom[mark], 0, marks.height[mark])
        for mark in letters
    ]


def _words(marks: Marks) -> list[Row]:
    """In small or heavy print a word's letters run together. Its densest rows of pixels then give the baseline."""
    small = (marks.height > SMALLEST_LETTER + 1) & (marks.height <= TALLEST_WORD)
    dense = small & (marks.width >= 2.5 * marks.height) & (marks.outline >= 3.2 * marks.width)
    rows = []
    for word in dense.nonzero()[0][:MOST_WORDS]:
        left, top, right, bottom = marks.sides[:, word].tolist()
        ink = np.count_nonzero(marks.mask[top:bottom, left:right], 1)
        first, last = (ink >= 0.5 * ink.max()).nonzero()[0][[0, -1]].tolist()
        rows.append(Row(np.array([word]), left, right, top + last + 1, 0, max(last + 1 - first, (bottom - top) / 2)))
    return rows


def _chains(marks: Marks, letters: NDArray[np.intp]) -> NDArray[np.intp]:
    """Link each letter to its nearest like neighbour on the right, and name it after the last of its chain."""
    left, top, right, bottom = marks.sides[:, letters]
    height, middle = bottom - top, left + right
    lower, taller = np.minimum.outer(height, height), np.maximum.outer(height, height)
    overlap = np.minimum.outer(bottom, bottom) - np.maximum.outer(top, top)
    gap = left - right[:, None]
    linked = (middle > middle[:, None]) & (3 * overlap > 2 * lower) & (taller <= 2 * lower) & (gap < 2 * taller)
    following = np.where(linked.any(1), np.where(linked, gap, 1 << 20).argmin(1), np.arange(len(letters)))
    for _ in range(len(letters).bit_length()):
        following = following[following]
    return following


def _fit(marks: Marks, members: NDArray[np.intp], fewest: int) -> Row | None:
    members = members[np.argsort(marks.left[members])]
    x, bottom = (marks.left[members] + marks.right[members]) / 2, marks.bottom[members]
    height = float(np.sort(marks.height[members])[(len(members) - 1) // 2])
    # Of the level lines through one letter's foot and the lines through two, take that with most feet on it.
    some = np.arange(0, len(x), len(x) // LETTERS_FOR_SLOPE + 1)
    slopes = (bottom[some] - bottom[some, None]) / np.maximum(x[some] - x[some, None], 1)
    slopes = np.where(abs(slopes) > STEEPEST, 0, slopes)
    levels = bottom[some, None] - slopes * x[some, None]
    misses = abs(bottom - slopes.reshape(-1, 1) * x - levels.reshape(-1, 1)) / max(1.05, 0.05 * height)
    best = np.argmin(np.minimum(misses, 1.5).sum(1) + 8 * abs(slopes).ravel())
    standing = np.count_nonzero(misses[best] <= 1)
    if standing < max(min(fewest, 3), 0.55 * len(members)):
        return None
    level, slope = float(levels.flat[best]), float(slopes.flat[best])
    if standing < 4 and abs(slope) > NEARLY_LEVEL:
        return None  # any three marks may line up by chance
    cut_below = 2 * np.count_nonzero(bottom == len(marks.pixels)) > len(members)
    if cut_below or 2 * np.count_nonzero(marks.top[members] == 0) > len(members):
        # The image's edge hides part of each letter, whose width then tells its size better.
        whole = float(np.clip(np.median(marks.width[members]), height, 2.5 * height))
        level, height = level + cut_below * (whole - height), whole
    return Row(members, float(marks.left[members[0]]), float(marks.right[members].max()), level, slope, height)
