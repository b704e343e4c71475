import base64
import gzip
import io
import traceback
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import quote

import numpy as np
import pytest
from images.files import read, refusal, saved
from PIL import Image

from paraph import ParaphError
from paraph.images import file_bytes, path_of

ARRAYS = {
    "uint8": lambda grey: grey,
    "uint16": lambda grey: grey.astype(np.uint16) * 257,
    "int64": lambda grey: grey.astype(np.int64),
    "float-to-1": lambda grey: grey / 255,
    "float-to-255": lambda grey: grey.astype(np.float16),
    "missing-values": lambda grey: np.where(grey == 255, np.nan, grey / 255),
    "one-channel": lambda grey: grey[..., None],
    "rgb": lambda grey: np.dstack([grey] * 3),
    "channels-first": lambda grey: np.stack([grey] * 3) / 255,
    "rgba": lambda grey: np.dstack([0 * grey] * 3 + [~grey]),
    "column-order": np.asfortranarray,
    "ink-high": lambda grey: 1 - grey / 255,
}


@pytest.mark.parametrize("form", ARRAYS)
def test_any_ordinary_array_gives_the_same_page(ink, form):
    array = ARRAYS[form](np.array(ink))
    before = array.copy()
    np.testing.assert_allclose(read(array).grey, np.asarray(ink), atol=1)
    np.testing.assert_array_equal(array, before)


@pytest.mark.parametrize("kind", [bool, np.uint8])
def test_a_mask_of_the_ink_is_drawn_black(ink, kind):
    mask = np.asarray(ink) < 128
    np.testing.assert_array_equal(read(mask.astype(kind)).grey, 255 * ~mask)


@pytest.mark.parametrize("array", [np.zeros(9), np.zeros((0, 5)), np.zeros((9, 9, 9)), np.full((9, 9), "a")])
def test_an_array_that_is_no_image_is_described(array):
    assert str(array.shape) in refusal(array).message


def test_paths_bytes_and_files_agree(ink, tmp_path):
    data = saved(ink, "TIFF", compression="tiff_lzw")
    path, packed = tmp_path / "misnamed.jpg", tmp_path / "a.gz"
    path.write_bytes(data)
    packed.write_bytes(gzip.compress(data))
    just_written, pipe = io.BytesIO(), SimpleNamespace(read=io.BytesIO(data).read)
    just_written.write(data)
    with path.open("rb") as file, gzip.open(packed) as unpacked:
        for source in path, str(path), data, bytearray(data), file, file, unpacked, just_written, pipe:
            np.testing.assert_array_equal(read(source).grey, np.asarray(ink))
        assert not file.closed


def test_a_callers_image_is_left_as_it_was_even_by_many_threads(ink):
    exif = Image.Exif()
    exif[0x0112] = 6
    image = Image.open(io.BytesIO(saved(ink.convert("RGB"), "JPEG", exif=exif)))
    with ThreadPoolExecutor(4) as pool:
        assert {page.grey.shape for page in pool.map(read, [image] * 8)} == {ink.size}
    assert (image.size, image.mode, image.getexif()[0x0112]) == (ink.size, "RGB", 6)


def test_a_callers_mistakes_raise(ink, tmp_path):
    with pytest.raises(FileNotFoundError):
        read(tmp_path / "missing.png")
    for source in None, 7, io.StringIO("text"):
        with pytest.raises(TypeError, match="An image is a path"):
            read(source)
    with pytest.raises(ParaphError, match="count from 1"):
        read(ink, 0)


TEXTS = {
    "data-url": lambda data: f"data:image/png;base64,{base64.b64encode(data).decode()}",
    "without-scheme": lambda data: f"image/png;base64,{base64.b64encode(data).decode()}",
    "bare": lambda data: base64.b64encode(data).decode(),
    "wrapped": lambda data: base64.encodebytes(data).decode().replace("\n", "\r\n"),
    "url-safe": lambda data: base64.urlsafe_b64encode(data).decode().rstrip("="),
    "escaped": lambda data: f"data:image/png;charset=utf-8;base64,{quote(base64.b64encode(data), safe='')}",
    "saved-by-an-editor": lambda data: f'\ufeff"data:image/png;base64,{base64.b64encode(data).decode()}"\r\n',
}


@pytest.mark.parametrize("form", TEXTS)
def test_base64_is_read_as_a_string_as_bytes_and_from_a_file(ink, form, tmp_path):
    text = TEXTS[form](data := saved(ink))
    (tmp_path / "pad.txt").write_bytes(text.encode())
    assert path_of(text) is None
    for source in text, text.encode(), tmp_path / "pad.txt":
        assert file_bytes(source) == data
    np.testing.assert_array_equal(read(text).grey, np.asarray(ink))


def test_text_that_is_no_path_is_never_shown(ink):
    text = base64.b64encode(saved(ink)).decode()
    for source in text[5:], f"{text[:999]}*{text[999:]}", f"data:text/plain,{text[5:]}", text[:2000], Path(text[5:]):
        with pytest.raises((OSError, ParaphError)) as caught:
            read(source)
        assert text[100:130] not in "".join(traceback.format_exception(caught.value))


def test_a_long_path_is_still_a_path(ink, tmp_path):
    (folder := tmp_path / ("a" * 200) / ("b" * 200)).mkdir(parents=True)
    ink.save(folder / "c.png")
    assert read(str(folder / "c.png")).grey.shape == ink.size[::-1]
