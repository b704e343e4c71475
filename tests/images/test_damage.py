"""Faulty metadata never spoils sound pixels, and damaged pixels are never passed on."""

import io
import struct
import zlib

import numpy as np
import pikepdf
import pytest
from hypothesis import given
from hypothesis import strategies as st
from images.files import pdf, read, refusal, saved, stream
from PIL import Image, ImageFile

from paraph.images.fax import check_group3, check_group4


def bitonal(ink):
    return ink.point(lambda level: 255 * (level > 190)).convert("1")


def chunk(name, body, checksum=None):
    return struct.pack(">I4s", len(body), name) + body + (checksum or struct.pack(">I", zlib.crc32(name + body)))


def png_with(ink, extra):
    data = saved(ink)
    return data[:33] + extra + data[33:]


def jpeg_with(ink, marker, body):
    data = saved(ink, "JPEG", quality=100)
    return data[:2] + struct.pack(">BBH", 255, marker, len(body) + 2) + body + data[2:]


def exif(*entries):
    return b"Exif\0\0II*\0\x08\0\0\0" + struct.pack("<H", len(entries)) + b"".join(entries) + bytes(4)


def entry(tag, kind, count, value):
    return struct.pack("<HHI4s", tag, kind, count, value)


def tiff_with(ink, faulty):
    """Two pages, and one tag of the first replaced."""
    tags = {270: "description", 274: 1, 282: 80, 283: 80, 296: 3, 700: b"<xmp/>"}
    data = bytearray(saved(ink, "TIFF", tiffinfo=tags, save_all=True, append_images=[ink.copy()]))
    place = next(place for place in range(10, 300, 12) if data[place : place + 2] == faulty[:2])
    data[place : place + 12] = faulty
    return bytes(data)


def strip_of(tiff):
    tags = Image.open(io.BytesIO(tiff)).tag_v2
    return tiff[tags[273][0] :][: tags[279][0]]


SOUND = {
    "png-comment-checksum": lambda ink: png_with(ink, chunk(b"tEXt", b"a\0b", b"oops")),
    "png-huge-profile": lambda ink: png_with(ink, chunk(b"iCCP", b"a\0\0" + zlib.compress(bytes(9**7)))),
    "png-short-resolution": lambda ink: png_with(ink, chunk(b"pHYs", b"\1")),
    "png-exif": lambda ink: png_with(ink, chunk(b"eXIf", b"nonsense")),
    "png-without-end": lambda ink: saved(ink)[:-12],
    "jpeg-exif": lambda ink: jpeg_with(ink, 0xE1, b"Exif\0\0nonsense"),
    "jpeg-resolution-as-text": lambda ink: jpeg_with(
        ink.rotate(90, expand=True), 0xE1, exif(entry(274, 3, 1, b"\6"), entry(282, 2, 3, b"72"))
    ),
    "jpeg-orientation-as-text": lambda ink: jpeg_with(ink, 0xE1, exif(entry(274, 2, 3, b"up"))),
    "jpeg-short-profile": lambda ink: jpeg_with(ink, 0xE2, b"ICC_PROFILE\0"),
    "jpeg-later-jfif": lambda ink: jpeg_with(ink, 0xE0, b"JFIF\0\x09"),
    "jpeg-without-end": lambda ink: saved(ink, "JPEG", quality=100)[:-2],
    "jpeg-progressive-without-end": lambda ink: saved(ink, "JPEG", quality=100, progressive=True)[:-2],
    "jpeg-padded": lambda ink: saved(ink, "JPEG", quality=100)[:-2] + bytes(300) + b"\xff\xd9",
    "jpeg-with-a-trailer": lambda ink: saved(ink, "JPEG", quality=100) + b"\xff\xda\0\x08video" * 200,
    "jpeg-bytes-between-segments": lambda ink: saved(ink, "JPEG", quality=100).replace(b"\xff\xdb", b"??\xff\xdb", 1),
    "tiff-description-elsewhere": lambda ink: tiff_with(ink, entry(270, 2, 99, b"\xff\xff\xff\x7f")),
    "tiff-resolution-as-text": lambda ink: tiff_with(ink, entry(282, 2, 3, b"72")),
    "tiff-orientation-as-text": lambda ink: tiff_with(ink, entry(274, 2, 3, b"up")),
    "tiff-xmp-as-a-number": lambda ink: tiff_with(ink, entry(700, 4, 1, b"\7")),
    "webp-exif": lambda ink: saved(ink, "WEBP", lossless=True, exif=b"Exif\0\0nonsense"),
}


