from dataclasses import replace

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from paraph.ink.find import find_ink
from paraph.ink.signature import Ink
from paraph.methods.strokes import matching
from paraph.methods.strokes.anchors import ANCHOR_COUNT, PROBE_SIZE, PROBES, survey
from paraph.methods.strokes.evidence import VIEWS, Evidence, part
from paraph.methods.strokes.line_quality import line_histograms, mean_bend
from paraph.methods.strokes.orientation import quarter_turns
from paraph.methods.strokes.outline import MOST_STEPS, RADIUS, trace_outline
from paraph.synthesis import Hand


@pytest.fixture(scope="module", params=VIEWS)
def described(verifier, request):
    templates = [verifier.extract(Hand(3).genuine(index)) for index in range(6)]
    return [part(matching.Spots, template.features, request.param) for template in templates]


def plain_matches(questioned, reference):
    inked = reference.weights > 0
    cosine = questioned.descriptors.astype(float) @ reference.descriptors[inked].T / 127**2
    distance = np.square(questioned.places[:, None] - reference.places[inked]).sum(axis=-1)
    return (cosine - matching.DISTANCE_COST * distance).max(axis=1)


def test_one_product_equals_plain_matching(described):
    first, second = described[:2]
    forward, backward = matching.best_matches(first.asking(), second.offered()[None])
    assert forward[0] @ first.weights == pytest.approx(plain_matches(first, second) @ first.weights, abs=1e-5)
    assert backward[0] @ second.weights == pytest.approx(plain_matches(second, first) @ second.weights, abs=1e-5)


@pytest.mark.parametrize("count", [2, 3, 4, 5, 6])
def test_the_ring_meets_every_other_reference_once(described, count):
    references = described[:count]
    ring = matching.among_references(references, np.stack([each.offered() for each in references]))
    for own, matches in zip(references, ring, strict=True):
        plain = [plain_matches(own, other) @ own.weights for other in references if other is not own]
        assert sorted(matches @ own.weights) == pytest.approx(sorted(plain), abs=1e-5)


@pytest.mark.parametrize("radius", [60, 200])
def test_a_ring_has_the_outline_that_geometry_gives(radius):
    pixels = cv2.circle(np.zeros((500, 500), np.uint8), (250, 250), radius, 255, 3, cv2.LINE_AA)
    outline = trace_outline(Ink(pixels, (0, 0, 500, 500)))
    assert outline.loop_sizes.mean() == pytest.approx(2 * np.pi * RADIUS, rel=0.02)
    assert mean_bend(line_histograms(outline)) == pytest.approx(16 / (2 * np.pi * RADIUS), rel=0.2)


@pytest.mark.parametrize("turns", [1, 2, 3])
def test_reordered_bins_equal_the_histograms_of_a_turned_outline(turns):
    outline = trace_outline(find_ink(Hand(3).genuine(0)))
    turned = replace(outline, points=outline.points * np.complex64((-1j) ** turns))
    assert line_histograms(outline)[quarter_turns()[turns]] == pytest.approx(line_histograms(turned), abs=0.02)


@given(st.floats(0, 1), st.floats(0, 1), st.floats(0, 12), st.integers(1, 200))
def test_a_closer_match_always_scores_higher(verifier, likeness, own, intricacy, references):
    evidence = Evidence(np.full(3, likeness), np.full(3, own * (references > 1)), likeness, intricacy, 0, references)
    fusion = verifier.model.method.fusion
    assert fusion(evidence._replace(likeness=evidence.likeness + 0.01)) > fusion(evidence)


@given(st.floats(0, 1))
def test_the_gist_counts_only_against_a_signature(verifier, likeness):
    foreign, usual, perfect = (
        verifier.model.method.fusion.penalty(Evidence(np.full(3, likeness), np.zeros(3), gist, 5.5, 0, 1))
        for gist in (0.2, 0.8, 1)
    )
    assert foreign > usual == perfect == 0


@given(st.floats(0, 1), st.integers(2, 200))
def test_loose_references_do_not_lift_a_stranger(verifier, own, references):
    fusion = verifier.model.method.fusion
    assert fusion.standing(Evidence(fusion.stranger, np.full(3, own), 0.5, 5.5, 0, references)) == pytest.approx(0)


def test_widths_follow_the_stroke():
    pixels = np.zeros((200, 600), np.uint8)
    pixels[48:52, 50:550] = pixels[146:154, 50:550] = 255
    outline = trace_outline(Ink(pixels, (0, 0, 600, 200)))
    lower = outline.points.imag > 0
    assert np.median(outline.widths[lower]) - np.median(outline.widths[~lower]) == pytest.approx(np.log(2), abs=0.15)


@given(st.integers(0, 2**32), st.sampled_from([(1, 1), (1, 400), (3, 3), (60, 200), (500, 500)]), st.floats(0, 1))
def test_any_ink_has_a_bounded_outline_and_a_finite_survey(seed, shape, density):
    pixels = np.uint8(255) * (np.random.default_rng(seed).random(shape) < density)
    pixels[0, 0] = 255
    outline = trace_outline(Ink(pixels, (0, 0, *shape[::-1])))
    rows = survey(outline)
    assert len(outline.points) < 2 * MOST_STEPS
    assert rows.shape == (ANCHOR_COUNT, 2 + PROBES * PROBE_SIZE)
    assert np.isfinite(rows).all()


def test_the_stroke_map_marks_the_part_that_was_changed(verifier):
    hand = Hand(3)
    own, other = (find_ink(image).pixels for image in (hand.genuine(5), Hand(4).genuine(0)))
    cut = 2 * own.shape[1] // 3
    mixed = np.hstack([own[:, :cut], cv2.resize(other, own.shape[::-1], interpolation=cv2.INTER_AREA)[:, cut:]])
    explained = verifier.explain(255 - np.pad(mixed, 20), verifier.enroll([hand.genuine(index) for index in range(5)]))
    shades = np.where(explained.questioned.ink.mask, explained.match_map, np.nan)
    assert np.nanmean(shades[:, :cut]) > np.nanmean(shades[:, cut:]) + 0.1
