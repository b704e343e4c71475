"""The answer to one verification."""

import json
from dataclasses import asdict, dataclass
from enum import StrEnum
from typing import Any, NoReturn

from paraph.decision.policy import Policy
from paraph.reasons import Reason


class Decision(StrEnum):
    ACCEPT = "accept"
    REVIEW = "review"
    REJECT = "reject"
    UNUSABLE = "unusable"


@dataclass(frozen=True)
class Result:
    """`score` is the log10 likelihood ratio of genuine against skilled forgery, or None if unusable.

    `references` counts the distinct references. `page` and `box` (left, top, right, bottom, in the
    page's pixels) say which signature was used.
    """

    decision: Decision
    score: float | None
    reasons: tuple[Reason, ...]
    references: int
    method: str
    model: str
    policy: Policy
    page: int | None = None
    box: tuple[int, int, int, int] | None = None

    def __bool__(self) -> NoReturn:
        """`if verify(...)` would otherwise pass every signature."""
        raise TypeError('A result is neither true nor false. Test `result.decision == "accept"`.')

    def to_dict(self) -> dict[str, Any]:
        return json.loads(self.to_json())

    def to_json(self) -> str:
        return json.dumps(asdict(self))
