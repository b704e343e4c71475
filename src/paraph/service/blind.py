"""A case as a reviewer may know it. It must not tell an audit from a case that the machine doubted."""

import hashlib
from dataclasses import dataclass
from datetime import datetime

from paraph.decision.rules import FROM_THE_SCORE
from paraph.reasons import Reason
from paraph.registry import Case, Review, Status


@dataclass(frozen=True)
class BlindCase:
    """A case without the machine's opinion. `warnings` are what the eye could miss, such as a replayed image.

    `version` changes if the item does. Send it with a decision, which then counts only for what was seen.
    """

    id: int
    version: str
    label: str | None
    submitted_at: datetime
    signers: tuple[str, ...]
    status: Status
    warnings: tuple[Reason, ...]
    reviews: tuple[Review, ...]


def version_of(case: Case) -> str:
    return hashlib.sha256(repr((case.id, case.image, case.signers)).encode()).hexdigest()[:16]


def blind(case: Case) -> BlindCase:
    # Sorted, because even their order depends on the score.
    warnings = sorted((each for each in case.reasons if each.code not in FROM_THE_SCORE), key=lambda each: each.code)
    return BlindCase(
        case.id,
        version_of(case),
        case.label,
        case.submitted_at,
        case.signers,
        case.status,
        tuple(warnings),
        case.reviews,
    )
