import numpy as np
import pytest
from ink.clutter import FORMS, caption, errors, font, ink_box, letter_tips, on_page, ruled, signature
from PIL import Image, ImageDraw

from paraph.ink.find import find_ink
from paraph.ink.strokes import MAX_DIAGONAL


@pytest.fixture(scope="module")
def signatures():
    return [(image, find_ink(image)) for image in map(signature, (1, 2, 3))]


@pytest.mark.parametrize("form", FORMS)
def test_clutter_goes_and_strokes_stay(form, signatures):
    for image, expected in signatures:
        found = find_ink(FORMS[form](image))
        lost, added = errors(expected, found, image.size)
        assert lost < 0.06
        assert added < 0.06
        assert not found.flaws


def test_a_clean_signature_loses_nothing():
    for seed in range(20):
        image = signature(seed)
        ink = find_ink(image)
        dark = np.asarray(image) < 128
        assert on_page(ink, image.size)[dark].mean() >= 0.995
        assert not ink.flaws


@pytest.mark.parametrize(("paper", "pen"), [(255, 130), (200, 0), (150, 70)])
def test_tones_of_paper_and_ink_do_not_move_the_result(paper, pen, signatures):
    for image, expected in signatures:
        found = find_ink(image.point(lambda level: round(pen + level * (paper - pen) / 255)))
        assert found.box == expected.box
        assert abs(found.pixels.astype(int) - expected.pixels).mean() < 0.5


def test_a_straight_underline_of_the_signers_own_stays(signatures):
    image = signatures[0][0].copy()
    left, _, right, bottom = ink_box(image)
    x = np.arange(left, right)
    y = bottom + 12 + 4 * np.sin(np.pi * (x - left) / (right - left))
    ImageDraw.Draw(image).line(list(zip(x.tolist(), y.tolist(), strict=True)), 0, 3)
    assert find_ink(image).box[3] >= bottom + 16


def test_a_dot_beside_the_signature_stays(signatures):
    image = signatures[0][0].copy()
    _, _, right, bottom = ink_box(image)
    ImageDraw.Draw(image).ellipse((right + 15, bottom - 20, right + 20, bottom - 15), 0)
    assert find_ink(image).box[2] > right + 20


def test_the_tips_of_letters_along_an_edge_go(signatures):
    image = signatures[0][0]
    close = image.crop((0, 0, image.width, ink_box(image)[3] + 14))
    assert find_ink(letter_tips(close)).box == find_ink(close).box


def test_a_word_goes_though_strokes_hold_most_of_its_letters():
    image = Image.new("L", (620, 200), 255)
    pen = ImageDraw.Draw(image)
    for left in range(49, 560, 80):
        pen.line([(left, 190), (left + 10, 15), (left + 25, 60), (left + 60, 170)], 0, 3, "curve")
    pen.text((-9, 8), "rely", 0, font("cmtt10", 50))
    assert not on_page(find_ink(image), image.size)[:, :30].any()


def test_a_line_does_not_sever_the_strokes_that_cross_it():
    image = Image.new("L", (600, 240), 255)
    zigzag = [(120 + 45 * turn, 60 + 120 * (turn % 2)) for turn in range(9)]
    ImageDraw.Draw(image).line(zigzag, 0, 4, "curve")
    ink = find_ink(ruled(image, at=(0.5,), thickness=5))
    assert ink.box == find_ink(image).box
    assert ink.mask[1:-1].any(1).all()


def test_a_marker_that_fills_a_tight_crop_stays_solid():
    image = Image.new("L", (240, 100), 250)
    ImageDraw.Draw(image).line([(15 + 35 * turn, 15 + 70 * (turn % 2)) for turn in range(7)], 20, 28, "curve")
    assert find_ink(image).mask.sum() >= 0.98 * (np.asarray(image) < 128).sum()


def test_a_signature_in_a_huge_scan_keeps_its_pixels_and_place(signatures):
    image, expected = signatures[0]
    scan = Image.new("L", (5000, 4000), 255)
    scan.paste(caption(image), (3100, 2500))
    found = find_ink(scan)
    assert found.box == tuple(np.add(expected.box, (3100, 2500) * 2))
    assert abs(found.pixels.astype(int) - expected.pixels).mean() < 1


def test_a_huge_signature_is_shrunk(signatures):
    image, expected = signatures[0]
    found = find_ink(image.resize((8 * image.width, 8 * image.height), Image.Resampling.BICUBIC))
    assert np.hypot(*found.pixels.shape) == pytest.approx(MAX_DIAGONAL, abs=1)
    assert np.divide(found.box, 8) == pytest.approx(expected.box, abs=2)
    assert not found.flaws
