from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from paraph.ink.find import find_ink
from paraph.ink.fingerprint import COPY_LIKENESS, fingerprint
from paraph.synthesis import Hand
from paraph.synthesis.kinematics import trajectory
from paraph.synthesis.letters import CAPITALS, SMALL, strokes_of
from paraph.synthesis.names import invent_name

KINDS = ("genuine", "skilled", "simple")


@given(st.integers(0, 2**64), st.sampled_from(KINDS), st.integers(0, 1000))
def test_every_image_is_dark_ink_inside_a_margin_of_light_paper(seed, kind, index):
    image = getattr(Hand(seed), kind)(index)
    pixels = np.asarray(image)
    assert image.mode == "L"
    assert pixels.min() < 90
    assert 0.005 < (pixels < 128).mean() < 0.25
    assert min(edge.min() for edge in (pixels[:20], pixels[-20:], pixels[:, :20], pixels[:, -20:])) > 240


@pytest.mark.parametrize("kind", KINDS)
def test_an_image_depends_on_its_seed_and_index_alone(kind):
    used = Hand(3)
    used.genuine(0), used.skilled(5)
    image = getattr(used, kind)(2)
    assert image == getattr(Hand(3), kind)(2)
    assert image != getattr(Hand(3), kind)(1)
    assert image != getattr(Hand(4), kind)(2)


def test_signatures_resemble_their_signer_but_are_never_copies():
    def likeness(first, second):
        return fingerprint(find_ink(first)) @ fingerprint(find_ink(second))

    hands = [Hand(seed) for seed in range(6)]
    own = [likeness(*pair) for hand in hands for pair in combinations(map(hand.genuine, range(3)), 2)]
    simple = [likeness(hand.genuine(0), hand.simple(index)) for hand in hands for index in range(3)]
    assert max(own) < COPY_LIKENESS
    assert np.mean(own) > np.mean(simple) + np.std(simple)


def test_every_invented_name_can_be_written():
    rng = np.random.default_rng(0)
    words = [word for _ in range(500) for word in invent_name(rng)]
    assert {word[0] for word in words} == set(CAPITALS)
    assert {letter for word in words for letter in word[1:]} == set(SMALL)


def test_speed_along_one_arc_peaks_once_and_early():
    path = trajectory(strokes_of("0,0 3,4")[0], overlap=3, roundness=1)
    speed = np.abs(np.diff(path))
    assert speed.sum() == pytest.approx(5)
    assert np.count_nonzero(np.diff(np.sign(np.diff(speed)))) == 1
    assert speed.argmax() < len(speed) / 2


def test_haste_cuts_corners_but_ends_at_the_same_point():
    (peak,) = strokes_of("0,0 1,2! 2,0")
    slow, fast = (trajectory(peak, overlap=overlap, roundness=1) for overlap in (1, 4))
    assert slow.imag.max() == pytest.approx(2)
    assert fast.imag.max() < 1.8
    assert slow[-1] == pytest.approx(2) == fast[-1]
