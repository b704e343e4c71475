"""Whose each signature on an item is."""

from collections.abc import Iterable
from dataclasses import dataclass

from paraph.decision.result import Decision
from paraph.ink.sides import Sides
from paraph.reasons import Reason


@dataclass(frozen=True)
class Attribution:
    """One signature, judged alone against `signer`, whom it resembles most. It is theirs if `decision` is accept.

    `also_matches` are other people as whose it would pass. `field` is its place on a form, where a field that
    anyone may sign has no `signer` and no `score`.
    """

    page: int
    box: Sides
    signer: str | None
    score: float | None
    decision: Decision
    reasons: tuple[Reason, ...]
    also_matches: tuple[str, ...] = ()
    field: str | None = None


def who_signed(signatures: Iterable[Attribution]) -> tuple[str, ...]:
    return tuple(sorted({each.signer for each in signatures if each.signer and each.decision == Decision.ACCEPT}))
