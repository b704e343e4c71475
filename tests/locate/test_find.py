import numpy as np
import pytest
from images.files import saved
from locate.documents import cheque, contract, sign, signature
from PIL import Image, ImageDraw, ImageOps

import paraph
from paraph.images import Page
from paraph.ink.clean import clean
from paraph.ink.find import find_in_fields, find_ink, find_signatures
from paraph.ink.fingerprint import COPY_LIKENESS, fingerprint
from paraph.ink.locate.extent import Extent


def is_the_same(ink, seed):
    return fingerprint(ink) @ fingerprint(find_ink(ImageOps.expand(signature(seed), 30, 255))) >= COPY_LIKENESS


def refusal(source, **where):
    with pytest.raises(paraph.UnusableImage) as caught:
        find_ink(source, **where)
    return caught.value.reason.code


def form_field(ink):
    field = ImageOps.expand(ink, 120, 255)
    draw = ImageDraw.Draw(field)
    draw.rectangle((12, 12, field.width - 12, field.height - 12), outline=40, width=3)
    draw.text((30, field.height - 55), "Authorised signature", 20, font_size=28)
    return field


@pytest.mark.parametrize("frame", [form_field, lambda ink: ImageOps.expand(ink, (900, 200, 100, 700), 255)])
def test_a_crop_is_cleaned_whole(frame):
    crop = np.asarray(frame(signature(0)))
    [found], cleaned = find_signatures(crop), clean(Page(crop))
    np.testing.assert_array_equal(found.pixels, cleaned.pixels)
    assert (found.box, found.page) == (cleaned.box, 1)


@pytest.mark.parametrize("seed", range(4))
def test_a_signature_on_a_page_or_cheque_is_the_one_in_its_crop(seed):
    (page, [on_page]), (slip, on_slip) = contract(signature(seed)), cheque(signature(seed))
    for [ink], place in (find_signatures(page), on_page), (find_signatures(slip), on_slip):
        assert is_the_same(ink, seed)
        assert not ink.flaws
        np.testing.assert_allclose(ink.box, place, atol=20)


def test_strokes_past_the_box_are_kept_and_neighbours_are_not():
    sheet = Image.new("L", (2000, 1000), 255)
    left, top, right, bottom = place = sign(sheet, signature(0), 700, 600)
    ImageDraw.Draw(sheet).text((left, bottom + 35), "Printed name", 0, font_size=30)
    page, too_small = Page(np.asarray(sheet)), (left + 60, top + 25, right - 80, bottom - 20)
    region, (across, down, *_) = Extent.around(page, too_small).isolated(page)
    rows, columns = np.nonzero(region.grey < 190)
    np.testing.assert_allclose(
        (columns.min() + across, rows.min() + down, columns.max() + across, rows.max() + down), place, atol=3
    )


def test_several_signatures_come_surest_first_and_a_zone_chooses():
    page, _ = contract(signature(0), signature(1))
    (first, second), surest = find_signatures(page), int(paraph.locate(page)[0].left > 1240)
    assert is_the_same(first, surest) and is_the_same(second, 1 - surest)
    for zone, seed in ((0, 0.4, 0.5, 1), 0), ((0.5, 0.69, 0.95, 0.82), 1):
        [ink] = find_signatures(page, zone=zone)
        assert is_the_same(ink, seed)


def test_each_field_gets_its_signatures_or_its_own_refusal():
    page, _ = contract(signature(0))
    [ink], empty, absent = find_in_fields(page, [(1, (0, 0.4, 0.5, 1)), (None, (0.5, 0.7, 0.95, 0.82)), (2, None)])
    assert is_the_same(ink, 0)
    assert empty.reason.code in ("blank", "print_only", "no_signature")
    assert absent.reason.code == "no_such_page"


def test_a_zone_that_halves_a_signature_cuts_it_off():
    page, [(left, _, right, _)] = contract(signature(0))
    edge = left + 0.7 * (right - left)
    ink = find_ink(page, zone=(0, 0.68, edge / page.width, 0.82))
    assert ink.box[2] <= edge + 1
    assert "cut_off" in [flaw.code for flaw in ink.flaws]


def test_a_document_is_searched_unless_a_page_is_given():
    unsigned, first, second = (contract(*inks)[0].reduce(2) for inks in ([], [signature(0)], [signature(1)]))
    document = saved(unsigned, "PDF", save_all=True, append_images=[first, unsigned, second], resolution=150)
    boxes, inks = paraph.locate(document), find_signatures(document)
    assert sorted(box.page for box in boxes) == [2, 4]
    assert [ink.page for ink in inks] == [box.page for box in boxes]
    np.testing.assert_allclose(inks[0].box, boxes[0].sides, atol=15)
    [ink] = find_signatures(document, page=4)
    assert is_the_same(ink, 1) and ink.page == 4
    assert refusal(document, page=3) == refusal(document, zone=(0, 0, 1, 0.5)) == "no_signature"
    assert refusal(document, page=5) == "no_such_page"


def test_a_file_of_several_crops_is_a_document_too():
    crops = [ImageOps.expand(signature(seed), 30, 255) for seed in range(2)]
    inks = find_signatures(saved(Image.new("L", (500, 200), 255), "TIFF", save_all=True, append_images=crops))
    assert sorted(ink.page for ink in inks) == [2, 3]
    assert all(is_the_same(ink, ink.page - 2) for ink in inks)


def test_print_alone_and_an_unsigned_field_are_unusable():
    page, _ = contract(signature(0))
    assert refusal(contract()[0]) == refusal(page, zone=(0, 0, 1, 0.6)) == "no_signature"
    assert refusal(page, zone=(0.5, 0.7, 0.95, 0.82)) in ("blank", "print_only")


def test_an_impossible_zone_is_explained():
    with pytest.raises(paraph.ParaphError, match="shares of the page"):
        find_ink(signature(0), zone=(200, 10, 10, 100))
