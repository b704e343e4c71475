"""Remove solid ruled lines and boxes. No hand draws as straight and as evenly, so underlines and headlines stay."""

from dataclasses import dataclass, replace
from itertools import compress

import cv2
import numpy as np

from paraph.ink.marks import Choice, Marks
from paraph.ink.ruling import LEVEL_SLOPE, STEEPEST, Line, erase_lines, hidden_teeth
from paraph.ink.signature import STROKE_LEVEL

SHORTEST_LINE = 40
SEED_TOLERANCE = 1.5
MOST_LINES, MOST_PIECES = 64, 1000
# As shares of the ink's extent: a straight piece of outline that is worth a look, and all that continue it.
SEED_SHARE, SUPPORT_SHARE = 0.07, 0.36
# How many pixels a line's middle may wander. A nearly level line shows the steps between rows of pixels.
PERFECT, STEPPED, TYPED, PHOTOGRAPHED = 0.18, 0.31, 0.6, 0.9
SHORTEST_ALONE = 120
UPRIGHT_ALONE = 1.8  # stems are straight and span the ink, so an upright line must be this much longer


@dataclass(frozen=True)
class Trace:
    """A line as followed through the ink, and how far its middle wanders from straight."""

    line: Line
    wander: float

    @property
    def length(self) -> int:
        return self.line.end - self.line.start


def remove_lines(marks: Marks) -> Marks:
    long = marks.size >= SHORTEST_LINE / 2
    if not long.any():
        return marks
    left, top, right, bottom = marks.box_of(long)
    pieces = _straight_pieces(marks, marks.size >= max(right - left, bottom - top) / 8)
    across = _traces(marks, pieces, False, right - left)
    roomy = top > 3 and bottom < len(marks.mask) - 3
    lines = [trace.line for trace in across if _is_ruled(trace, marks, right - left, roomy)]
    extent = max(bottom - top, 0.3 * (right - left))
    if not lines and marks.height.max() < min(len(marks.mask), max(SHORTEST_ALONE, 0.7 * extent)):
        return marks
    down = _traces(marks, pieces[:, ::-1], True, (bottom - top) / 2 if lines else UPRIGHT_ALONE * extent)
    roomy = left > 3 and right < marks.mask.shape[1] - 3
    sides = _sides(down, lines)
    sides += [trace.line for trace in down if _is_ruled(trace, marks, UPRIGHT_ALONE * extent, roomy)]
    marks = erase_lines(marks, lines + sides + hidden_teeth(marks, sides))
    return marks.without(_joins(marks, lines) & _joins(marks, sides) & (marks.size < extent / 4)) if sides else marks


def _joins(marks: Marks, lines: list[Line]) -> Choice:
    """Which marks lie at an end of one of `lines`, as a box's rounded corner does."""
    joined = np.zeros(len(marks), bool)
    for line in lines:
        for along in line.start, line.end:
            x, y = (along, line.level + line.slope * along)[:: -1 if line.upright else 1]
            joined |= marks.gaps((x, y, x, y)) <= line.thickness + 5
    return joined


def _straight_pieces(marks: Marks, chosen: Choice) -> np.ndarray:
    """The outlines as straight pieces, indexed by piece, axis and end."""
    outlines = (each for each in compress(marks.contours, chosen[marks.owners]) if len(each) >= SHORTEST_LINE)
    corners = [cv2.approxPolyDP(each, SEED_TOLERANCE, False) for each in outlines] or [np.zeros((0, 1, 2))]
    ends = np.concatenate([each[:-1] for each in corners]), np.concatenate([each[1:] for each in corners])
    return np.concatenate(ends, 1, dtype=np.float64).transpose(0, 2, 1)


