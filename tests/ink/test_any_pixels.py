"""Any pixels give well-formed ink or "unusable", and never another error."""

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from ink.clutter import FORMS, as_page, signature
from PIL import Image

from paraph.errors import UnusableImage
from paraph.ink.find import find_ink
from paraph.ink.strokes import MAX_DIAGONAL

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
seeds = st.integers(0, 2**32 - 1)
sides = st.integers(1, 12) | st.integers(13, 400)


def check(pixels):
    before = pixels.copy()
    try:
        ink = find_ink(Image.fromarray(pixels))
    except UnusableImage as error:
        assert error.reason.code in {"blank", "print_only", "no_signature", "mark", "unreadable_page"}
    else:
        left, top, right, bottom = ink.box
        assert all(type(side) is int for side in ink.box)
        assert 0 <= left < right <= pixels.shape[1]
        assert 0 <= top < bottom <= pixels.shape[0]
        assert ink.pixels.dtype == np.uint8
        assert ink.pixels.any()
        assert np.hypot(*ink.pixels.shape) <= MAX_DIAGONAL + 1
    assert (pixels == before).all()


@settings(max_examples=100)
@given(sides, sides, st.floats(0, 1), st.integers(1, 9), st.booleans(), seeds)
def test_noise(height, width, density, coarseness, coloured, seed):
    shape = (height // coarseness + 1, width // coarseness + 1, 3)[: 2 + coloured]
    noise = (np.random.default_rng(seed).random(shape) > density**3).astype(np.uint8) * 255
    check(cv2.resize(noise, (width, height)))


@settings(max_examples=200)
@given(sides, sides, st.booleans(), seeds)
def test_drawings(height, width, coloured, seed):
    rng = np.random.default_rng(seed)
    pixels = np.full((height, width, 3)[: 2 + coloured], rng.integers(100, 256), np.uint8)
    for _ in range(rng.integers(1, 10)):
        (x, y), far = rng.integers(-20, (width + 20, height + 20), (2, 2)).tolist()
        ink, thickness, step = rng.integers(0, 200, 3).tolist(), int(rng.integers(1, 8)), int(rng.integers(2, 30))
        match rng.integers(5):
            case 0:
                cv2.line(pixels, (x, y), far, ink, thickness)
            case 1:
                cv2.rectangle(pixels, (x, y), far, ink, int(rng.choice([-1, thickness])))
            case 2:
                cv2.circle(pixels, (x, y), 3 * step, ink, thickness)
            case 3:
                cv2.putText(pixels, "Sign X here", (x, y), cv2.FONT_HERSHEY_SIMPLEX, step / 15, ink)
            case 4:
                pixels[y : y + thickness**2, x::step] = 0
    check(pixels)


@settings(max_examples=60)
@given(st.sampled_from(sorted(FORMS)), st.integers(0, 3), seeds)
def test_any_part_of_a_form_turned_any_way(form, turns, seed):
    page, rng = as_page(FORMS[form](signature(1))), np.random.default_rng(seed)
    (top, bottom), (left, right) = (np.sort(rng.integers(0, side, 2)) for side in page.grey.shape)
    check(np.rot90((page.grey if page.colour is None else page.colour)[top : bottom + 1, left : right + 1], turns))


@pytest.mark.parametrize("shape", [(1, 30_000), (30_000, 1), (40, 30_000), (1500, 1500)])
def test_extreme_shapes(shape):
    check((np.random.default_rng(0).random(shape, np.float32) > 0.1).astype(np.uint8) * 255)
