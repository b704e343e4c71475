import io
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pikepdf
import pytest
from images.files import image_object, pdf, read, refusal, saved, stream
from PIL import ImageOps

from paraph.images import open_document

STROKE = "2 w 20 36 m 120 36 l S"


def bitonal(ink):
    return ink.point(lambda level: 255 * (level > 190)).convert("1")


@pytest.mark.parametrize("resolution", [72, 150, 200, 300, 600])
def test_a_wrapped_scan_keeps_its_own_pixels(ink, resolution):
    scan = bitonal(ink)
    np.testing.assert_array_equal(read(saved(scan, "PDF", resolution=resolution)).grey, np.asarray(scan.convert("L")))


@pytest.mark.parametrize(
    "document",
    [
        pdf(STROKE),
        pdf(page="/Annots[<</Subtype/Ink/Rect[0 0 144 72]/C[0 0 0]/BS<</W 2>>/InkList[[20 36 120 36]]>>]"),
        pdf(
            page="/Annots[<</Subtype/Stamp/Rect[0 0 144 72]/AP<</N 5 0 R>>>>]",
            objects=[stream("/Subtype/Form/BBox[0 0 144 72]", STROKE)],
        ),
        pdf(
            "0 0 m 1 1 l S 100 0 0 2 20 35 cm /I Do",
            page="/Resources<</XObject<</I 5 0 R>>>>",
            objects=[image_object((4, 4), "\0" * 16)],
        ),
    ],
    ids=["path", "ink-annotation", "stamp", "image"],
)
def test_any_other_page_is_drawn_at_300_dpi(document):
    grey = read(document).grey
    assert grey.shape == (300, 600)
    assert grey[150, 100:480].max() < 30
    assert grey[:100, 50:].min() == 255


def test_a_turned_page_is_upright_and_keeps_its_colours():
    page = read(pdf(f"0 0 1 RG {STROKE}", page="/Rotate 90"))
    assert page.grey.shape == (600, 300)
    assert tuple(page.colour[300, 150]) == (0, 0, 255)


def test_a_poster_and_a_preview_are_drawn_small_and_say_so():
    poster = read(pdf(STROKE, size=(14400, 3600)))
    assert poster.grey.size < 30e6
    assert poster.grey.shape[1] * poster.scale == 60_000
    with open_document(pdf(STROKE)) as document:
        preview = document.page(1, long_side=200)
    assert (preview.grey.shape, preview.scale) == ((100, 200), pytest.approx(3))


def test_an_encrypted_pdf_is_named():
    lock = f"<</Filter/Standard/V 1/R 2/P -4/O<{'ab' * 32}>/U<{'cd' * 32}>>>"
    reason = refusal(pdf(STROKE, objects=[lock], trailer="/Encrypt 5 0 R/ID[<00><00>]"))
    assert reason.code == "encrypted"
    assert "password" in reason.message


def test_a_pdf_that_is_locked_only_against_editing_is_read():
    with pikepdf.open(io.BytesIO(pdf(STROKE))) as document:
        document.save(locked := io.BytesIO(), encryption=pikepdf.Encryption(owner="secret", user=""))
    np.testing.assert_array_equal(read(locked).grey, read(pdf(STROKE)).grey)


def test_threads_read_pdfs_at_once(ink):
    scans = [bitonal(ink), bitonal(ImageOps.mirror(ink))]
    document = saved(scans[0], "PDF", save_all=True, append_images=scans[1:])
    with ThreadPoolExecutor(6) as pool:
        for turn, page in enumerate(pool.map(lambda turn: read(document, 1 + turn % 2), range(60))):
            np.testing.assert_array_equal(page.grey > 0, np.asarray(scans[turn % 2]))


def field(flags):
    look = stream("/Subtype/Form/BBox[0 0 144 72]", STROKE)
    return pdf(
        page=f"/Annots[<</Subtype/Widget/FT/Sig/T(a)/F {flags}/Rect[0 0 144 72]/AP<</N 5 0 R>>>>]", objects=[look]
    )


def test_a_field_shows_without_a_form_unless_it_is_hidden():
    np.testing.assert_array_equal(read(field(4)).grey, read(pdf(STROKE)).grey)
    assert read(field(2)).grey.min() == read(field(32)).grey.min() == 255


def test_a_page_in_other_units_has_its_true_size():
    small = pdf(f"0.1 0 0 0.1 0 0 cm {STROKE}", size=(14.4, 7.2), page="/UserUnit 10")
    np.testing.assert_allclose(read(small).grey, read(pdf(STROKE)).grey, atol=2)


def test_what_is_cropped_away_does_not_show():
    assert read(pdf(STROKE, page="/CropBox[0 40 144 72]")).grey.min() == 255


def test_a_copiers_layers_are_drawn_in_the_pixels_of_their_mask(ink):
    scan = bitonal(ink).crop((0, 0, 600, 240))
    mask = stream("/Subtype/Image/Width 600/Height 240/ImageMask true", scan.tobytes().decode("latin-1"))
    writing = image_object((5, 2), "\0" * 10).replace("/Width", "/Mask 7 0 R/Width")
    document = pdf(
        "288 0 0 115.2 0 0 cm /A Do /B Do",
        size=(288, 115.2),
        page="/Resources<</XObject<</A 5 0 R/B 6 0 R>>>>",
        objects=[image_object((5, 2), "\xff" * 10), writing, mask],
    )
    page = read(document)
    np.testing.assert_array_equal(page.grey, np.asarray(scan.convert("L")))
    assert page.scale == pytest.approx(2)  # boxes still count 300 dpi
