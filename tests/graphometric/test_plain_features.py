"""The features, which are measured on all grids at once, against plain loops over cells and pixels."""

import math
from collections import defaultdict
from itertools import groupby, pairwise

import numpy as np
import pytest
from skimage.morphology import skeletonize

from paraph.ink.find import find_ink
from paraph.methods.graphometric.curvature import curvature
from paraph.methods.graphometric.density import density
from paraph.methods.graphometric.distribution import distribution
from paraph.methods.graphometric.frame import frame
from paraph.methods.graphometric.grids import GRIDS
from paraph.methods.graphometric.profiles import profiles
from paraph.methods.graphometric.skeleton import thin
from paraph.methods.graphometric.slant import NO_SLANT, slant
from paraph.methods.graphometric.thinning import centre_lines
from paraph.synthesis import Hand

RING = [(1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1), (0, 1), (1, 1)]


@pytest.fixture(scope="module", params=range(3))
def strokes(request):
    return frame(find_ink(Hand(request.param).genuine(0)))


def cell_images(strokes):
    return [cell for rows, columns in GRIDS for band in np.vsplit(strokes, rows) for cell in np.hsplit(band, columns)]


def cell_of(point, rows, columns):
    return point[1] // (200 // rows) * columns + point[0] // (500 // columns)


def points_of(skeleton):
    return set(zip(skeleton.x.tolist(), skeleton.y.tolist(), strict=True))


def plain_profile(points, inwards):
    def is_intersection(x, y):
        around = [(x + dx, y + dy) in points for dx, dy in [*RING, RING[0]]]
        return sum(after and not before for before, after in pairwise(around)) >= 3

    runs = []
    for x, column in groupby(sorted(points), key=lambda point: point[0]):
        y, run = min((y for _, y in column), key=lambda y: inwards * y), []
        while (x, y) in points and not is_intersection(x, y):
            run.append((x, y))
            y += inwards
        runs += [run] if run else []

    def climbs(index):
        return 0 <= index < len(runs) - 1 and inwards * (runs[index][0][1] - runs[index + 1][-1][1]) in (0, 1)

    def passes_intersection(*step):
        rings = [[(x + dx, y + dy) for dx, dy in RING] for x, y in step]
        return all(any(each in points and is_intersection(*each) for each in ring) for ring in rings)

    segments = []
    for index, run in enumerate(runs):
        for point in run[::-1] if climbs(index - 1) or climbs(index) else run:
            if not segments or math.dist(point, segments[-1][-1]) > 1.5 or passes_intersection(point, segments[-1][-1]):
                segments.append([])
            segments[-1].append(point)
    return segments


def length_of(path):
    return sum(math.dist(*step) for step in pairwise(path))


def plain_bezier(path):
    along = np.cumsum([0, *(math.dist(*step) for step in pairwise(path))])
    knots = np.transpose([np.interp(np.linspace(0, along[-1], 5), along, axis) for axis in np.transpose(path)])
    values = []
    for before, knot, after in zip(knots, knots[1:], knots[2:], strict=False):
        angle = round(math.degrees(math.atan2(before[1] - after[1], after[0] - before[0])), 6) % 180
        values.append([angle, 2 * math.dist(knot, before), 2 * math.dist(knot, after)])
    return values


def test_density(strokes):
    assert density(strokes).tolist() == [cell.sum() for cell in cell_images(strokes)]


def test_distribution(strokes):
    def extent(half, axis):
        return np.ptp(half.nonzero()[axis]) + 1 if half.any() else 0

    expected = []
    for cell in cell_images(strokes):
        (left, right), (upper, lower) = np.hsplit(cell, 2), np.vsplit(cell, 2)
        expected.append([extent(left, 0), extent(upper, 1), extent(right, 0), extent(lower, 1)])
    assert distribution(strokes).tolist() == expected


@pytest.mark.parametrize("inked", [0, 0.3, 0.5, 0.7, 0.9, 1])
def test_thinning_agrees_with_scikit_image_in_every_neighbourhood(inked):
    noise = np.random.default_rng(0).random((150, 200)) < inked
    assert np.array_equal(centre_lines(noise), skeletonize(noise))


def test_thinning_agrees_with_scikit_image_on_signatures(strokes):
    assert np.array_equal(centre_lines(strokes), skeletonize(strokes))


def test_slant(strokes):
    points, expected = points_of(thin(strokes)), []
    steps = [((x, y), way) for x, y in points for way, (dx, dy) in enumerate(RING[:4]) if (x + dx, y + dy) in points]
    for rows, columns in GRIDS:
        lengths = np.zeros((rows * columns, 4))
        for point, way in steps:
            lengths[cell_of(point, rows, columns), way] += math.hypot(*RING[way])
        expected += [cell.argmax() if cell.any() else NO_SLANT for cell in lengths]
    assert slant(thin(strokes)).tolist() == expected


def test_profiles_and_curvature(strokes):
    skeleton = thin(strokes)
    segments = plain_profile(points_of(skeleton), 1) + plain_profile(points_of(skeleton), -1)
    y, x, starts = profiles(skeleton)
    assert list(zip(x, y, starts, strict=True)) == [
        (*point, i == 0) for each in segments for i, point in enumerate(each)
    ]

    expected = []
    for rows, columns in GRIDS:
        pieces = defaultdict(list)
        for segment in segments:
            for cell, piece in groupby(segment, key=lambda point: cell_of(point, rows, columns)):
                pieces[cell].append(list(piece))
        for cell in range(rows * columns):
            expected.append(plain_bezier(max(pieces[cell], key=lambda p: round(length_of(p), 6), default=[(0, 0)])))
    np.testing.assert_allclose(curvature(skeleton), expected, atol=1e-5)
