"""Any bytes give a signature or `UnusableImage`, and never another error."""

import contextlib
import io

import numpy as np
import pillow_heif
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays
from images.files import pdf, read, saved

from paraph import UnusableImage, locate
from paraph.ink.find import find_ink

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")  # Pillow's, about damaged tags


def heic(image):
    buffer = io.BytesIO()
    pillow_heif.from_pillow(image.convert("RGB")).save(buffer, enc_params={"preset": "ultrafast"})
    return buffer.getvalue()


WRITERS = {
    "png": lambda image: saved(image.convert("RGBA"), dpi=(200, 100)),
    "jpeg": lambda image: saved(image, "JPEG", progressive=True),
    "group4": lambda image: saved(image.convert("1"), "TIFF", compression="group4", dpi=(204, 98)),
    "tiff": lambda image: saved(image, "TIFF", save_all=True, append_images=[image]),
    "bmp": lambda image: saved(image, "BMP"),
    "gif": lambda image: saved(image, "GIF"),
    "webp": lambda image: saved(image, "WEBP"),
    "jp2": lambda image: saved(image, "JPEG2000"),
    "avif": lambda image: saved(image, "AVIF", speed=10),
    "group3": lambda image: saved(image.convert("1"), "TIFF", compression="group3"),
    "heic": heic,
    "scanned-pdf": lambda image: saved(image, "PDF"),
    "drawn-pdf": lambda _: pdf("2 w 20 36 m 40 70 60 0 120 36 c S"),
}


def damaged(data, rng):
    data = bytearray(data)
    for _ in range(rng.integers(1, 5)):
        # Most of a file's structure is at its two ends.
        place = int(rng.choice([rng.integers(len(data)), rng.integers(150), -rng.integers(1, 150)]))
        data[place] = rng.choice([0, 255, rng.integers(256)])
    return bytes(data[: rng.integers(len(data))] if rng.random() < 0.15 else data)


def check(source):
    """Return whether `source` could be read."""
    try:
        page = read(source)
    except UnusableImage as error:
        assert error.reason.code and error.reason.message
        return False
    assert page.grey.dtype == np.uint8 and page.grey.ndim == 2 and page.grey.size
    assert page.colour is None or page.colour.shape == (*page.grey.shape, 3)
    with contextlib.suppress(UnusableImage):
        assert find_ink(source).pixels.any()
    return True


@pytest.mark.parametrize("kind", WRITERS)
def test_damaged_files(ink, kind):
    data, rng = WRITERS[kind](ink.resize((120, 64))), np.random.default_rng(0)
    assert check(data)
    assert {check(damaged(data, rng)) for _ in range(60)} == {True, False}


@given(st.sampled_from([b"", b"\x89PNG\r\n\x1a\n", b"\xff\xd8\xff", b"II*\0", b"BM", b"%PDF-"]), st.binary())
def test_any_bytes(head, rest):
    check(head + rest)


@given(arrays.arrays(arrays.scalar_dtypes(), arrays.array_shapes(max_dims=4, min_side=0, max_side=6)))
def test_any_array(array):
    check(array)


@given(st.sampled_from([1, 3, 259, 420, 900]), st.sampled_from([1, 5, 400, 1100, 6000]), st.integers(1, 40))
def test_noise_of_any_shape_gives_boxes_within_it(height, width, coarseness):
    grain = np.random.default_rng(coarseness).integers(256, size=(height // coarseness + 1, width // coarseness + 1))
    noise = grain.astype(np.uint8).repeat(coarseness, 0).repeat(coarseness, 1)[:height, :width]
    try:
        boxes = locate(noise)
    except UnusableImage as error:
        assert error.reason.code == "unreadable_page"
        return
    for box in boxes:
        assert 0 <= box.left < box.right <= width and 0 <= box.top < box.bottom <= height
