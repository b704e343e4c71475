import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

import paraph
from paraph.ink.find import find_ink
from paraph.synthesis import Hand


def skewed(image, degrees):
    return image.rotate(degrees, Image.Resampling.BICUBIC, expand=True, fillcolor=int(np.median(image)))


def compact(image):
    return image.resize((image.width * 2 // 5, image.height), Image.Resampling.LANCZOS)


@pytest.fixture(scope="module")
def round_hand():
    return [compact(Hand(2).genuine(index)) for index in range(6)]


@pytest.mark.parametrize("degrees", [90, 180, 270])
@pytest.mark.parametrize("count", [1, 5])
def test_a_turned_scan_is_scored_upright_and_named(verifier, references, hand, degrees, count):
    image, profile = hand.genuine(5), verifier.enroll(references[:count])
    result = verifier.verify(image.rotate(degrees, expand=True), profile)
    assert (result.decision, result.reasons[0].code) == ("review", "turned")
    assert result.score == pytest.approx(verifier.verify(image, profile).score, abs=0.3)


@pytest.mark.parametrize("degrees", [-15, -7, 7, 15])
def test_skew_moves_the_score_little(verifier, profile, hand, degrees):
    image = hand.genuine(5)
    score = verifier.verify(image, profile).score
    assert verifier.verify(skewed(image, degrees), profile).score == pytest.approx(score, abs=0.5)


@pytest.mark.parametrize("degrees", [-15, 15])
def test_a_signature_with_no_long_axis_is_straightened_by_its_references(verifier, round_hand, degrees):
    profile, image = verifier.enroll(round_hand[:5]), skewed(round_hand[5], degrees)
    result = verifier.verify(image, profile)
    as_it_lies = verifier.model.method.compare(verifier.extract(image).features, profile.enrolled)
    assert as_it_lies.tilt == pytest.approx(-degrees, abs=3)
    assert result.score > verifier.model.calibration.level(5).score(as_it_lies.net) + 2
    assert result.decision == "accept"
    assert result.box == find_ink(image).box


@pytest.mark.xfail(reason="Turning cleaned ink blurs it, which costs a small signature just over 0.5")
def test_straightening_restores_the_score(verifier, round_hand):
    profile = verifier.enroll(round_hand[:5])
    scores = [verifier.verify(skewed(round_hand[5], degrees), profile).score for degrees in (-15, 15)]
    assert scores == pytest.approx([verifier.verify(round_hand[5], profile).score] * 2, abs=0.5)


def test_a_copy_is_recognised_though_it_was_straightened(verifier, round_hand):
    askew = skewed(round_hand[5], 15)
    profile = verifier.enroll([*round_hand[:5], askew])
    result = verifier.verify(askew, profile, policy=paraph.Policy(false_accept=0.5))
    assert (result.decision, result.reasons[0].code) == ("review", "copy_of_reference")


@given(st.floats(-360, 360))
def test_turning_keeps_the_ink_its_box_and_its_scale(round_hand, degrees):
    ink = find_ink(round_hand[0])
    turned = ink.turned(degrees)
    assert turned.pixels.sum(dtype=int) == pytest.approx(ink.pixels.sum(dtype=int), rel=0.02)
    assert turned.box == ink.box
    assert turned.scale == pytest.approx(ink.scale)
