"""Remove specks, a scanner's edge marks and whatever lies far from the signature, but keep its dots."""

import numpy as np

from paraph.ink.marks import Choice, Marks, Numbers

GRAIN_OUTLINE, GRAIN_SHARE = 10, 0.002
FEWEST_SPECKS = 8
DUST, DUST_COVER = 100, 0.45
COMPANY = 5
MOST_STROKES, MOST_SAMPLED = 24, 200
EDGE_CONTACT = 0.3
CUT_LETTER, FEWEST_CUT_LETTERS = 0.15, 3
# How far a mark may lie from the rest, in about the signature's heights: any mark, and more for its share of the ink.
NEAR, FURTHER = 0.2, 4.0
MINOR_SHARE, MOST_STRAY = 0.01, 0.3


def remove_specks(marks: Marks) -> Marks:
    """Dots cannot be told from specks one by one. But if many lie away from all strokes, all of that size go."""
    if not len(marks):
        return marks
    size, side = marks.size, max(marks.mask.shape)
    small = size <= max(5, min(size.max() / 12, side / 60))
    if (count := np.count_nonzero(small)) >= FEWEST_SPECKS:
        strokes = np.flatnonzero(size > 2 * size[small].max())
        strokes = strokes[np.argsort(-marks.outline[strokes])[:MOST_STROKES], None]
        apart = (marks.gaps(tuple(marks.sides[:, strokes])) > side / 25).all(0)
        outside = (apart & small).nonzero()[0]
        if len(outside) >= max(FEWEST_SPECKS, count / 4) and _in_company(marks, outside[:MOST_SAMPLED]).mean() < 0.6:
            largest = np.quantile(size[outside], 0.95) + 1
            return marks.without(size <= np.where(apart, 2 * largest, largest))
        if count >= DUST and _cover(marks, dust := size <= max(4, side / 100)) > DUST_COVER:
            return marks.without(dust)
    grain = marks.outline < min(GRAIN_OUTLINE, GRAIN_SHARE * marks.outline.sum())
    if grain.any():
        grain[grain] = ~_in_company(marks, grain.nonzero()[0])
    return marks.without(grain)


def _cover(marks: Marks, chosen: Choice) -> float:
    """The share of a coarse grid's cells in which there is a chosen mark."""
    height, width = marks.mask.shape
    cell = int((height * width / 150) ** 0.5) + 1
    grid = np.zeros((height // cell + 1, width // cell + 1), bool)
    grid[marks.top[chosen] // cell, marks.left[chosen] // cell] = True
    return float(grid.mean())


def _in_company(marks: Marks, chosen: Numbers) -> Choice:
    """Whether there is ink, however faint, close around each chosen mark: then it is a piece of a broken stroke."""
    left, top, right, bottom = marks.sides[:, chosen, None]
    reach = COMPANY + int(marks.size[chosen].max()) // 2
    steps, (height, width) = np.arange(-reach, reach + 1), marks.mask.shape
    rows, columns = ((top + bottom) // 2 + steps).clip(0, height - 1), ((left + right) // 2 + steps).clip(0, width - 1)
    own = ((rows >= top - 1) & (rows <= bottom))[:, :, None] & ((columns >= left - 1) & (columns <= right))[:, None]
    return (marks.pixels[rows[:, :, None], columns[:, None]] * ~own).sum((1, 2)) >= 2 * 255


def remove_cut_letters(marks: Marks) -> Marks:
    """Several low marks along the top or bottom edge are what a crop left of a row of print."""
    if np.count_nonzero(marks.at_edge) < FEWEST_CUT_LETTERS:
        return marks
    height = len(marks.mask)
    low = marks.height < min(CUT_LETTER * height, marks.height.max() / 3)
    rows = [low & (marks.top == 0), low & (marks.bottom == height)]
    # A faint stroke that grazes the edge falls into low marks too, but into lower ones.
    grazing = max(3, marks.pen, height / 75)
    rows = [row for row in rows if np.count_nonzero(marks.height[row] > grazing) >= FEWEST_CUT_LETTERS]
    return marks.without(np.any(rows, 0)) if rows else marks


def remove_edge_marks(marks: Marks) -> Marks:
    """Marks that hug the image's edge: a scanner's border, or the tips of letters beyond the crop."""
    if not marks.at_edge.any():
        return marks
    height, width = marks.mask.shape
    rim = marks.mask[0], marks.mask[-1], marks.mask[:, 0], marks.mask[:, -1]
    hugging = marks.at_edge & (EDGE_CONTACT * marks.outline <= sum(map(np.count_nonzero, rim)))
    for mark in np.flatnonzero(hugging).tolist():
        x, y = marks.contour(mark)[:, 0].T
        contact = np.count_nonzero((x == 0) | (y == 0) | (x == width - 1) | (y == height - 1))
        hugging[mark] = contact >= EDGE_CONTACT * marks.outline[mark]
    return marks.without(hugging)


def remove_strays(marks: Marks) -> Marks:
    """Grow the signature outwards from its longest mark. The larger a mark, the wider the gap it may lie across."""
    if len(marks) < 2:
        return marks
    total = int(marks.outline.sum())
    shares = marks.outline / total
    reach, major = NEAR + FURTHER * np.sqrt(shares), shares >= min(MINOR_SHARE, 0.1 * shares.max())
    core: Choice = shares == shares.max()
    while True:
        left, top, right, bottom = box = marks.box_of(core)
        # Where the longest mark is a mere fragment, the amount of ink tells the signature's size better.
        unit = max(0.6 * ((right - left) * (bottom - top)) ** 0.5, min(total / 30, max(marks.mask.shape) / 5))
        near = marks.gaps(box) <= reach * unit
        if near.all():
            return marks
        if (near & major & ~core).any():
            core |= near & major
        elif shares[~near].sum() > MOST_STRAY:
            core[np.argmax(shares * ~near)] = True
        else:
            return marks.without(~near)
