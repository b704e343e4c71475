"""Features of drawn shapes, against values worked out by hand. The 4 x 5 grid has cells of 100 by 200 pixels."""

import cv2
import numpy as np
import pytest

from paraph.ink.signature import Ink
from paraph.methods.graphometric.curvature import curvature
from paraph.methods.graphometric.density import density
from paraph.methods.graphometric.distribution import distribution
from paraph.methods.graphometric.features import LENGTH, NAMES, PARTS, dissimilarity, measure
from paraph.methods.graphometric.frame import frame
from paraph.methods.graphometric.grids import CELLS_OF
from paraph.methods.graphometric.profiles import profiles
from paraph.methods.graphometric.skeleton import Skeleton, thin
from paraph.methods.graphometric.slant import (
    FALLING,
    HORIZONTAL,
    NO_SLANT,
    RISING,
    VERTICAL,
    slant,
    with_global_slant,
)


def on_grid(values, grid=(4, 5)):
    return values[CELLS_OF[grid]].reshape(*grid, *values.shape[1:])


def lines(*paths):
    """A skeleton through (x, y) corners. It is half the frame's size, so cells are 50 by 100."""
    image = np.zeros((200, 500), np.uint8)
    cv2.polylines(image, [np.array(path) for path in paths], False, 1)
    return Skeleton.of(image > 0)


def segments(skeleton):
    """The two ends of each profile segment."""
    y, x, starts = profiles(skeleton)
    parts = np.split(np.column_stack([x, y]), np.flatnonzero(starts)[1:])
    return [(tuple(part[0]), tuple(part[-1])) for part in parts]


def test_density_counts_a_block_on_both_sides_of_a_border():
    strokes = np.zeros((400, 1000), bool)
    strokes[90:120, 10:30] = True
    expected = np.zeros((4, 5))
    expected[:2, 0] = 10 * 20, 20 * 20
    assert np.array_equal(on_grid(density(strokes)), expected)
    assert on_grid(density(strokes), (10, 25))[2, 0] == 30 * 20


def test_distribution_of_a_letter_l():
    strokes = np.zeros((400, 1000), bool)
    strokes[110:190, 220:225] = strokes[187:190, 220:350] = True
    values = on_grid(distribution(strokes))
    assert values[1, 1].tolist() == [80, 5, 3, 130]
    assert np.count_nonzero(values) == 4


def test_distribution_spans_gaps_and_is_zero_for_an_empty_half():
    strokes = np.zeros((400, 1000), bool)
    strokes[10, 20] = strokes[39, 69] = True
    assert on_grid(distribution(strokes))[0, 0].tolist() == [30, 50, 0, 0]


@pytest.mark.parametrize(
    ("end", "direction"),
    [
        ((50, 45), HORIZONTAL),
        ((50, 31), HORIZONTAL),  # 19 degrees
        ((50, 26), RISING),  # 25 degrees
        ((50, 5), RISING),
        ((20, 5), VERTICAL),
        ((10, 5), VERTICAL),
        ((0, 35), FALLING),
    ],
)
def test_slant_is_the_nearest_of_four_directions(end, direction):
    first, *others = on_grid(slant(lines([(10, 45), end]))).ravel()
    assert first == direction
    assert set(others) == {NO_SLANT}


def test_global_slant_counts_cells_and_not_length():
    skeleton = lines([(0, 10), (90, 10)], [(110, 5), (110, 9)], [(210, 5), (210, 9)])
    assert with_global_slant(slant(skeleton))[:21].tolist() == [
        HORIZONTAL,
        VERTICAL,
        VERTICAL,
        *[NO_SLANT] * 17,
        VERTICAL,
    ]


@pytest.mark.parametrize(
    ("end", "angle", "length"),
    [((50, 45), 0, 80), ((50, 5), 45, 80 * 2**0.5), ((10, 5), 90, 80), ((2, 37), 135, 16 * 2**0.5)],
)
def test_a_straight_segment_has_one_angle_and_quarter_lengths(end, angle, length):
    values = on_grid(curvature(lines([(10, 45), end])))
    assert values[0, 0] == pytest.approx(np.array([[angle, length / 4, length / 4]] * 3))
    assert not values.reshape(20, 9)[1:].any()


def test_a_roof_turns_at_its_middle_point():
    quarter = 2 * 20 * 2**0.5
    values = on_grid(curvature(lines([(10, 45), (50, 5), (90, 45)])))[0, 0]
    assert values == pytest.approx(np.array([[angle, quarter, quarter] for angle in (45, 0, 135)]))


