"""A case as a reviewer may know it. It must not tell an audit from a case that the machine doubted."""

from dataclasses import dataclass
from datetime import datetime

from paraph.decision import rules
from paraph.reasons import Reason
from paraph.registry import Case, Review, Status

FROM_THE_SCORE = {
    reason.code for reason in (rules.MATCHES, rules.INCONCLUSIVE, rules.DIFFERS, rules.FEW_REFERENCES, rules.ABSTAINED)
}


@dataclass(frozen=True)
class BlindCase:
    """A case without the machine's opinion. `warnings` are what the eye could miss, such as a replayed image."""

    id: int
    label: str | None
    submitted_at: datetime
    signers: tuple[str, ...]
    status: Status
    warnings: tuple[Reason, ...]
    reviews: tuple[Review, ...]


def blind(case: Case) -> BlindCase:
    # Sorted, because even their order depends on the score.
    warnings = sorted((each for each in case.reasons if each.code not in FROM_THE_SCORE), key=lambda each: each.code)
    return BlindCase(case.id, case.label, case.submitted_at, case.signers, case.status, tuple(warnings), case.reviews)
