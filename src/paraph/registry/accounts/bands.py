"""Amounts above which an item needs a closer match, or a person."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from sqlalchemy import Connection

from paraph.decision.policy import Policy
from paraph.notation import read_amount
from paraph.reasons import Reason
from paraph.registry.records import Record
from paraph.registry.storage.settings import read_setting, write_setting

SETTING = "bands"


@dataclass(frozen=True)
class Band(Record):
    """An item of more than `above` is held to the rate `false_accept` or, without one, goes to review."""

    above: Decimal
    false_accept: float | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "above", read_amount(self.above))
        if self.false_accept is not None:
            Policy(self.false_accept)  # which refuses an impossible rate


def load_bands(connection: Connection) -> tuple[Band, ...]:
    return tuple(Band(**each) for each in read_setting(connection, SETTING, []))


def store_bands(connection: Connection, bands: Iterable[Band]) -> None:
    write_setting(connection, SETTING, [each.to_dict() for each in sorted(bands, key=lambda each: each.above)])


def apply_bands(bands: Sequence[Band], amount: Decimal | None, policy: Policy) -> tuple[Policy, tuple[Reason, ...]]:
    """The policy for this amount, and the reason for a review if it calls for one. No amount is in every band."""
    reached = [each for each in bands if amount is None or amount > each.above]
    rate = min([policy.false_accept, *(each.false_accept for each in reached if each.false_accept)])
    doubts = (
        Reason("large_amount", f"A person decides every item that is, or may be, above {each.above:,}.")
        for each in reached
        if not each.false_accept
    )
    return replace(policy, false_accept=rate), tuple(doubts)[:1]
