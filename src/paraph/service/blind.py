"""A case as a reviewer may know it. It must not tell an audit from a case that the machine doubted."""

import datetime as dt
from dataclasses import dataclass, fields
from decimal import Decimal
from typing import Any

from paraph.decision.mandates import Rule
from paraph.decision.rules import FROM_THE_SCORE
from paraph.reasons import Reason
from paraph.registry import Case, Review, Status, version_of


@dataclass(frozen=True)
class BlindCase:
    """A case without the machine's opinion. `warnings` are what the eye could miss, such as a replayed image.

    `version` changes if the item does. Send it with a decision, which then counts only for what was seen.
    """

    id: int
    version: str
    label: str | None
    submitted_at: dt.datetime
    signers: tuple[str, ...]
    account: str | None
    amount: Decimal | None
    date: dt.date | None
    mandate: tuple[Rule, ...]
    status: Status
    warnings: tuple[Reason, ...]
    reviews: tuple[Review, ...]


def blind(case: Case) -> BlindCase:
    # Sorted, because even their order depends on the score.
    warnings = sorted((each for each in case.reasons if each.code not in FROM_THE_SCORE), key=lambda each: each.code)
    values: dict[str, Any] = vars(case) | {"version": version_of(case), "warnings": tuple(warnings)}
    return BlindCase(*(values[field.name] for field in fields(BlindCase)))
