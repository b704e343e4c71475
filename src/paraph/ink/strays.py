"""Remove specks, a scanner's edge marks and whatever lies far from the signature, but keep its dots."""

import numpy as np

from paraph.ink.marks import Choice, Marks

GRAIN_OUTLINE, GRAIN_SHARE = 10, 0.002
FEWEST_SPECKS = 8
COMPANY = 6
MOST_STROKES = 24
EDGE_CONTACT = 0.3
# How far a mark may lie from the rest, in about the signature's heights: any mark, and more for its share of the ink.
NEAR, FURTHER = 0.2, 4.0
MINOR_SHARE = 0.01


def remove_specks(marks: Marks) -> Marks:
    """Dots cannot be told from specks one by one. But if many lie away from all strokes, all of that size go."""
    if not len(marks):
        return marks
    size, side = marks.size, max(marks.mask.shape)
    small = size <= max(5, min(size.max() / 12, side / 60))
    if (count := np.count_nonzero(small)) >= FEWEST_SPECKS:
        strokes = np.flatnonzero(size > 2 * size[small].max())
        strokes = strokes[np.argsort(-marks.outline[strokes])[:MOST_STROKES], None]
        boxes = marks.left[strokes], marks.top[strokes], marks.right[strokes], marks.bottom[strokes]
        apart = (marks.gaps(boxes) > side / 25).all(0)
        if np.count_nonzero(apart & small) >= max(FEWEST_SPECKS, count / 4):
            largest = np.quantile(size[apart & small], 0.95) + 1
            return marks.without(size <= np.where(apart, 2 * largest, largest))
    grain = marks.outline < min(GRAIN_OUTLINE, GRAIN_SHARE * marks.outline.sum())
    if grain.any():
        grain[grain] = ~_in_company(marks, grain)
    return marks.without(grain)


def _in_company(marks: Marks, chosen: Choice) -> Choice:
    """Whether there is ink, however faint, close around each chosen mark: then it is a piece of a broken stroke."""
    x, y = (marks.left + marks.right)[chosen] // 2, (marks.top + marks.bottom)[chosen] // 2
    steps, (height, width) = np.arange(-COMPANY, COMPANY + 1), marks.mask.shape
    rows, columns = (y[:, None] + steps).clip(0, height - 1), (x[:, None] + steps).clip(0, width - 1)
    around = marks.pixels[rows[:, :, None], columns[:, None]]
    around[:, COMPANY - 2 : COMPANY + 3, COMPANY - 2 : COMPANY + 3] = 0
    return around.sum((1, 2)) >= 2 * 255


def remove_edge_marks(marks: Marks) -> Marks:
    """Marks that hug the image's edge: a scanner's border, or the tips of letters beyond the crop."""
    height, width = marks.mask.shape
    hugging = (marks.left == 0) | (marks.top == 0) | (marks.right == width) | (marks.bottom == height)
    if not hugging.any():
        return marks
    rim = marks.mask[0], marks.mask[-1], marks.mask[:, 0], marks.mask[:, -1]
    hugging &= EDGE_CONTACT * marks.outline <= sum(map(np.count_nonzero, rim))
    for mark in np.flatnonzero(hugging):
        x, y = marks.contour(mark)[:, 0].T
        contact = np.count_nonzero((x == 0) | (y == 0) | (x == width - 1) | (y == height - 1))
        hugging[mark] = contact >= EDGE_CONTACT * marks.outline[mark]
    return marks.without(hugging)


def remove_strays(marks: Marks) -> Marks:
    """Grow the signature outwards from its longest mark. The larger a mark, the wider the gap it may lie across."""
    if len(marks) < 2:
        return marks
    shares = marks.outline / marks.outline.sum()
    reach, major = NEAR + FURTHER * np.sqrt(shares), shares >= min(MINOR_SHARE, 0.1 * shares.max())
    core: Choice = shares == shares.max()
    while True:
        left, top, right, bottom = box = marks.box(core)
        unit = 0.6 * ((right - left) * (bottom - top)) ** 0.5
        near = marks.gaps(box) <= reach * unit
        if not (near & major & ~core).any():
            return marks.without(~near)
        core |= near & major
