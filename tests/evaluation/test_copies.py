import numpy as np
import pytest

from paraph.evaluation.copies import find_copies
from paraph.ink.fingerprint import COPY_LIKENESS, packed


@pytest.mark.parametrize(("margin", "copied"), [(0.02, True), (-0.02, False)])
def test_finds_the_pairs_just_above_the_limit_and_none_just_below(margin, copied):
    vectors = np.random.default_rng(0).normal(size=(1100, 1024))
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    originals, noise, likeness = vectors[:100], vectors[1000:], COPY_LIKENESS + margin
    noise -= originals * (originals * noise).sum(axis=1, keepdims=True)
    vectors[1000:] = likeness * originals + np.sqrt(1 - likeness**2) * noise
    assert find_copies(list(map(packed, vectors))) == {1000 + index: index for index in range(100) if copied}


def test_a_crowd_of_copies_all_point_to_the_first():
    fingerprint = packed(np.random.default_rng(0).normal(size=1024))
    assert find_copies([fingerprint] * 300) == dict.fromkeys(range(1, 300), 0)
