"""Find the copies among many signatures without comparing every pair."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from paraph.ink.fingerprint import COPY_LIKENESS, unpacked

ORDERS = 48
KEY_BITS = 32
NEIGHBOURS = 4
CHUNK = 512


def find_copies(fingerprints: Sequence[NDArray[np.int8]]) -> dict[int, int]:
    """For each copy, the index of an earlier fingerprint that it repeats.

    The sides of random planes on which a fingerprint lies make a key, and alike fingerprints get
    keys that start alike (Charikar's hashing). So copies meet as neighbours in one of many sortings.
    """
    if len(fingerprints) < 2:
        return {}
    keys = np.concatenate([_keys(fingerprints[start : start + CHUNK]) for start in range(0, len(fingerprints), CHUNK)])
    # The share of differing bits estimates the angle over pi; the margin is about five standard errors.
    most_bits = (np.arccos(COPY_LIKENESS) / np.pi + 0.05) * ORDERS * KEY_BITS
    candidates: set[tuple[int, int]] = set()
    for order in np.argsort(keys.T, kind="stable"):
        for step in range(1, NEIGHBOURS + 1):
            pairs = np.sort(np.column_stack([order[:-step], order[step:]]))
            close = np.bitwise_count(keys[pairs[:, 0]] ^ keys[pairs[:, 1]]).sum(axis=1) <= most_bits
            candidates.update(map(tuple, pairs[close].tolist()))
    copies: dict[int, int] = {}
    for earlier, later in sorted(candidates):
        if later not in copies and unpacked(fingerprints[earlier]) @ unpacked(fingerprints[later]) >= COPY_LIKENESS:
            copies[later] = copies.get(earlier, earlier)
    return copies


def _keys(fingerprints: Sequence[NDArray[np.int8]]) -> NDArray[np.uint32]:
    sides = np.array(fingerprints, np.float32) @ _planes(len(fingerprints[0])) > 0
    return np.packbits(sides, axis=1).view(np.uint32)


@cache
def _planes(dimensions: int) -> NDArray[np.float32]:
    return np.random.default_rng(0).standard_normal((dimensions, ORDERS * KEY_BITS), np.float32)
