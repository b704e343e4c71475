"""Whose each signature on an item is."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest

from paraph.decision.result import Decision, FieldResult, Result
from paraph.decision.rules import MATCHES
from paraph.ink.sides import Sides
from paraph.ink.signature import Ink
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

    @property
    def likely_signer(self) -> str | None:
        """Whose it more probably is than not, even if it was not accepted."""
        return self.signer if self.decision == Decision.ACCEPT or (self.score or 0) > 0 else None


def who_signed(signatures: Iterable[Attribution]) -> tuple[str, ...]:
    return tuple(sorted({each.signer for each in signatures if each.signer and each.decision == Decision.ACCEPT}))


def attribute(results: Mapping[str, Result]) -> tuple[Attribution, ...]:
    """Give each signature to one person alone, given one document's result against each."""
    signatures = []
    for column in zip(*(result.signatures for result in results.values()), strict=True):
        against = dict(zip(results, column, strict=True))
        # By score, not by decision: a copy of one holder's reference must not pass as a lesser match for another.
        signer, best = max(against.items(), key=lambda each: (each[1].decision != Decision.REJECT, each[1].score))
        others = tuple(name for name, each in against.items() if name != signer and each.decision == Decision.ACCEPT)
        signatures.append(Attribution(best.page, best.box, signer, best.score, best.decision, best.reasons, others))
    return tuple(signatures)


def attribute_fields(fields: Sequence[FieldResult], inks: Sequence[Sequence[Ink]]) -> tuple[Attribution, ...]:
    """Every signature on a form, given those that were found in each field."""
    signatures = []
    for field, found in zip(fields, inks, strict=True):
        for ink, judged in zip_longest(found, field.signatures):
            verdict = field if len(found) == 1 or not judged else judged
            place = (judged or ink).page, (judged or ink).box
            signatures.append(
                Attribution(*place, field.signer, verdict.score, verdict.decision, verdict.reasons, (), field.name)
            )
    return tuple(signatures)


def doubted(result: Result, doubts: Sequence[Reason]) -> Result:
    """Any doubt turns an accept into a review."""
    if not doubts:
        return result
    if result.decision != Decision.ACCEPT:
        return replace(result, reasons=(*result.reasons, *doubts))
    notes = (reason for reason in result.reasons if reason.code != MATCHES.code)
    return replace(result, decision=Decision.REVIEW, reasons=(*doubts, *notes))
