"""Tell whether signatures that are offered as one person's are by one hand."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from paraph.decision.policy import Policy
from paraph.model import Model
from paraph.template import Template

PEERS = 5  # how many signatures each one is checked against, which keeps the checks linear
MAX_STARTS = 3
# The others on a document are strangers and not forgers, so a lax accept is safe; a reject must be plain.
SAME_HAND = Policy(false_accept=0.1, false_reject=0.01)


@dataclass(frozen=True)
class Hands:
    """Indexes: the largest group that is of one hand, those that might belong to it, and those that do not."""

    same: tuple[int, ...]
    doubtful: tuple[int, ...]
    different: tuple[int, ...]


def sort_by_hand(model: Model, templates: Sequence[Template]) -> Hands:
    """Grow a group from one signature, and start again from another if it holds no majority."""
    attempts = [_grown_from(0, model, templates)]
    while len(attempts) < MAX_STARTS and 2 * len(attempts[-1].same) <= len(templates):
        grouped = {index for each in attempts for index in each.same}
        if not (starts := [index for index in range(len(templates)) if index not in grouped]):
            break
        attempts.append(_grown_from(starts[0], model, templates))
    return max(attempts, key=lambda each: len(each.same))


def plainly_different(model: Model, templates: Sequence[Template]) -> tuple[int, ...]:
    """Those that are not of the main hand. It costs one comparison, unless the two least alike are plainly apart."""
    if len(templates) < 2:
        return ()
    vectors = np.array([model.method.pooled(each.features) for each in templates])
    first, second = divmod(int((vectors @ vectors.T).argmin()), len(templates))
    if not _grown_from(0, model, [templates[first], templates[second]]).different:
        return ()
    return sort_by_hand(model, templates).different


def _grown_from(start: int, model: Model, templates: Sequence[Template]) -> Hands:
    same, peers, scores = [start], list[int](), dict[int, float]()
    while peers != same[:PEERS] and len(same) < len(templates):
        peers = same[:PEERS]
        level, enrolled = (
            model.calibration.level(len(peers)),
            model.method.enroll([templates[i].features for i in peers]),
        )
        reject_below, accept_from = level.thresholds(SAME_HAND)
        scores = {
            index: level.score(model.method.compare(template.features, enrolled).net)
            for index, template in enumerate(templates)
            if index not in same
        }
        same += sorted((index for index in scores if scores[index] >= accept_from), key=lambda index: -scores[index])
    doubtful = [index for index, score in scores.items() if reject_below <= score < accept_from]
    different = [index for index, score in scores.items() if score < reject_below]
    return Hands(tuple(sorted(same)), tuple(doubtful), tuple(different))
