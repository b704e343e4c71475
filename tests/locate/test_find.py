import numpy as np
import pytest
from images.files import saved
from locate.documents import cheque, contract, sign, signature
from PIL import Image, ImageDraw, ImageOps

import paraph
from paraph.decision.copies import find_copy
from paraph.images import Page
from paraph.ink.centre_line import CentreLine
from paraph.ink.find import extractor_for, find_ink
from paraph.ink.reading import Reading
from paraph.synthesis.documents.dice import Dice
from paraph.synthesis.documents.handwriting import Handwriting
from paraph.synthesis.documents.typefaces import Typefaces

find_signatures, find_in_fields = extractor_for().signatures, extractor_for().in_fields


def is_the_same(ink, seed):
    original = find_ink(ImageOps.expand(signature(seed), 30, 255))
    return find_copy(CentreLine.of(ink), [CentreLine.of(original)]) is not None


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
def test_a_crop_with_margins_or_a_frame_gives_its_whole_signature(frame):
    [found] = find_signatures(frame(signature(0)))
    assert is_the_same(found, 0) and (found.page, found.flaws) == (1, ())
    assert np.subtract(found.box[2:], found.box[:2]) == pytest.approx(signature(0).size, abs=5)


def test_a_clean_crop_needs_neither_locator_nor_segmenter():
    reading = Reading(extractor_for().networks, Page(np.asarray(ImageOps.expand(signature(0), 30, 255))))
    assert len(reading.signatures()) == 1
    assert not reading.findings and "survey" not in vars(reading)


@pytest.mark.parametrize("seed", range(4))
def test_a_signature_on_a_page_or_cheque_is_the_one_in_its_crop(seed):
    (page, [on_page]), (slip, on_slip) = contract(signature(seed)), cheque(signature(seed))
    for [ink], place in (find_signatures(page), on_page), (find_signatures(slip), on_slip):
        assert is_the_same(ink, seed)
        assert not ink.flaws
        np.testing.assert_allclose(ink.box, place, atol=20)


def test_strokes_past_the_zone_are_kept_and_neighbours_are_not():
    sheet = Image.new("L", (2000, 1000), 255)
    left, top, right, bottom = place = sign(sheet, signature(0), 700, 500)
    sign(sheet, signature(1), 680, bottom + signature(1).height - 10)
    ImageDraw.Draw(sheet).text((left, top - 45), "Printed name", 0, font_size=30)
    [ink] = find_signatures(sheet, zone=((left + 60) / 2000, (top + 25) / 1000, (right - 80) / 2000, bottom / 1000))
    assert is_the_same(ink, 0)
    np.testing.assert_allclose(ink.box, place, atol=4)


@pytest.mark.parametrize("turns", [1, 2, 3])
@pytest.mark.parametrize("kind", ["contract", "cheque"])
def test_a_turned_page_gives_upright_ink_and_a_box_where_it_lies(kind, turns):
    page = contract(signature(0))[0] if kind == "contract" else cheque(signature(0))[0]
    upright, turned = find_ink(page), page.rotate(90 * turns, expand=True)
    [ink] = find_signatures(turned)
    assert is_the_same(ink, 0) and not ink.flaws
    assert turned.crop(ink.box).rotate(-90 * turns, expand=True).size == pytest.approx(
        upright.pixels.shape[::-1], abs=3
    )
    assert is_the_same(find_ink(turned, zone=ink.box), 0)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(("written", "height", "code"), [("date", 90, "no_signature"), ("cross", 130, "mark")])
def test_a_date_alone_is_unsigned_and_a_cross_alone_is_a_mark(written, height, code, seed):
    page, _ = contract()
    writing = Image.fromarray(~getattr(Handwriting([], Typefaces()), written)(Dice(seed)))
    sign(page, ImageOps.contain(writing, (600, height)), 400, 2745)
    assert refusal(page, zone=(0.1, 0.72, 0.47, 0.8)) == refusal(page.crop((230, 2500, 1150, 2850))) == code


def test_a_black_or_noisy_page_is_not_called_unsigned():
    noise = np.random.default_rng(0).random((1100, 800)) > 0.5
    assert refusal(Image.new("L", (800, 1100), 8)) == refusal(noise) == "unreadable_page"
    assert refusal(Image.new("L", (800, 1100), 250)) == "blank"
    with pytest.raises(paraph.UnusableImage, match="Scan it again"):
        paraph.locate(noise)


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


def test_a_zone_chooses_a_signature_and_does_not_cut_it():
    page, [(left, _, right, _)] = contract(signature(0))
    ink = find_ink(page, zone=(0, 0.68, (left + 0.7 * (right - left)) / page.width, 0.82))
    np.testing.assert_array_equal(ink.pixels, find_ink(page).pixels)
    assert not ink.flaws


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
    assert refusal(contract()[0]) == "no_signature"
    assert refusal(page, zone=(0, 0, 1, 0.6)) == "print_only"
    assert refusal(page, zone=(0.5, 0.7, 0.95, 0.82)) in ("blank", "print_only")


def test_an_impossible_zone_is_explained():
    with pytest.raises(paraph.ParaphError, match="shares of the page"):
        find_ink(signature(0), zone=(200, 10, 10, 100))
