import subprocess
import sys

import numpy as np
import pillow_heif
import pytest
from images.files import read, refusal, saved
from PIL import Image, ImageDraw, ImageOps

from paraph import UnusableImage
from paraph.images import SUFFIXES, open_document
from paraph.images.raster import open_heic


def on_glass(ink, colour, mode="RGBA"):
    pad = Image.new(mode, ink.size, colour)
    pad.putalpha(ImageOps.invert(ink))
    return saved(pad)


def deep(ink, white):
    return Image.fromarray((np.asarray(ink) * (white / 255)).round().astype(np.uint16))


def turned():
    exif = Image.Exif()
    exif[0x0112] = 6
    return exif


def oriented(ink, kind):
    return saved(ink.rotate(90, expand=True), kind, exif=turned(), quality=100 if kind == "JPEG" else None)


def heic(ink, path):
    pillow_heif.from_pillow(ink.convert("RGB")).save(path, quality=95, enc_params={"preset": "ultrafast"})
    return path


FORMS = {
    "rgb": lambda ink: saved(ink.convert("RGB")),
    "palette": lambda ink: saved(ink.convert("P")),
    "bmp": lambda ink: saved(ink, "BMP"),
    "gif": lambda ink: saved(ink, "GIF"),
    "webp": lambda ink: saved(ink, "WEBP", lossless=True),
    "jp2": lambda ink: saved(ink, "JPEG2000"),
    "j2k": lambda ink: saved(ink.convert("RGB"), "JPEG2000", no_jp2=True),
    "jp2-16-bit": lambda ink: saved(deep(ink, 65535), "JPEG2000"),
    "avif-like-jpeg": lambda ink: saved(ink, "AVIF", quality=100, speed=10),
    "exif-avif-like-jpeg": lambda ink: saved(ink.rotate(90, expand=True), "AVIF", exif=turned(), quality=100, speed=10),
    "exif-webp": lambda ink: saved(ink.rotate(90, expand=True), "WEBP", exif=turned(), lossless=True),
    "progressive-jpeg": lambda ink: saved(ink.convert("RGB"), "JPEG", quality=100, progressive=True),
    "tiff-jpeg": lambda ink: saved(ink, "TIFF", compression="jpeg", quality=100),
    "big-endian-tiff": lambda ink: saved(Image.fromarray((np.asarray(ink, "u2") * 257).astype(">u2")), "TIFF"),
    "tiff-lzw": lambda ink: saved(ink, "TIFF", compression="tiff_lzw"),
    "big-tiff": lambda ink: saved(ink, "TIFF", big_tiff=True),
    "png-16-bit": lambda ink: saved(deep(ink, 65535)),
    "tiff-12-bit": lambda ink: saved(deep(ink, 4095), "TIFF"),
    "tiff-float": lambda ink: saved(Image.fromarray(np.asarray(ink) / np.float32(255)), "TIFF"),
    "cmyk-jpeg": lambda ink: saved(ink.convert("RGB").convert("CMYK"), "JPEG", quality=100),
    "exif-jpeg": lambda ink: oriented(ink, "JPEG"),
    "exif-png": lambda ink: oriented(ink, "PNG"),
    "exif-tiff": lambda ink: saved(ink.rotate(90, expand=True), "TIFF", tiffinfo={0x0112: 6}),
    "black-on-transparent": lambda ink: on_glass(ink, "black"),
    "white-on-transparent": lambda ink: on_glass(ink, "white"),
    "white-on-transparent-grey": lambda ink: on_glass(ink, "white", "LA"),
    "opaque-alpha": lambda ink: saved(ink.convert("RGBA")),
    "white-on-black": lambda ink: saved(ImageOps.invert(ink)),
    "nearly-square-pixels": lambda ink: saved(ink, "TIFF", dpi=(204, 196)),
    "nonsense-dpi": lambda ink: saved(ink, dpi=(1, 300)),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_encoding_gives_the_same_page(ink, form):
    page = read(FORMS[form](ink))
    np.testing.assert_allclose(page.grey, np.asarray(ink), atol=3 if "jpeg" in form else 0)
    assert page.colour is None


def test_heic_is_read(ink, tmp_path):
    assert np.abs(read(heic(ink, tmp_path / "a.heic")).grey - np.asarray(ink, int)).mean() < 2
    assert {".heic", ".pdf", ".tif", ".jpeg"} <= SUFFIXES


def test_heic_without_its_extra_names_the_extra(ink, tmp_path, monkeypatch):
    path = heic(ink, tmp_path / "a.heic")
    monkeypatch.setitem(sys.modules, "pillow_heif", None)
    with pytest.raises(UnusableImage, match=r"\.\[heic]") as caught:
        open_heic(path.read_bytes())
    assert caught.value.reason.code == "missing_extra"


@pytest.mark.parametrize("compression", ["group3", "group4"])
def test_a_fax_gets_square_pixels(ink, compression):
    squat = ink.resize((ink.width, ink.height // 2)).point(lambda level: 255 * (level > 190)).convert("1")
    page = read(saved(squat, "TIFF", compression=compression, dpi=(200, 100)))
    assert page.grey.shape == (2 * squat.height, ink.width)


def test_real_colour_is_kept(ink):
    blue = ImageOps.colorize(ink, "#1030c0", "white")
    np.testing.assert_array_equal(read(saved(blue)).colour, np.asarray(blue))


def test_a_dim_photo_that_is_mostly_desk_is_not_inverted(ink):
    photo = ImageOps.expand(ink.point(lambda level: level * 0.5), 300, 25)
    np.testing.assert_array_equal(read(photo).grey, np.asarray(photo))


def test_light_ink_on_a_coloured_screen_becomes_dark(ink):
    grey = read(ImageOps.colorize(ink, "white", "#3060c0")).grey
    assert grey[np.asarray(ink) < 100].mean() < np.median(grey) - 60


@pytest.mark.parametrize("colour", ["navy", "#500000", "#006000"])
def test_a_pads_drawing_that_lost_its_transparency_is_dark_on_white(ink, colour):
    page = read(saved(ImageOps.colorize(ink, colour, "black"), "JPEG", quality=90))
    assert np.median(page.grey[np.asarray(ink) < 80]) < 80
    assert page.grey[np.asarray(ink) == 255].mean() > 245


def test_paper_with_transparent_margins_keeps_its_ink(ink):
    scan = Image.new("LA", (3 * ink.width, ink.height))
    scan.paste(ink.convert("LA"))
    np.testing.assert_array_equal(read(saved(scan)).grey[:, : ink.width], np.asarray(ink))


def test_a_tiff_has_pages_but_an_animation_has_one(ink):
    others = [ImageOps.mirror(ink), ink.resize((90, 50))]
    tiff = saved(ink, "TIFF", save_all=True, append_images=others)
    with open_document(tiff) as document:
        assert document.page_count == 3
        for number in 3, 1, 2:
            page = document.page(number)
            assert page.number == number
            np.testing.assert_array_equal(page.grey, np.asarray([ink, *others][number - 1]))
    assert refusal(tiff, 4).message == "There is no page 4: the document ends at page 3."
    assert refusal(saved(ink, "GIF", save_all=True, append_images=others[:1]), 2).code == "no_such_page"


@pytest.mark.parametrize("kind", ["JPEG", "TIFF"])
def test_a_huge_page_is_halved_and_says_so(kind):
    image = Image.new("L", (5000, 7000), 255)
    ImageDraw.Draw(image).rectangle((1000, 2000, 1019, 2019), 0)
    with open_document(saved(image, kind)) as document:
        for page in document.page(1), document.page(1):
            assert (page.grey.shape, page.scale) == ((3500, 2500), 2)
            assert page.grey[1005, 505] < 30


def test_reading_a_png_imports_no_other_decoder_and_changes_no_setting(ink, tmp_path):
    ink.save(tmp_path / "a.png")
    script = """
import sys
from PIL import Image, ImageFile
before = Image.MAX_IMAGE_PIXELS, ImageFile.LOAD_TRUNCATED_IMAGES
from paraph.images import open_document
with open_document("a.png") as document:
    document.page(1)
assert before == (Image.MAX_IMAGE_PIXELS, ImageFile.LOAD_TRUNCATED_IMAGES)
assert not {"pypdfium2", "pillow_heif", "PIL.WebPImagePlugin", "onnxruntime"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)
