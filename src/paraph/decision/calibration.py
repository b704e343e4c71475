"""What a method's similarities meant on signers whom it had not learned from."""

from dataclasses import dataclass, fields
from functools import lru_cache
from typing import Any

import numpy as np

from paraph.decision.policy import HIGHEST_RATE, LOWEST_RATE, Policy

RATES = (LOWEST_RATE, 1e-4, 1e-3, 0.003, 0.01, 0.02, 0.05, 0.1, 0.2, HIGHEST_RATE)
PERCENTILES = tuple(np.linspace(0.5, 99.5, 100))


@dataclass(frozen=True)
class Level:
    """The calibration for one number of references.

    `accept_at` and `reject_at` hold a score for each of `RATES`, and `genuine` and `forged` one for
    each of `PERCENTILES`. The trials cannot support a score further from 0 than `bound`.
    """

    references: float
    slope: float
    offset: float
    bound: float
    accept_at: tuple[float, ...]
    reject_at: tuple[float, ...]
    genuine: tuple[float, ...]
    forged: tuple[float, ...]

    def score(self, similarity: float) -> float:
        return self.slope * similarity + self.offset

    def thresholds(self, policy: Policy) -> tuple[float, float]:
        """Reject below the first score, and accept from the second."""
        accept = _at_rate(policy.false_accept, self.accept_at)
        reject = _at_rate(policy.false_reject, self.reject_at) if policy.false_reject else -np.inf
        # Where the two cross, both rates hold anywhere between them.
        return (reject, accept) if reject < accept else ((reject + accept) / 2,) * 2


@dataclass(frozen=True, eq=False)
class Calibration:
    levels: tuple[Level, ...]

    @classmethod
    def from_json(cls, levels: list[dict[str, Any]]) -> "Calibration":
        return cls(tuple(_level(each) for each in levels))

    def level(self, references: int) -> Level:
        return _interpolated(self, references)


def _at_rate(rate: float, scores: tuple[float, ...]) -> float:
    return float(np.interp(np.log(rate), np.log(RATES), scores))


def _level(values: dict[str, Any]) -> Level:
    frozen: dict[str, Any] = {name: tuple(each) if isinstance(each, list) else each for name, each in values.items()}
    return Level(**frozen)


@lru_cache(maxsize=256)
def _interpolated(calibration: Calibration, references: int) -> Level:
    """Between the fitted counts, evidence grows as a mean's precision does: with 1 / references."""
    counts = [-1 / level.references for level in calibration.levels]
    shares = np.array([np.interp(-1 / references, counts, row) for row in np.eye(len(counts))])
    columns = {field.name: [getattr(level, field.name) for level in calibration.levels] for field in fields(Level)}
    return _level({name: (shares @ np.array(column)).tolist() for name, column in columns.items()})