@pytest.mark.parametrize("form", SOUND)
def test_faulty_metadata_leaves_the_pixels_whole(ink, form):
    data = SOUND[form](ink)
    for number in (1, 2) if "tiff" in form else (1,):
        np.testing.assert_allclose(read(data, number).grey, np.asarray(ink), atol=3 if "jpeg" in form else 0)


def in_pdf(coding, data, size, depth=8):
    entries = f"/Subtype/Image/Width {size[0]}/Height {size[1]}/ColorSpace/DeviceGray/BitsPerComponent {depth}{coding}"
    image = stream(entries, data.decode("latin-1"))
    return pdf("144 0 0 72 0 0 cm /I Do", page="/Resources<</XObject<</I 5 0 R>>>>", objects=[image])


def fax(ink, coding="group4", **tags):
    return saved(bitonal(ink), "TIFF", compression=coding, **tags)


def spoiled_tiff(tiff, spoil):
    strip = strip_of(tiff)
    return tiff.replace(strip, spoil(strip).ljust(len(strip), b"\0"))


def fax_in_pdf(ink, spoil):
    coding = f"/Filter/CCITTFaxDecode/DecodeParms<</K -1/Columns {ink.width}/BlackIs1 true>>"
    return in_pdf(coding, spoil(strip_of(fax(ink))), ink.size, 1)


def drawn_pdf(_, spoil):
    strokes = "".join(f"{step % 140} {step % 71} m {step % 97} {step % 67} l S\n" for step in range(300))
    form = stream(
        "/Subtype/Form/BBox[0 0 144 72]/Filter/FlateDecode", spoil(zlib.compress(strokes.encode())).decode("latin-1")
    )
    return pdf("/F Do", page="/Resources<</XObject<</F 5 0 R>>>>", objects=[form])


CARRIERS = {
    "png": lambda ink, spoil: spoil(saved(ink)),
    "jpeg": lambda ink, spoil: spoil(saved(ink, "JPEG", quality=95)[:-2]) + b"\xff\xd9",
    "progressive": lambda ink, spoil: spoil(saved(ink, "JPEG", quality=95, progressive=True)),
    "group4": lambda ink, spoil: spoiled_tiff(fax(ink), spoil),
    "group4-reversed": lambda ink, spoil: spoiled_tiff(fax(ink, tiffinfo={266: 2, 262: 0}), spoil),
    "group3": lambda ink, spoil: spoiled_tiff(fax(ink, "group3"), spoil),
    "group3-2d": lambda ink, spoil: spoiled_tiff(fax(ink, "group3", tiffinfo={292: 5}), spoil),
    "tiff-jpeg": lambda ink, spoil: spoiled_tiff(saved(ink, "TIFF", compression="jpeg", strip_size=9**6), spoil),
    "tiff-lzw": lambda ink, spoil: spoiled_tiff(saved(ink, "TIFF", compression="tiff_lzw", strip_size=9**6), spoil),
    "pdf-flate": lambda ink, spoil: in_pdf("/Filter/FlateDecode", spoil(zlib.compress(ink.tobytes())), ink.size),
    "pdf-jpeg": lambda ink, spoil: in_pdf("/Filter/DCTDecode", spoil(saved(ink, "JPEG", quality=95)), ink.size),
    "pdf-deflated-jpeg": lambda ink, spoil: in_pdf(
        "/Filter[/FlateDecode/DCTDecode]", zlib.compress(spoil(saved(ink, "JPEG", quality=95))), ink.size
    ),
    "pdf-fax": fax_in_pdf,
    "pdf-paths": drawn_pdf,
}
ONLY_CUTS_SHOW = {
    "bmp": lambda ink, spoil: spoil(saved(ink, "BMP")),
    "gif": lambda ink, spoil: spoil(saved(ink, "GIF")),
    "webp": lambda ink, spoil: spoil(saved(ink, "WEBP")),
    "jp2": lambda ink, spoil: spoil(saved(ink, "JPEG2000")),
    "avif": lambda ink, spoil: spoil(saved(ink, "AVIF", speed=10)),
    "tiff": lambda ink, spoil: spoil(saved(ink, "TIFF")),
    "pdf-raw": lambda ink, spoil: in_pdf("", spoil(ink.tobytes()), ink.size),
    "pdf-jp2": lambda ink, spoil: in_pdf("/Filter/JPXDecode", spoil(saved(ink, "JPEG2000")), ink.size),
}


