"""The answer to one verification."""

import json
from dataclasses import asdict, dataclass
from enum import StrEnum
from typing import Any, NoReturn

from paraph.decision.policy import Policy
from paraph.ink.sides import Sides
from paraph.reasons import Reason


class Decision(StrEnum):
    ACCEPT = "accept"
    REVIEW = "review"
    REJECT = "reject"
    UNUSABLE = "unusable"


class FieldState(StrEnum):
    SIGNED = "signed"
    UNSIGNED = "unsigned"
    MARK = "mark"


WORST_TO_BEST = (Decision.UNUSABLE, Decision.REJECT, Decision.REVIEW, Decision.ACCEPT)


@dataclass(frozen=True)
class SignatureResult:
    """One of a document's signatures, judged as if it stood alone."""

    page: int
    box: Sides
    score: float
    decision: Decision
    reasons: tuple[Reason, ...]


@dataclass(frozen=True)
class FieldResult:
    """One field of a form, with the result of its zone alone. It has a `score` only if it names a `signer`."""

    name: str
    state: FieldState
    signer: str | None
    required: bool
    decision: Decision
    reasons: tuple[Reason, ...]
    score: float | None = None
    references: int = 0
    page: int | None = None
    box: Sides | None = None
    signatures: tuple[SignatureResult, ...] = ()


@dataclass(frozen=True)
class Result:
    """`score` is the log10 likelihood ratio of genuine against skilled forgery, or None if unusable.

    `references` counts the distinct references. `signatures` lists all that the document holds, in
    reading order; `score`, `page` and `box` (left, top, right, bottom, in the page's pixels) are
    those of the best. `warnings` concern references that were enrolled in the same call.

    A form has `fields`, and the score and place of the weakest; it has no score if it names no signer.
    """

    decision: Decision
    score: float | None
    reasons: tuple[Reason, ...]
    references: int
    method: str
    model: str
    policy: Policy
    page: int | None = None
    box: Sides | None = None
    signatures: tuple[SignatureResult, ...] = ()
    warnings: tuple[Reason, ...] = ()
    fields: tuple[FieldResult, ...] = ()

    def __bool__(self) -> NoReturn:
        """`if verify(...)` would otherwise pass every signature."""
        raise TypeError('A result is neither true nor false. Test `result.decision == "accept"`.')

    def to_dict(self) -> dict[str, Any]:
        return json.loads(self.to_json())

    def to_json(self) -> str:
        return json.dumps(asdict(self))

    @classmethod
    def from_dict(cls, values: dict[str, Any]) -> "Result":
        """The inverse of `to_dict`."""
        typed: dict[str, Any] = {
            "policy": Policy(**values["policy"]),
            "signatures": _signatures(values),
            "fields": tuple(map(_field, values.get("fields", ()))),
            "warnings": tuple(Reason(**each) for each in values.get("warnings", ())),
        }
        return cls(**_typed(values) | typed)


def rank(result: Result | FieldResult | SignatureResult) -> tuple[int, float]:
    """A sort key under which the better match is the greater."""
    return WORST_TO_BEST.index(result.decision), result.score or 0.0


def _field(values: dict[str, Any]) -> FieldResult:
    typed: dict[str, Any] = {"state": FieldState(values["state"]), "signatures": _signatures(values)}
    return FieldResult(**_typed(values) | typed)


def _signatures(values: dict[str, Any]) -> tuple[SignatureResult, ...]:
    return tuple(SignatureResult(**_typed(each)) for each in values.get("signatures", ()))


def _typed(values: dict[str, Any]) -> dict[str, Any]:
    return values | {
        "decision": Decision(values["decision"]),
        "reasons": tuple(Reason(**each) for each in values["reasons"]),
        "box": values["box"] and tuple(values["box"]),
    }
