"""How an office reviews. The rules are kept in the registry, so they bind every service and command alike."""

from dataclasses import dataclass
from enum import StrEnum

from sqlalchemy import Connection, select

from paraph.errors import ParaphError
from paraph.registry.records import Record
from paraph.registry.storage.schema import tokens
from paraph.registry.storage.settings import read_setting, write_setting

SETTING = "review_rules"
MAX_REJECTIONS = 5
REJECT_REASONS = {
    "signature_differs": "The signature differs from the references",
    "signature_missing": "The item is not signed",
    "second_signature_missing": "A further signature is missing",
    "not_authorised": "The signer has no authority",
    "copied_signature": "The signature is a copy or a tracing",
    "duplicate_item": "The item was presented before",
    "unreadable_image": "The image cannot be read",
    "other": "Another reason",
}


class QueueOrder(StrEnum):
    OLDEST = "oldest"
    LARGEST = "largest"


@dataclass(frozen=True)
class ReviewRules(Record):
    """`rejections` people must agree to reject a case, with `distinct_groups` each from another group.

    Each gives a reason if there are several, or with `require_reason`. The queue starts with the oldest
    case, or with the largest amount.
    """

    rejections: int = 1
    distinct_groups: bool = False
    require_reason: bool = False
    order: QueueOrder = QueueOrder.OLDEST

    def __post_init__(self) -> None:
        if self.rejections not in range(1, MAX_REJECTIONS + 1):
            raise ParaphError(f"A rejection takes 1 to {MAX_REJECTIONS} people, not {self.rejections!r}.")
        if self.order not in tuple(QueueOrder):
            raise ParaphError(f"The queue's order is {' or '.join(QueueOrder)}, not {self.order!r}.")
        object.__setattr__(self, "order", QueueOrder(self.order))

    @property
    def needs_reason(self) -> bool:
        return self.require_reason or self.rejections > 1

    @property
    def needs_groups(self) -> bool:
        return self.distinct_groups and self.rejections > 1


def read_rules(connection: Connection) -> ReviewRules:
    return ReviewRules(**read_setting(connection, SETTING, {}))


def write_rules(connection: Connection, rules: ReviewRules) -> None:
    write_setting(connection, SETTING, rules.to_dict())


def group_of(connection: Connection, reviewer: str) -> str | None:
    """A person's group is their token's, also on the command line."""
    own = tokens.c.name == reviewer, tokens.c.revoked_at.is_(None)
    return connection.scalar(select(tokens.c.reviewer_group).where(*own))
