import json

import numpy as np
import pytest
from images.files import saved
from locate.documents import cheque, contract, photograph, sign, signature
from PIL import Image, ImageDraw, ImageOps

import paraph
from paraph.images import Page
from paraph.ink.find import extractor_for, find_ink
from paraph.ink.reading import Reading
from paraph.ink.sides import overlap
from paraph.training.ink.labels import read_labels


@pytest.mark.parametrize("seed", range(4))
def test_a_signature_is_found_on_its_page(seed):
    page, [place] = contract(signature(seed))
    [box] = paraph.locate(page)
    assert overlap(box.sides, place) > 0.7
    assert box.page == 1 and 0.5 <= box.confidence <= 1


def test_two_signatures_come_best_first_and_a_zone_chooses():
    page, places = contract(signature(0), signature(1))
    boxes = paraph.locate(page)
    assert boxes[0].confidence >= boxes[1].confidence
    for box, place in zip(sorted(boxes, key=lambda box: box.left), places, strict=True):
        assert overlap(box.sides, place) > 0.7
    [box] = paraph.locate(page, zone=(0.5, 0.5, 1, 1))
    assert overlap(box.sides, places[1]) > 0.7


def test_print_alone_holds_no_signature():
    assert paraph.locate(contract()[0]) == []
    assert paraph.locate(Image.new("L", (1240, 1754), 255)) == []


@pytest.mark.parametrize("shrink", [1, 3])
def test_a_cheques_signature_is_not_its_payee(shrink):
    page, place = cheque(signature(2))
    [box] = paraph.locate(page.reduce(shrink))
    assert overlap([side * shrink for side in box.sides], place) > 0.7


def test_a_photographed_page():
    [box] = paraph.locate(photograph(contract(signature(0))[0]))
    assert 400 < box.left < box.right < 1500 and 2700 < box.top < box.bottom < 3250


def test_a_part_of_a_page():
    page, [place] = contract(signature(0))
    [box] = paraph.locate(page.crop((200, 1900, 1200, 2900)))
    assert overlap(box.sides, np.subtract(place, (200, 1900, 200, 1900))) > 0.7


def test_a_sheet_of_specimens_is_not_one_signature():
    sheet = Image.new("L", (2480, 3508), 255)
    places = [sign(sheet, signature(seed), 400 + 300 * seed, 700 + 900 * seed) for seed in range(3)]
    boxes = sorted(paraph.locate(sheet), key=lambda box: box.top)
    assert all(overlap(box.sides, place) > 0.7 for box, place in zip(boxes, places, strict=True))


def test_signatures_on_close_lines_are_told_apart():
    page, places = contract()[0], []
    for seed in range(4):
        line = 2900 + 140 * seed
        ImageDraw.Draw(page).line((1350, line, 2100, line), 0, 3)
        places.append(sign(page, signature(seed).resize((620, 145)), 1380 + 20 * seed, line + 20))
    boxes = sorted(paraph.locate(page), key=lambda box: box.top)
    assert all(overlap(box.sides, place) > 0.6 for box, place in zip(boxes, places, strict=True))


def test_a_crop_is_its_own_box():
    ink = signature(0)
    [box] = paraph.locate(ImageOps.expand(ink, 50, 255))
    assert overlap(box.sides, (50, 50, 50 + ink.width, 50 + ink.height)) > 0.9


def test_boxes_are_in_the_pixels_of_a_page_that_was_read_at_half_size():
    page, [place] = contract(signature(0))
    data = saved(page.resize((2 * page.width, 2 * page.height), Image.Resampling.NEAREST), "JPEG")
    for sides in paraph.locate(data)[0].sides, find_ink(data).box:
        assert overlap(sides, [2 * side for side in place]) > 0.7


def test_the_command_prints_boxes_and_saves_pictures(cli, tmp_path):
    page, [place] = contract(signature(0))
    contract()[0].save(tmp_path / "lease.tif", save_all=True, append_images=[page], compression="tiff_lzw")
    done = cli("locate", "lease.tif", "--json", "--crops", "crops", "--marked", "marked.png")
    [box] = json.loads(done.stdout)
    assert (done.returncode, box["page"]) == (0, 2)
    assert overlap(paraph.Box(**box).sides, place) > 0.7
    crop = find_ink(tmp_path / "crops" / "lease-signature-1.png")
    assert not crop.flaws and crop.box[2] - crop.box[0] == pytest.approx(signature(0).width, abs=8)
    marked = Image.open(tmp_path / "marked-page-2.png")
    assert (marked.size, marked.getpixel((box["left"] - 2, box["bottom"]))) == (page.size, (0xD7, 0x26, 0x3D))

    unsigned = cli("locate", "lease.tif", "--page", 1)
    assert (unsigned.returncode, unsigned.stdout) == (1, "No signature was found.\n")
    past_the_end = cli("locate", "lease.tif", "--page", 3)
    assert past_the_end.returncode == 2 and "ends at page 2" in past_the_end.stderr


def test_the_command_saves_each_stage_of_a_signed_or_unsigned_page(cli, tmp_path):
    cheque(signature(0))[0].rotate(180).save(tmp_path / "cheque.jpg")
    contract()[0].save(tmp_path / "unsigned.png")
    assert cli("locate", "cheque.jpg", "--stages", "stages").returncode == 0
    names = {path.stem.removeprefix("cheque-page-1-") for path in (tmp_path / "stages").iterdir()}
    assert names >= {"1-flattened", "2-upright", "3-located", "4-segmented-1-signature", "5-ink-1"}
    done = cli("locate", "unsigned.png", "--stages", "stages")
    assert done.returncode == 1 and "unsigned-page-1-3-located.png" in done.stdout


def test_the_command_never_overwrites_its_input(cli, tmp_path):
    (tmp_path / "a.png").write_bytes(before := saved(signature(0)))
    assert "overwrite" in cli("locate", "a.png", "--marked", "./a.png").stderr
    assert (tmp_path / "a.png").read_bytes() == before


@pytest.mark.parametrize("corpus", ["bengali", "cedar", "crossmedia", "hindi", "letters", "sigcomp2009", "utsig"])
def test_real_crops_hold_one_signature_and_mostly_skip_the_locator(corpora, corpus):
    rows = min(corpora.glob(f"{corpus}-*.csv"), key=lambda path: "test" in path.name).read_text().splitlines()[1:]
    pages = [Page(np.asarray(Image.open(corpora / row.split(",")[0]).convert("L"))) for row in rows[:: len(rows) // 60]]
    readings = [Reading(extractor_for().networks, page) for page in pages]
    assert all(len(reading.signatures()) == 1 for reading in readings)
    assert corpus == "letters" or np.mean([bool(reading.clean_ink) for reading in readings]) >= 0.9


def test_real_letters(corpora):
    found = right = wanted = 0
    for path, places in list(read_labels(corpora / "pages-test.csv").items())[::5]:
        boxes = paraph.locate(path)
        right += sum(any(overlap(box.sides, place) >= 0.5 for box in boxes) for place in places)
        found, wanted = found + len(boxes), wanted + len(places)
    assert right >= 0.8 * max(found, wanted)


def test_real_cheques_are_signed_at_the_lower_right(corpora):
    right = 0
    for path in (corpora / "cheques").iterdir():
        width, height = Image.open(path).size
        right += any(box.left > 0.6 * width and box.top > 0.45 * height for box in paraph.locate(path)[:1])
    assert right >= 21
