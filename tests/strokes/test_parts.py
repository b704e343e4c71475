from dataclasses import replace

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from paraph.ink.find import find_ink
from paraph.ink.signature import Ink
from paraph.methods.strokes import matching
from paraph.methods.strokes.cells import DISTANCE_COST, PLACES
from paraph.methods.strokes.evidence import Evidence
from paraph.methods.strokes.line_quality import line_histograms, mean_bend, quarter_turns
from paraph.methods.strokes.outline import RADIUS, trace_outline
from paraph.synthesis import Hand


@pytest.fixture(scope="module")
def described(verifier):
    return [verifier.extract(Hand(3).genuine(index)).features for index in range(6)]


def plain_matches(questioned, reference):
    inked = reference["weights"] > 0
    cosine = questioned["descriptors"].astype(float) @ reference["descriptors"][inked].T / 127**2
    distance = np.square(PLACES[questioned["cells"], None] - PLACES[reference["cells"][inked]]).sum(axis=-1)
    return (cosine - DISTANCE_COST * distance).max(axis=1)


def test_one_product_equals_plain_matching(described):
    first, second = described[:2]
    forward, backward = matching.best_matches(matching.asking(first), matching.offered(second)[None])
    assert forward[0] @ first["weights"] == pytest.approx(plain_matches(first, second) @ first["weights"], abs=1e-5)
    assert backward[0] @ second["weights"] == pytest.approx(plain_matches(second, first) @ second["weights"], abs=1e-5)


@pytest.mark.parametrize("count", [2, 3, 4, 5, 6])
def test_the_ring_meets_every_other_reference_once(described, count):
    references = described[:count]
    ring = matching.among_references(references, np.stack([matching.offered(each) for each in references]))
    for own, matches in zip(references, ring, strict=True):
        plain = [plain_matches(own, other) @ own["weights"] for other in references if other is not own]
        assert sorted(matches @ own["weights"]) == pytest.approx(sorted(plain), abs=1e-5)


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
    evidence = Evidence(np.full(3, likeness), np.full(3, own * (references > 1)), intricacy, 0, references, 0)
    fusion = verifier.model.method.fusion
    assert fusion(evidence._replace(likeness=evidence.likeness + 0.01)) > fusion(evidence)
