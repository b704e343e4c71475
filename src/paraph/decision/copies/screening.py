"""A quick look at many originals, to tell which are worth aligning and where to start."""

import math
from collections.abc import Sequence
from weakref import WeakKeyDictionary

import numpy as np

from paraph.decision.copies.surroundings import local_descriptors
from paraph.ink.centre_line import RADIUS, CentreLine, Floats
from paraph.ink.pose import rotation

MAX_DISTORTION = 0.2  # about 12 degrees, or a fifth of the height
PROBES, OFFERED_POINTS = 56, 320
DISTANCE_COST = 0.15  # what a match loses when its two points lie a radius apart
# How far a match may miss the fitted map and still count, shrinking from one fit to the next.
TOLERANCES = (12.0, 6.0, 3.5)
STIFFNESS = 0.02  # keeps a fit to few or collinear matches near the identity
MIN_AREA = 0.2  # a map that squashes the ink more explains any matches with a speck or a line

_BOTH_AXES = np.ones(2, np.float32)
_PRIOR = np.diag(np.array([STIFFNESS * RADIUS**2] * 2 + [1e-3], np.float32))
# A reference is searched again and again, so its points and keys are kept for as long as it lives.
_OFFERS: WeakKeyDictionary[CentreLine, tuple[Floats, Floats]] = WeakKeyDictionary()


def screen(questioned: CentreLine, originals: Sequence[CentreLine]) -> tuple[Floats, Floats]:
    """For each original, a suspicion from 0 to 1 and a rough affine map onto it.

    Each probe on the questioned strokes takes the original's point with the most similar surroundings.
    The suspicion is about the share of these matches that one map explains.
    """
    suspicions, maps = _fit_matches(questioned, originals)
    # Surroundings look alike only at about the same turn and proportions.
    (angle, *spread), (other_angle, *other_spread) = _axes(questioned), _axes(originals[int(suspicions.argmax())])
    turn = (other_angle - angle + math.pi / 2) % math.pi - math.pi / 2
    stretches = [other / own for own, other in zip(spread, other_spread, strict=True)]
    if max(abs(turn), *(abs(stretch - 1) for stretch in stretches)) > MAX_DISTORTION:
        linear = rotation(angle) @ np.diag(stretches) @ rotation(-angle - turn)
        second, second_maps = _fit_matches(questioned.mapped(np.vstack([linear, [0, 0]], dtype=np.float32)), originals)
        second_maps[:, :2] = linear @ second_maps[:, :2]
        maps = np.where((second > suspicions)[:, None, None], second_maps, maps)
        suspicions = np.maximum(suspicions, second)
    return suspicions, maps


def _axes(line: CentreLine) -> tuple[float, float, float]:
    """The long axis's angle, and the spread along and across it. A copy keeps even a faint axis."""
    (xx, xy), (_, yy) = line.covariance.tolist()
    gap = math.hypot(xx - yy, 2 * xy)
    return math.atan2(2 * xy, xx - yy) / 2, math.sqrt(xx + yy + gap + 1), math.sqrt(xx + yy - gap + 1)


def _fit_matches(questioned: CentreLine, originals: Sequence[CentreLine]) -> tuple[Floats, Floats]:
    probes, descriptors = local_descriptors(questioned, PROBES)
    sources = np.concatenate([probes, np.ones((PROBES, 1), np.float32)], axis=1)
    queries = np.concatenate([descriptors, sources * (DISTANCE_COST / RADIUS**2)], axis=1)
    targets = np.array([_matches(queries, each) for each in originals])

    squares = (sources[:, :, None] * sources[:, None]).reshape(PROBES, 9)
    weights = 1 / (1 + _squared(targets - probes) / (RADIUS / 3) ** 2)
    for tolerance in TOLERANCES:
        normal = (weights @ squares).reshape(-1, 3, 3) + _PRIOR
        maps = np.linalg.solve(normal, sources.T @ (weights[..., None] * targets) + _PRIOR[:, :2])
        weights = 1 / (1 + _squared(sources @ maps - targets) / tolerance**2) ** 2
    areas = maps[:, 0, 0] * maps[:, 1, 1] - maps[:, 0, 1] * maps[:, 1, 0]
    return weights.sum(axis=1) / PROBES * (areas > MIN_AREA), maps


def _matches(queries: Floats, original: CentreLine) -> Floats:
    """A query times a key is the descriptors' cosine, less the cost of the distance between their points."""
    if original not in _OFFERS:
        points, descriptors = local_descriptors(original, OFFERED_POINTS)
        _OFFERS[original] = points, np.vstack([descriptors.T, 2 * points.T, -_squared(points)]).copy()
    points, keys = _OFFERS[original]
    return points.take((queries @ keys).argmax(axis=1), axis=0)


def _squared(offsets: Floats) -> Floats:
    return np.square(offsets) @ _BOTH_AXES