def test_a_bend_between_two_points_brings_a_control_point_closer():
    # The peak is 31 of 80 steps along, so N(1) is at (29, 11) and N(2) at (49, 9).
    values = on_grid(curvature(lines([(9, 31), (40, 0), (89, 49)])))[0, 0]
    assert values[[0, 1], [2, 1]] == pytest.approx(2 * np.hypot(20, 2))
    assert values[[0, 2], [1, 2]] == pytest.approx(2 * 20 * 2**0.5)


def test_only_the_longest_segment_counts_and_borders_cut_it():
    values = on_grid(curvature(lines([(5, 5), (5, 25)], [(59, 40), (108, 40)])))
    assert values[0, 0].tolist() == [[0, 20, 20]] * 3
    assert values[0, 1].tolist() == [[0, 4, 4]] * 3


def test_profiles_hide_a_stroke_that_lies_between_two_others():
    skeleton = lines([(10, 10), (60, 10)], [(20, 20), (80, 20)], [(10, 30), (90, 30)])
    upper = [((10, 10), (60, 10)), ((61, 20), (80, 20)), ((81, 30), (90, 30))]
    assert segments(skeleton) == [*upper, ((10, 30), (90, 30))]


def test_an_intersection_ends_segments():
    left, right = ((10, 10), (29, 10)), ((31, 10), (70, 10))
    assert segments(lines([(10, 10), (70, 10)], [(30, 10), (30, 40)])) == [
        left,
        right,
        left,
        ((30, 11), (30, 40)),
        right,
    ]


def test_a_steep_stroke_is_one_segment():
    assert segments(lines([(10, 150), (20, 10)])) == [((10, 150), (20, 10))] * 2


def test_a_thick_bar_thins_to_its_middle():
    strokes = np.zeros((400, 1000), bool)
    strokes[40:50, 100:900] = True
    skeleton = thin(strokes)
    assert set(skeleton.y[(skeleton.x > 55) & (skeleton.x < 445)]) == {22}
    assert on_grid(slant(skeleton))[0].tolist() == [HORIZONTAL] * 5


@pytest.mark.parametrize("size", [(60, 500), (300, 400)])
def test_the_frame_forgets_size_and_proportions(size):
    # A filled block is sqrt(12) deviations wide, and the frame 4.6.
    _, _, width, height = cv2.boundingRect(frame(Ink(np.full(size, 255, np.uint8), (0, 0, 1, 1))).view(np.uint8))
    assert (width, height) == pytest.approx(np.array([1000, 400]) * 12**0.5 / 4.6, rel=0.03)


def test_the_64_vectors_have_the_papers_lengths():
    lengths = {name: part.stop - part.start for name, part in zip(NAMES, PARTS, strict=True)}
    assert len(lengths) == 64
    assert [lengths[f"{name} 4x5"] for name in ("density", "slant", "distribution", "curvature")] == [20, 21, 80, 180]
    assert lengths["curvature 10x25"] == 2250


@pytest.mark.parametrize(
    "pixels", [np.zeros((5, 5)), np.ones((1, 1)), np.ones((1, 800)), np.ones((800, 1)), np.eye(300)]
)
def test_degenerate_ink_is_measured(pixels):
    assert measure(Ink((255 * pixels).astype(np.uint8), (0, 0, 1, 1))).shape == (LENGTH,)


@pytest.mark.parametrize(
    ("name", "place", "first", "second", "apart"),
    [
        ("density 4x5", 0, 3, 250, 247),
        ("distribution 10x25", 999, 200, 1, 199),
        ("slant 4x5", 0, HORIZONTAL, FALLING, 1),
        ("slant 10x25", 250, RISING, FALLING, 2),
        ("slant 4x5", 0, FALLING, NO_SLANT, 2),
        ("slant 4x5", 0, NO_SLANT, NO_SLANT, 0),
        ("curvature 4x5", 0, 1, 63, 2),
        ("curvature 10x25", 2247, 10, 42, 32),
        ("curvature 4x5", 1, 1, 63, 62),
    ],
)
def test_only_angles_wrap(name, place, first, second, apart):
    vectors = np.zeros((2, LENGTH), np.uint8)
    vectors[:, PARTS[NAMES.index(name)].start + place] = first, second
    assert dissimilarity(*vectors).sum() == dissimilarity(*vectors[::-1]).sum() == apart
