import math
from collections import defaultdict
from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from paraph.ink.find import find_ink
from paraph.methods.shadow_code.masks import MASKS, NAMES, STARTS
from paraph.methods.shadow_code.shadows import HEIGHT, WIDTH, encode, framed, shadow_code
from paraph.synthesis import Hand


def code_of(name, *shapes):
    frame = np.zeros((HEIGHT, WIDTH), bool)
    for shape in shapes:
        frame[shape] = True
    return np.split(shadow_code(frame), STARTS[1:])[NAMES.index(name)]


def plain_code(points, mask):
    """Measure from every pixel to every bar, as segments in the plane."""
    w, h = WIDTH // mask.columns, HEIGHT // mask.rows
    lefts, tops = range(0, WIDTH, w), range(0, HEIGHT, h)
    families = (
        [(x, y, w, 0) for y in [*tops, HEIGHT] for x in lefts],
        [(x, y, 0, h) for y in tops for x in [*lefts, WIDTH]],
        [bar for y, x in product(tops, lefts) for bar in ((x, y, w, h), (x, y + h, w, -h))],
    )

    def foot(point, bar):
        x, y, dx, dy = point[0] + 0.5 - bar[0], point[1] + 0.5 - bar[1], *bar[2:]
        along = min(max((x * dx + y * dy) / (dx * dx + dy * dy), 0), 1)
        return math.hypot(x - along * dx, y - along * dy), along

    def spots(bar):
        return max(bar[2], abs(bar[3]))

    shadows = defaultdict(set)
    for point, bars in product(points, families):
        nearest = min(bars, key=lambda bar: foot(point, bar)[0])
        shadows[nearest].add(int(foot(point, nearest)[1] * spots(nearest)))
    return [Fraction(len(shadows[bar]), spots(bar)) for bars in families for bar in bars]


def test_masks_run_from_6_bars_to_276():
    assert NAMES == "abcdefghijklmno"
    assert [mask.bars for mask in MASKS] == [6, 11, 21, 41, 81, 11, 20, 38, 74, 146, 21, 38, 72, 140, 276]


def test_no_ink_casts_no_shadow_and_full_ink_darkens_every_bar():
    assert not shadow_code(np.zeros((HEIGHT, WIDTH), bool)).any()
    assert (shadow_code(np.ones((HEIGHT, WIDTH), bool)) == 1).all()


def test_one_pixel_darkens_one_spot_on_three_bars():
    # Mask a's bars are: top, bottom, left, right, falling, rising.
    assert code_of("a", np.s_[10, 20]) == pytest.approx([1 / 512, 0, 1 / 128, 0, 1 / 512, 0])
    assert code_of("a", np.s_[100, 20]) == pytest.approx([0, 1 / 512, 1 / 128, 0, 0, 1 / 512])


def test_a_level_line_shadows_the_bar_above_it():
    # On a diagonal of slope 1/4, 128 pixels across project to 128 * 16/17 = 120.5 spots.
    assert code_of("a", np.s_[0, :128]) == pytest.approx([1 / 4, 0, 1 / 128, 0, 121 / 512, 0])


def test_ink_behind_ink_adds_no_shadow():
    line, block = code_of("a", np.s_[0, :128]), code_of("a", np.s_[:32, :128])
    assert line[0] == block[0] == 1 / 4
    assert block[2] == 1 / 4


def test_neighbouring_cells_share_a_bar():
    left_of_middle, right_of_middle = np.s_[:32, 250], np.s_[16:64, 260]
    assert code_of("b", left_of_middle, right_of_middle)[4:7] == pytest.approx([0, 1 / 2, 0])


def test_a_diagonal_line_covers_its_diagonal_and_spares_the_other():
    # Mask c's cells are square; its last eight bars are diagonals.
    assert code_of("c", (np.arange(128), np.arange(128)))[-8:] == pytest.approx([1, 0, 0, 0, 0, 0, 0, 0])


@settings(max_examples=8)
@given(st.integers(0, 2**32))
def test_the_lookup_table_agrees_with_plain_geometry(seed):
    rng = np.random.default_rng(seed)
    scattered = rng.integers((WIDTH, HEIGHT), size=(30, 2))
    points = np.vstack([scattered, (scattered[0] + rng.integers(6, size=(20, 2))) % (WIDTH, HEIGHT)])
    for mask in MASKS:
        expected = np.array(plain_code(points.tolist(), mask), float)
        assert code_of(mask.name, (points[:, 1], points[:, 0])) == pytest.approx(expected)


def test_a_frame_of_another_shape_is_refused():
    with pytest.raises(ValueError, match=r"\(512, 128\)"):
        shadow_code(np.zeros((WIDTH, HEIGHT), bool))


def test_the_frame_is_centred_on_the_centre_of_gravity():
    rows, columns = np.nonzero(framed(find_ink(Hand(1).genuine(0))))
    assert columns.mean() == pytest.approx(WIDTH / 2, abs=8)
    assert rows.mean() == pytest.approx(HEIGHT / 2, abs=3)


def test_size_and_skew_move_the_code_less_than_signing_again():
    image = Hand(0).genuine(0)
    rescanned = image.resize((image.width * 3 // 4, image.height * 3 // 4)).rotate(
        5, Image.Resampling.BICUBIC, expand=True, fillcolor=image.getpixel((0, 0))
    )
    code, same, again = (encode(find_ink(each)) for each in (image, rescanned, Hand(0).genuine(1)))
    assert np.linalg.norm(code - same) < np.linalg.norm(code - again) / 2
