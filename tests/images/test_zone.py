import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from images.files import saved

from paraph import Box, ParaphError, UnusableImage, locate
from paraph.images import Page
from paraph.ink.zone import page_and_zone, parse_zone, zone_sides
from paraph.synthesis import Hand

PAGE = Page(np.zeros((400, 1000), np.uint8))


def test_shares_are_of_the_page():
    assert zone_sides(PAGE, parse_zone("0.5, 0.25, 1, 1")) == (500, 100, 1000, 400)
    assert zone_sides(PAGE, None) == zone_sides(PAGE, parse_zone("0,0,1,1")) == PAGE.sides


def test_pixels_gain_a_margin_and_follow_a_halved_page():
    zone = parse_zone("   200    100    600    300")
    assert zone_sides(PAGE, zone) == (180, 80, 620, 320)
    assert zone_sides(Page(PAGE.grey, scale=2), zone) == (90, 40, 310, 160)


def test_a_box_brings_its_page():
    box = Box(200, 100, 600, 300, 2, 0.9)
    assert page_and_zone(None, box) == page_and_zone(2, box) == (2, (200, 100, 600, 300))
    with pytest.raises(ParaphError, match="on page 2"):
        page_and_zone(1, box)


@pytest.mark.parametrize("text", ["0.5,0.5,100,100", "1,0,0,1", "0,0,1", "0,0,inf,inf", "nan,0,1,1", "-5,0,9,9", "a"])
def test_other_numbers_are_refused(text):
    with pytest.raises(ParaphError, match="left, top, right, bottom"):
        parse_zone(text)


@given(st.integers(0, 1500), st.integers(0, 600), st.integers(2, 2000), st.integers(2, 2000))
def test_a_zone_is_within_the_page_or_refused(left, top, width, height):
    zone = left, top, left + width, top + height
    if left >= 1000 or top >= 400:
        with pytest.raises(UnusableImage, match="1000 by 400"):
            zone_sides(PAGE, zone)
    else:
        sides = zone_sides(PAGE, zone)
        assert 0 <= sides[0] <= left < sides[2] <= 1000 and 0 <= sides[1] <= top < sides[3] <= 400


def test_a_box_from_locate_chooses_its_signature_and_its_page(verifier):
    pages = [Hand(1).genuine(5), Hand(2).genuine(5)]
    document = saved(pages[0], "TIFF", save_all=True, append_images=pages[1:])
    profile = verifier.enroll([Hand(2).genuine(index) for index in range(5)])
    results = {box.page: verifier.verify(document, profile, zone=box) for box in locate(document)}
    assert [(page, result.page, result.decision) for page, result in sorted(results.items())] == [
        (1, 1, "reject"),
        (2, 2, "accept"),
    ]