@pytest.mark.parametrize("kind", CARRIERS | ONLY_CUTS_SHOW)
def test_pixels_that_are_cut_short_are_refused(ink, kind):
    carrier = (CARRIERS | ONLY_CUTS_SHOW)[kind]
    assert read(carrier(ink, bytes)).grey.min() < 100
    for share in 0.3, 0.6, 0.9:
        assert refusal(carrier(ink, lambda data, share=share: data[: int(share * len(data))])).code == "unreadable"


@pytest.mark.parametrize("kind", CARRIERS)
def test_pixels_with_a_lost_block_are_refused(ink, kind):
    def spoil(data):
        start, length = len(data) // 2, len(data) // 8
        return data[:start] + bytes(length) + data[start + length :]

    assert refusal(CARRIERS[kind](ink, spoil)).code == "unreadable"


def test_a_png_with_too_few_rows_is_refused(ink):
    data = saved(ink)
    taller = chunk(b"IHDR", struct.pack(">II", ink.width, ink.height + 9) + data[24:29])
    assert refusal(data[:8] + taller + data[33:]).code == "unreadable"


def test_a_programs_leniency_with_pillow_does_not_reach_paraph(ink, monkeypatch):
    monkeypatch.setattr(ImageFile, "LOAD_TRUNCATED_IMAGES", True)
    for kind in "PNG", "JPEG", "TIFF":
        data = saved(ink, kind)
        assert refusal(data[: len(data) // 2]).code == "unreadable"


def test_a_cut_jbig2_layer_is_refused(ink):
    """A page segment, and a generic region in fax coding."""
    size = struct.pack(">II", *ink.size)
    segments = (48, size + bytes(11)), (38, size + bytes(9) + b"\1" + strip_of(fax(ink)))
    data = b"".join(struct.pack(">IBBBI", n, kind, 0, 1, len(body)) + body for n, (kind, body) in enumerate(segments))
    assert np.ptp(read(in_pdf("/Filter/JBIG2Decode", data, ink.size, 1)).grey) == 255
    for end in 30, len(data) // 2:
        assert refusal(in_pdf("/Filter/JBIG2Decode", data[:end], ink.size, 1)).code == "unreadable"


def test_damage_on_one_page_leaves_the_others_readable(ink):
    with pikepdf.open(io.BytesIO(saved(ink, "PDF", save_all=True, append_images=[ink.copy()]))) as document:
        (image,) = document.pages[1].Resources.XObject.values()
        image.write(image.read_raw_bytes()[:2000], filter=image.Filter)
        document.save(file := io.BytesIO())
    assert read(file, 1).grey.min() < 100
    assert refusal(file, 2).code == "unreadable"


@given(st.integers(1, 3000), st.integers(1, 12), st.sampled_from([0, 0.001, 0.05, 0.5, 1]), st.integers(0, 99))
def test_all_that_libtiff_codes_as_a_fax_is_sound(width, height, density, seed):
    image = Image.fromarray(np.random.default_rng(seed).random((height, width)) < density)
    checks = [
        ("group4", {}, check_group4, {}),
        ("group3", {}, check_group3, {"two_dimensional": False}),
        ("group3", {292: 1}, check_group3, {"two_dimensional": True}),
    ]
    for coding, tags, check, options in checks:
        data = strip_of(saved(image, "TIFF", compression=coding, tiffinfo=tags))
        check(data, width, height, **options)
        with pytest.raises(ValueError, match="missing"):
            check(data, width, height + 1, **options)


def test_a_fax_that_is_coded_unusually_is_read(ink):
    """Without its end-of-block code, or with each row padded to a byte."""
    assert read(fax_in_pdf(ink, lambda data: data[:-2])).grey.min() == 0
    padded = in_pdf(
        "/Filter/CCITTFaxDecode/DecodeParms<</K -1/Columns 8/EncodedByteAlign true>>", b"\x80" * 4, (8, 4), 1
    )
    assert read(padded).grey.min() == 255
