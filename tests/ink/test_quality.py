import numpy as np
import pytest
from ink.clutter import FORMS, font, form_of, in_colour, ink_box, jpeg, round_stamp, seal, signature
from PIL import Image, ImageDraw, ImageFilter, ImageOps

from paraph.errors import UnusableImage
from paraph.ink.find import find_ink

BLANK = Image.new("L", (700, 300), 255)
PRINTED = [name for name in FORMS if any(word in name for word in ("caption", "capitals", "name", "on a form"))]
RULED_OR_DIRTY = [name for name in FORMS if name not in PRINTED and "stamp" not in name and "pattern" not in name]


def codes(image):
    try:
        return [flaw.code for flaw in find_ink(image).flaws]
    except UnusableImage as error:
        return f"unusable: {error.reason.code}"


@pytest.mark.parametrize("form", RULED_OR_DIRTY)
def test_an_empty_field_is_blank(form):
    assert codes(FORMS[form](BLANK)) == "unusable: blank"


@pytest.mark.parametrize("form", PRINTED)
def test_an_unsigned_form_is_print_only(form):
    assert codes(FORMS[form](BLANK)) == "unusable: print_only"


@pytest.mark.parametrize(
    "stamp",
    [
        round_stamp(BLANK),
        round_stamp(BLANK, aspect=1.4, turn=-12),
        round_stamp(BLANK, turn=0).point(lambda level: 255 * (level > 128)),
        jpeg(in_colour(round_stamp(BLANK, tone=90), "#3850d0")),
        form_of(round_stamp(BLANK)),
        seal(BLANK, turn=22),
        seal(BLANK, turn=30, round_frame=False),
    ],
    ids=["round", "oval", "bitonal", "blue", "on a form", "one ring", "oblong"],
)
def test_a_stamp_alone_is_print_only(stamp):
    assert codes(stamp) == "unusable: print_only"


@pytest.mark.parametrize("seed", range(6))
def test_a_signature_inside_or_under_a_stamp_is_still_scored(seed):
    image, small = BLANK.copy(), ImageOps.contain(signature(seed).crop(ink_box(signature(seed))), (190, 120))
    image.paste(small, (350 - small.width // 2, 150 - small.height // 2))
    ImageDraw.Draw(image).ellipse((220, 20, 480, 280), None, 0, 3)
    assert "unusable" not in codes(image)
    assert "unusable" not in codes(round_stamp(signature(seed)))


def test_patterned_paper_alone_is_blank():
    assert codes(FORMS["patterned paper"](BLANK)) == "unusable: blank"


@pytest.mark.parametrize("size", [16, 34, 90])
@pytest.mark.parametrize("face", ["", "cmr10", "cmtt10", "STIXGeneralItalic", "DejaVuSans-Bold"])
@pytest.mark.parametrize("words", ["Jane Q. Public", "/s/ Robert Miller", "SIGNATURE ON FILE"])
def test_a_typed_name_is_print_only(words, face, size):
    image = Image.new("L", (14 * size, 3 * size), 255)
    ImageDraw.Draw(image).text((size, size), words, 0, font(face, size))
    assert codes(image) == "unusable: print_only"


@pytest.mark.parametrize("seed", range(6))
def test_a_tight_crop_is_not_cut_off(seed):
    image = signature(seed)
    assert codes(image.crop(ink_box(image))) == []


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("side", range(4))
def test_a_signature_that_runs_off_the_edge_is_cut_off(seed, side):
    image = signature(seed)
    box = [0, 0, *image.size]
    box[side] = int((np.asarray(image) < 128).sum(side % 2).argmax())
    if abs(box[side] - ink_box(image)[(side + 2) % 4]) > 20:
        assert "cut_off" in codes(image.crop(box))


def test_a_tick_is_too_little_ink():
    image = BLANK.copy()
    ImageDraw.Draw(image).line([(250, 140), (290, 190), (400, 80)], 0, 4)
    assert codes(image) == codes(form_of(image)) == ["little_ink"]


@pytest.mark.parametrize("enlarged", [None, Image.Resampling.BICUBIC, Image.Resampling.NEAREST])
def test_too_few_pixels_stay_too_few_when_enlarged(enlarged):
    image = signature(1)
    left, _, right, _ = ink_box(image)
    small = image.reduce(round((right - left) / 80))
    assert "low_resolution" in codes(small if enlarged is None else small.resize(image.size, enlarged))


def test_a_blurred_signature_is_low_resolution():
    assert "low_resolution" in codes(signature(1).filter(ImageFilter.GaussianBlur(4)))


def test_a_small_signature_on_a_bitonal_cheque_has_no_flaw():
    image = signature(1)
    left, _, right, _ = ink_box(image)
    scale = 25 / 25.4 * 200 / (right - left)  # 25 mm at 200 dpi
    small = image.resize((round(scale * image.width), round(scale * image.height)), Image.Resampling.BOX)
    assert codes(small.point(lambda level: 255 * (level > 190))) == []