def _traces(marks: Marks, pieces: np.ndarray, upright: bool, extent: float) -> list[Trace]:
    """Follow each straight piece of outline that others continue, over enough of `extent`."""
    run, rise = abs(pieces[:, :, 1] - pieces[:, :, 0]).T
    run *= (run >= 8) & (rise <= STEEPEST * run)
    seeds = min(MOST_LINES, int(np.count_nonzero(run >= max(SHORTEST_LINE / 2, SEED_SHARE * extent))))
    if not seeds or run.sum() < SUPPORT_SHARE * extent:
        return []
    order = (-run).argsort(kind="stable")[: min(MOST_PIECES, int(np.count_nonzero(run)))]
    x, y, length = pieces[order, 0], pieces[order, 1], run[order]
    # Only a line that spans the ink may be ragged. This spares a close look at most headlines of Hindi words.
    ragged = (marks.height if upright else marks.width).max() >= 0.65 * extent
    levels, slopes, support = _continued(x, y, length, seeds, 1.1 if ragged else 0.65)
    untried = support >= extent * np.where(abs(slopes) <= LEVEL_SLOPE, SUPPORT_SHARE, 1.25 * SUPPORT_SHARE)
    traces = []
    while untried.any():
        seed = untried.argmax()
        line = Line(upright, levels[seed], slopes[seed], int(x[seed].min()), int(x[seed].max()) + 1, 0)
        if trace := _follow(marks, line):
            traces.append(trace)
            line = trace.line
        near = (abs(y - line.level - line.slope * x) <= line.thickness / 2 + 2) & (x >= line.start) & (x < line.end)
        untried &= ~near[:seeds].all(1)
        untried[seed] = False
    return traces


def _continued(x: np.ndarray, y: np.ndarray, length: np.ndarray, seeds: int, slack: float) -> tuple[np.ndarray, ...]:
    """For each of the first pieces: the line through it and its like, and the length of those that lie on that."""
    slope, centre, middle = (y[:, 1] - y[:, 0]) / (x[:, 1] - x[:, 0]), x.sum(1) / 2, y.sum(1) / 2
    apart = centre - centre[:seeds, None]
    # A seed's own slope is only known to a pixel or so over its length.
    like = abs(middle - middle[:seeds, None] - slope[:seeds, None] * apart) <= 1 + abs(apart) / length[:seeds, None]
    weights = length * (like & (abs(slope - slope[:seeds, None]) * length <= 2))
    spread = length**2 / 12
    mean_x, mean_y, mean_xx, mean_xy = (
        np.array([centre, middle, centre**2 + spread, centre * middle + slope * spread]) @ weights.T / weights.sum(1)
    )
    slopes = (mean_xy - mean_x * mean_y) / (mean_xx - mean_x**2)
    levels = mean_y - slopes * mean_x
    misses = abs(middle - levels[:, None] - slopes[:, None] * centre) + abs(slope - slopes[:, None]) * length / 2
    return levels, slopes, (misses <= slack) @ length


