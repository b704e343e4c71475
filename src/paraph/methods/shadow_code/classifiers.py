"""The individual classifiers, one for each mask, and the vote that integrates them (section 2 of the paper).

A classifier answers with a margin, the log of a ratio of distances. Its sign is the paper's vote,
positive for genuine, and its size gives calibration something to work on.
"""

import numpy as np
from numpy.typing import NDArray

from paraph.methods.shadow_code.masks import NAMES, STARTS
from paraph.methods.shadow_code.shadows import Codes

Floats = NDArray[np.floating]

NEAREST = 1e-3  # equal codes count as this far apart, which keeps margins finite


def distances(first: Codes, second: Codes, masks: str = NAMES) -> Floats:
    """Euclidean distances between two sets of codes, of shape (masks, first, second)."""
    squares = np.stack([np.add.reduceat(np.square(second - code), STARTS, axis=1).T for code in first], axis=1)
    return np.sqrt(squares[[NAMES.index(name) for name in masks]])


def knn_margins(own: Floats, others: Floats, k: int) -> Floats:
    """kNN with vote, from distances to the signer's and to others' signatures along the last axis.

    The signer wins the vote exactly when the signature that would give them a majority is nearer
    than the one that would give it to the others. `k` is odd, and shrinks until both sides can win.
    """
    rank = min(k // 2, own.shape[-1] - 1, others.shape[-1] - 1)
    return _margins(np.partition(own, rank)[..., rank], np.partition(others, rank)[..., rank])


def minimum_distance_margins(own: Floats, thresholds: Floats) -> Floats:
    """Genuine if the nearest reference, along the last axis, is within the signer's threshold."""
    return _margins(own.min(axis=-1), thresholds)


def learn_thresholds(genuine: Floats, others: Floats, references: NDArray[np.intp]) -> Floats:
    """For each mask, the threshold on the distance to the nearest reference with the least total error.

    `genuine` holds distances among the signer's learning signatures (masks, n, n), of which those
    at `references` are the references; `others` those from them to other writers' (masks, n, m).
    """
    forged = others[:, references].min(axis=1)
    count = genuine.shape[1]
    if count == 1:
        return forged.min(axis=1)
    # A reference is judged by the other references, and a lone one not at all.
    apart = np.where(np.eye(count, dtype=bool), np.inf, genuine)[:, references].min(axis=1)
    return least_error_thresholds(apart[:, np.isfinite(apart[0])], forged)


def least_error_thresholds(genuine: Floats, forged: Floats) -> Floats:
    """For each row of distances, the middle of the highest gap where the two error rates sum least."""
    falling = -np.sort(-genuine)
    accepted = (forged[:, None, :] <= falling[:, :, None]).sum(axis=2)
    errors = np.arange(genuine.shape[1]) * forged.shape[1] + accepted * genuine.shape[1]
    low = np.take_along_axis(falling, errors.argmin(axis=1)[:, None], axis=1)
    high = np.where(forged > low, forged, np.inf).min(axis=1)
    return (low[:, 0] + np.where(np.isfinite(high), high, low[:, 0] + NEAREST)) / 2


def integrate(votes: NDArray[np.bool_], alpha: float) -> NDArray[np.int8]:
    """Combine votes along the first axis: 1 for genuine, -1 for forged, and 0 for a rejection.

    The larger side needs the share `alpha` of the votes, and a tie is always a rejection.

    >>> integrate(np.array([[1, 1, 0], [1, 1, 0], [1, 0, 0]], bool), 1.0).tolist()
    [1, 0, -1]
    """
    ayes = votes.sum(axis=0)
    noes = len(votes) - ayes
    return (np.sign(ayes - noes) * (np.maximum(ayes, noes) >= alpha * len(votes) - 1e-9)).astype(np.int8)


def _margins(distance: Floats, limit: Floats) -> Floats:
    return np.log(np.maximum(limit, NEAREST) / np.maximum(distance, NEAREST))
