from functools import cache

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import paraph
from paraph.decision.copies import find_copy, overlay
from paraph.ink.centre_line import CentreLine
from paraph.ink.signature import Ink
from paraph.synthesis import Hand
from paraph.synthesis.copying import TRICKS, rescanned, traced, trimmed
from paraph.template import Template

SEEDS = range(40, 44)


@cache
def signed(seed, index):
    return np.asarray(Hand(seed).genuine(index))


def ink_of(grey):
    return Ink((1.3 * (240.0 - grey)).clip(0, 255).astype(np.uint8), (0, 0, *grey.shape[::-1]))


def line_of(grey):
    return CentreLine.of(ink_of(grey))


@cache
def references(seed):
    return [line_of(signed(seed, index)) for index in range(5)]


def codes(result):
    return [reason.code for reason in result.reasons]


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("trick", TRICKS)
def test_a_copy_is_traced_to_its_original(trick, seed):
    rng = np.random.default_rng(seed)
    copy = line_of(rescanned(TRICKS[trick](signed(seed, seed % 5), rng), rng))
    assert find_copy(copy, references(seed)).index == seed % 5


@pytest.mark.parametrize("count", [1, 5])
def test_fresh_signatures_and_freehand_forgeries_are_no_copies(count):
    for seed in SEEDS:
        fresh = [signed(seed, index) for index in range(5, 11)] + [np.asarray(Hand(seed).skilled(0))]
        assert not any(find_copy(line_of(grey), references(seed)[:count]) for grey in fresh)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_copy_with_a_new_ending_is_a_copy(seed):
    grey = signed(seed, 0)
    cut, other = grey.shape[1] * 3 // 5, cv2.resize(signed(seed, 7), grey.shape[::-1])
    assert find_copy(line_of(np.hstack([grey[:, :cut], other[:, cut:]])), references(seed)).index == 0


def test_a_plain_loop_signed_again_is_no_copy():
    def loop(width, height, tail):
        grey = cv2.ellipse(np.full((300, 600), 255, np.uint8), (300, 130), (width, height), 0, 0, 360, 0, 3)
        return line_of(cv2.line(grey, (260, 130 + height), (380, 130 + height + tail), 0, 3))

    assert find_copy(loop(230, 95, 20), [loop(240, 90, 40), loop(220, 100, 50), loop(250, 80, 5)]) is None


@pytest.mark.parametrize("method", ["strokes", "graphometric", "shadow-code"])
def test_every_method_sends_a_tracing_to_review(method):
    copy = traced(signed(40, 2), np.random.default_rng(0))
    result = paraph.verify(copy, [signed(40, index) for index in range(5)], method=method)
    assert result.decision == "review"
    assert "copy_of_reference" in codes(result)
    assert "reference 3" in str(result.reasons[0])


def test_a_trimmed_rescan_of_a_reference_counts_once(verifier):
    rng = np.random.default_rng(1)
    profile = verifier.enroll(
        [signed(41, 0), signed(41, 1), signed(41, 2), rescanned(trimmed(signed(41, 1), rng), rng)]
    )
    assert len(profile.references) == 3
    assert profile.warnings[0].code == "duplicate_reference"


def test_stored_references_still_know_their_copies(verifier):
    stored = [Template.from_bytes(verifier.extract(signed(42, index)).to_bytes()) for index in range(3)]
    copy = trimmed(signed(42, 0), np.random.default_rng(0))
    assert "copy_of_reference" in codes(verifier.verify(copy, verifier.enroll(stored)))


def test_the_overlay_is_dark_for_a_copy_and_coloured_for_a_fresh_signature():
    def shared(grey):
        picture = overlay(ink_of(grey), ink_of(signed(40, 0)))
        return (picture.max(axis=2) < 128).sum() / (picture.min(axis=2) < 128).sum()

    assert shared(TRICKS["slanted"](signed(40, 0), np.random.default_rng(0))) > 0.75
    assert shared(signed(40, 1)) < 0.45


@given(arrays(np.uint8, st.tuples(st.integers(1, 40), st.integers(1, 400)), elements=st.sampled_from([0, 130, 255])))
@pytest.mark.filterwarnings("error")
def test_any_ink_can_be_checked_and_stored(pixels):
    line = CentreLine.of(Ink(pixels, (0, 0, *pixels.shape[::-1])))
    assert np.allclose(CentreLine.from_bytes(line.to_bytes()).points, line.points, atol=0.04)
    assert find_copy(line, references(40)) is None
    assert find_copy(references(40)[0], [line, references(40)[0]]).index == 1
    assert (copy := find_copy(line, [line])) is None or np.isfinite(copy.evidence)