def _follow(marks: Marks, seed: Line) -> Trace | None:
    """Find the middle of the stroke whose edge is `seed`, then extend it as far as there is ink on it."""
    width = seed.along(marks.mask).shape[1]
    x, middle, thickness = _cross_sections(marks, seed, 6 + width // 50)
    inked = (thickness > 0).nonzero()[0]
    if len(inked) <= len(x) / 3:
        return None
    usual = float(np.sort(thickness[inked])[len(inked) // 2])
    level = float(np.sort(middle[inked] - seed.slope * x[inked])[len(inked) // 2])
    line = Line(seed.upright, level, seed.slope, 0, width, usual)
    for _ in range(3):
        x, middle, thickness = _cross_sections(marks, line, int(usual) + 3)
        stretch = _unbroken(thickness != 0, (seed.start + seed.end) // 2)
        plain = stretch.start + ((thickness[stretch] > 0) & (thickness[stretch] <= 1.25 * usual + 1)).nonzero()[0]
        length = stretch.stop - stretch.start
        if len(plain) < max(SHORTEST_LINE / 2, 0.3 * length):
            return None
        before, line = line, line.through(x[plain], middle[plain])
        # Ends are left out, for the sake of rounded corners; and averaging hides the steps between pixels.
        inner = plain[length // 50 + 1 : -(length // 50 + 1)]
        misses = cv2.blur(middle[inner] - line.level - line.slope * x[inner], (1, 15))
        wander = cv2.meanStdDev(misses)[1].item() / max(1, length / 900)
        if wander > 1.2 * PHOTOGRAPHED or abs(line.slope - before.slope) * width < 1.5:
            break  # no line, or one that a better aim would follow no further
    return Trace(replace(line, start=stretch.start, end=stretch.stop), wander)


def _cross_sections(marks: Marks, line: Line, reach: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each column's x, and the middle and thickness of the ink on the line: 0 for none, -1 if it runs out of reach."""
    y, x, inside = line.places(marks.mask, reach)
    levels = line.along(marks.pixels)[y, x] * inside
    paper = levels < STROKE_LEVEL
    paper[reach] &= paper[reach - 1] & paper[reach + 1]
    above, below = paper[reach::-1].argmax(0), paper[reach:].argmax(0)
    rows = np.arange(-reach, reach + 1)[:, None]
    weights = levels * ((rows >= -above) & (rows <= below)) * np.float32(1 / 255)
    thickness = weights.sum(0, np.float64)
    middle = (weights * y).sum(0) / np.maximum(thickness, 1e-6)
    return x, middle, np.where(paper[reach], 0, np.where((above == 0) | (below == 0), -1, thickness))


def _unbroken(inked: np.ndarray, centre: int) -> slice:
    """The stretch around `centre` with no gap wider than a worn line has."""
    columns = np.flatnonzero(inked)
    if not len(columns):
        return slice(0, 0)
    gaps = np.flatnonzero(np.diff(columns) > 4 + len(inked) // 100)
    starts, ends = columns[[0, *gaps + 1]], columns[[*gaps, -1]]
    stretch = min(int(np.searchsorted(ends, centre)), len(ends) - 1)
    return slice(int(starts[stretch]), int(ends[stretch]) + 1)


def _is_ruled(trace: Trace, marks: Marks, extent: float, roomy: bool) -> bool:
    """The more a line lies as a form's would, the less straight it need be. A tight crop is not `roomy`."""
    line, share = trace.line, trace.length / extent
    perfect = PERFECT * min(1.5, max(1, trace.length / 450))
    if roomy and line.start <= 1 and line.end >= line.along(marks.mask).shape[1] - 1:
        return trace.wander <= (PHOTOGRAPHED if abs(line.slope) <= 2 * LEVEL_SLOPE else perfect)
    if abs(line.slope) <= LEVEL_SLOPE / 2 and share >= 0.9:
        return trace.wander <= PHOTOGRAPHED * min(1, trace.length / 550)
    first, last = marks.box[line.upright :: 2]
    if abs(line.slope) <= LEVEL_SLOPE and share >= 0.7 and min(line.start - first, last - line.end) <= 0.02 * extent:
        return trace.wander <= TYPED * min(1, trace.length / 420)
    if trace.length < SHORTEST_ALONE or share < 0.4 or (line.upright and abs(line.slope) > LEVEL_SLOPE):
        return False
    return trace.wander <= (
        STEPPED * min(1, (trace.length / 250) ** 0.5) if abs(line.slope) <= LEVEL_SLOPE / 2 else perfect
    )


def _sides(down: list[Trace], across: list[Line]) -> list[Line]:
    """The upright lines of boxes and comb fields. A letter's stem may stand on a line too, but it stands alone."""
    standing = [(trace, ends) for trace in down if trace.wander <= TYPED and (ends := _ends_on(trace, across))]
    lengths = np.array([trace.length for trace, _ in standing if trace.wander <= STEPPED])
    return [
        trace.line
        for trace, ends in standing
        if "corner" in ends
        or (len(ends) > 1 and trace.wander <= PERFECT)
        or np.count_nonzero(abs(lengths - trace.length) <= 2) >= 3
    ]


def _ends_on(trace: Trace, across: list[Line]) -> list[str]:
    """Where an upright line ends squarely on a ruled one: at a "corner", which may be rounded, or in its "middle"."""
    side, ends = trace.line, []
    for line in across:
        if abs(side.slope + line.slope) > 0.012 + 0.5 / trace.length:
            continue
        for y in side.start, side.end:
            x, slack = side.level + side.slope * y, line.thickness + 3
            miss, rounding = abs(line.level + line.slope * x - y), trace.length / 8
            if max(miss, min(abs(x - line.start), abs(x - line.end))) <= slack + rounding:
                ends.append("corner")
            elif miss <= slack and line.start < x < line.end:
                ends.append("middle")
    return ends
