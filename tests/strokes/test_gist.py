from dataclasses import replace

import cv2
import numpy as np
import pytest

from paraph.ink.find import find_ink
from paraph.ink.signature import Ink
from paraph.methods.strokes.evidence import GIST, part
from paraph.methods.strokes.gist import Wordings, thumbnail_of
from paraph.methods.strokes.matching import Spots
from paraph.synthesis import Hand


def as_ink(pixels):
    return Ink(np.ascontiguousarray(pixels), (0, 0, *pixels.shape[::-1]))


def photocopied(pixels):
    noise = cv2.GaussianBlur(np.random.default_rng(0).normal(0, 1, pixels.shape), (0, 0), 2)
    return np.uint8(255) * (cv2.GaussianBlur(pixels, (0, 0), 1.5) > (170 + 50 * noise / noise.std()).clip(60))


def opening(pixels):
    return pixels[:, : pixels.shape[1] * 2 // 5]


def broadened(pixels):
    return cv2.dilate(pixels, np.ones((5, 5), np.uint8))


@pytest.mark.parametrize("change", [photocopied, opening, broadened])
@pytest.mark.parametrize("seed", [3, 4, 5])
def test_a_changed_signature_has_more_of_its_gist_than_any_stranger(verifier, seed, change):
    method, hand = verifier.model.method, Hand(seed)
    enrolled = verifier.enroll([hand.genuine(index) for index in range(3)]).enrolled
    changed = as_ink(change(find_ink(hand.genuine(3)).pixels))
    strangers = [find_ink(Hand(other).genuine(0)) for other in range(20, 26)]
    own, *others = (method.evidence(method.describe(ink), enrolled).gist for ink in [changed, *strangers])
    assert own > max(others)


def test_most_strangers_score_far_below_any_forger(verifier):
    hand = Hand(3)
    profile = verifier.enroll([hand.genuine(index) for index in range(3)])
    forged = [verifier.verify(hand.skilled(index), profile).score for index in range(4)]
    strangers = [verifier.verify(Hand(other).genuine(0), profile).score for other in range(20, 26)]
    assert np.median(strangers) < min(forged) - 1


def test_a_signature_has_all_of_its_own_gist(verifier):
    spots = part(Spots, verifier.extract(Hand(3).genuine(0)).features, GIST)
    assert Wordings.of([spots]).likeness(spots) == pytest.approx(1, abs=0.01)


def test_a_thumbnail_keeps_most_of_a_compact_signature_s_aspect():
    ring = cv2.circle(np.zeros((300, 300), np.uint8), (150, 150), 120, 255, 5)
    *_, width, height = cv2.boundingRect(np.uint8(thumbnail_of(as_ink(ring)) > 0.2))
    assert 1 < width / height < 1.6


def test_the_gist_alone_sends_a_case_to_review_and_does_not_reject_it(verifier):
    profile = verifier.enroll([Hand(3).genuine(index) for index in range(3)])
    own, forged = (verifier.extract(image) for image in (Hand(3).genuine(3), Hand(3).skilled(0)))
    other = verifier.extract(Hand(21).genuine(0)).features
    foreign = {name: value for name, value in other.items() if name.startswith(GIST) or name == "line"}
    doubted, rejected = (
        verifier.verify(replace(each, features=each.features | foreign), profile) for each in (own, forged)
    )
    assert (doubted.decision, doubted.reasons[0].code) == ("review", "other_writing")
    assert rejected.decision == "reject"
