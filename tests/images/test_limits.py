import struct
import zlib
from types import SimpleNamespace

import numpy as np
import pytest
from images.files import deflated, image_object, pdf, read, refusal, saved, stream
from PIL import Image

from paraph.images import MAX_BYTES, open_document
from paraph.images.limits import MAX_INSTRUCTIONS, MAX_PAGES

DOT = Image.new("L", (1, 1))


def claiming(kind, width, height):
    """A file that holds one pixel but claims more. Decoding it would find it damaged, not too large."""
    data = bytearray(saved(DOT, kind))
    if kind == "PNG":
        struct.pack_into(">II", data, 16, width, height)
        struct.pack_into(">I", data, 29, zlib.crc32(data[12:29]))
    elif kind == "JPEG":
        struct.pack_into(">HH", data, data.index(b"\xff\xc0") + 5, height, width)
    else:
        number, *places = {"BMP": ("<I", 18, 22), "GIF": ("<H", 6, 8), "TIFF": ("<I", 18, 30)}[kind]
        for place, side in zip(places, (width, height), strict=True):
            struct.pack_into(number, data, place, side)
    return bytes(data)


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "BMP", "GIF", "TIFF"])
@pytest.mark.parametrize("size", [(9400, 9400), (30_000, 30_000), (1, 40_000)])
def test_too_many_pixels_are_refused_before_decoding(kind, size):
    assert refusal(claiming(kind, *size)).code == "too_many_pixels"


def test_the_limit_holds_inside_a_pdf_and_for_arrays():
    objects = [image_object((30_000, 30_000), "\0")]
    document = pdf("9 0 0 9 0 0 cm /I Do", page="/Resources<</XObject<</I 5 0 R>>>>", objects=objects)
    assert refusal(document).code == "too_many_pixels"
    assert refusal(np.broadcast_to(0.0, (20_000, 20_000))).code == "too_many_pixels"


@pytest.mark.parametrize("size", [(4961, 7016), (8192, 6144)], ids=["A4 at 600 dpi", "50 megapixels"])
def test_real_sizes_lie_within_the_limit(size):
    with open_document(claiming("JPEG", *size)) as document:
        assert document.page_count == 1


def test_too_many_pages_are_refused():
    with open_document(pdf(pages=MAX_PAGES)) as document:
        assert document.page_count == MAX_PAGES > 200
    assert refusal(pdf(pages=MAX_PAGES + 1)).code == "too_many_pages"
    assert refusal(saved(DOT, "TIFF", save_all=True, append_images=[DOT] * MAX_PAGES)).code == "too_many_pages"


def test_an_image_in_an_annotation_has_the_same_limit():
    look = stream("/Subtype/Form/BBox[0 0 9 9]/Resources<</XObject<</I 6 0 R>>>>", "/I Do")
    note = "/Annots[<</Subtype/Stamp/Rect[0 0 9 9]/AP<</N 5 0 R>>>>]"
    assert refusal(pdf(page=note, objects=[look, image_object((30_000, 30_000), "\0")])).code == "too_many_pixels"


def placing(times, number):
    """A form that places the object `number`."""
    return stream(f"/Subtype/Form/BBox[0 0 9 9]/Resources<</XObject<</F {number} 0 R>>>>", "/F Do " * times)


FORM = "/Resources<</XObject<</F 5 0 R>>>>"
PATHS = deflated("/Subtype/Form/BBox[0 0 9 9]", "0 0 m 9 9 l S\n" * (MAX_INSTRUCTIONS // 2))


@pytest.mark.parametrize(
    "document",
    [
        pdf("0 0 m " + "9 9 l " * MAX_INSTRUCTIONS),
        pdf("/F Do", page=FORM, objects=[PATHS]),
        pdf("/#46 Do", page=FORM, objects=[PATHS]),
        pdf("/F Do", page=FORM, objects=[deflated("/Subtype/Form", " " * 40 * MAX_INSTRUCTIONS)]),
        pdf("/F Do", page=FORM, objects=[*(placing(10, number) for number in range(6, 15)), stream("", "0 0 m")]),
        pdf(page="/Annots[<</Subtype/Stamp/Rect[0 0 9 9]/AP<</N 5 0 R>>>>]", objects=[PATHS]),
        pdf(page="/Resources<</Pattern<</P 5 0 R>>>>", objects=[PATHS]),
        pdf(page="/Resources<</ExtGState<</G<</SMask<</G 5 0 R>>>>>>>>", objects=[PATHS]),
        pdf(page="/Resources<</Font<</T<</Subtype/Type3/CharProcs<</a 5 0 R>>>>>>>>", objects=[PATHS]),
    ],
    ids=["page", "form", "escaped name", "spaces", "nested forms", "annotation", "pattern", "mask", "glyph"],
)
def test_too_many_drawing_instructions_are_refused(document):
    assert refusal(document).code == "too_many_instructions"


def test_a_form_counts_only_where_it_is_placed_and_may_place_itself():
    assert read(pdf("0 0 m 99 50 l S", page=FORM, objects=[PATHS])).grey.min() < 128
    assert read(pdf("/F Do 0 0 m 99 50 l S", page=FORM, objects=[placing(1, 5)])).grey.min() < 128


def test_text_that_looks_like_a_placement_is_no_fault():
    words = "BT (and/or(s) Does /#zz Do /\xff Do /#00 Do) Tj ET 0 0 m 99 50 l S"
    assert read(pdf(words, page=FORM, objects=[PATHS])).grey.min() < 128


def test_too_many_bytes_are_refused(tmp_path):
    with (tmp_path / "huge.png").open("wb") as file:
        file.truncate(MAX_BYTES + 1)
    assert refusal(tmp_path / "huge.png").code == "too_many_bytes"
    assert refusal(SimpleNamespace(read=bytes)).code == "too_many_bytes"  # an endless stream


def test_each_kind_of_bad_file_has_its_own_reason(ink):
    files = b"", b"not an image", saved(ink, "PCX"), saved(ink)[:600], b"%PDF-1.7 and no more"
    codes = ["empty_file", "unknown_format", "unknown_format", "unreadable", "unreadable"]
    assert [refusal(each).code for each in files] == codes
