"""What the registry hands back: frozen, typed and convertible to JSON."""

import datetime as dt
import json
from dataclasses import dataclass, field, fields
from datetime import datetime
from decimal import Decimal
from enum import StrEnum
from typing import Any

from paraph.decision.attribution import Attribution
from paraph.decision.mandates import Rule
from paraph.decision.result import Decision, Result
from paraph.ink.sides import Sides
from paraph.ink.zone import Zone
from paraph.reasons import Reason


class Status(StrEnum):
    WAITING = "waiting"
    ESCALATED = "escalated"
    CLOSED = "closed"


class Action(StrEnum):
    ACCEPT = "accept"
    REJECT = "reject"
    ESCALATE = "escalate"
    UNDO = "undo"
    NOTE = "note"
    PROMOTE = "promote"
    REOPEN = "reopen"  # the item changed after a person had accepted it


@dataclass(frozen=True)
class Record:
    def to_dict(self) -> dict[str, Any]:
        return json.loads(self.to_json())

    def to_json(self) -> str:
        return json.dumps(self, default=plain)


def plain(value: Any) -> Any:
    """For what JSON lacks. Amounts become text, so that they stay exact."""
    if isinstance(value, dt.date):
        return value.isoformat()
    return (
        str(value) if isinstance(value, Decimal) else {each.name: getattr(value, each.name) for each in fields(value)}
    )


@dataclass(frozen=True)
class Reference(Record):
    """`image` is the SHA-256 of the original file, and `box` the signature's place on its `page`, in pixels.

    `from_case` is the case that a reviewer promoted.
    """

    id: int
    signer: str
    name: str
    image: str
    page: int | None
    zone: Zone | None
    added_at: datetime
    added_by: str
    from_case: int | None
    retired_at: datetime | None
    retired_by: str | None
    box: Sides | None = None


@dataclass(frozen=True)
class Signer(Record):
    id: str
    enrolled_at: datetime
    references: tuple[Reference, ...]

    @property
    def active(self) -> tuple[Reference, ...]:
        return tuple(each for each in self.references if not each.retired_at)


@dataclass(frozen=True)
class Enrolment(Record):
    """`added` counts the new references, and `references` all that are now in use."""

    signer: str
    added: int
    references: int
    warnings: tuple[Reason, ...]


@dataclass(frozen=True)
class Candidate(Record):
    """Who may have made the signature at `page` and `box`. `matches` allows for the number of signers searched."""

    signer: str
    score: float
    matches: bool
    page: int
    box: Sides


@dataclass(frozen=True)
class Tombstone(Record):
    signer: str
    erased_at: datetime
    erased_by: str


@dataclass(frozen=True)
class Review(Record):
    """One thing that a person did to a case."""

    action: Action
    reviewer: str
    note: str
    at: datetime
    reason: str | None = None
    group: str | None = None
    signer: str | None = None


@dataclass(frozen=True)
class Revision(Record):
    """What a case said until `replaced_at`, when its item was scored again."""

    replaced_at: datetime
    replaced_by: str
    result: Result
    label: str | None
    signers: tuple[str, ...]
    account: str | None
    amount: Decimal | None
    date: dt.date | None
    image: str | None
    reference_ids: tuple[int, ...]
    signed_by: tuple[str, ...]
    outcome: Decision | None


@dataclass(frozen=True)
class Case(Record):
    """One item, the machine's latest `result` for it, and what people have made of it.

    `signers` are those who may sign, by the `mandate` rules that applied if the item names an `account`. Each of
    the `signatures` was compared with all the `references`, and `signed_by` are the people who matched. The
    result's score is for `signer`, whose `reference_ids` it used. Earlier results are in `history`.

    `outcome` is what stands: a person's accept or reject, else the machine's accept, else None. `label` is the
    submitter's own name for the item, `columns` its row in a batch, and `image` the SHA-256 of the stored file.
    An `audit` is an accepted case that was drawn for a person to check. `once_in` names the election in which
    each signer may have one accepted item. `superseded_by` is the case that stands for the same item, where
    format 1 logged it twice.
    """

    id: int
    label: str | None
    batch: str | None
    submitted_at: datetime
    submitted_by: str
    signers: tuple[str, ...]
    signer: str | None
    reference_ids: tuple[int, ...]
    image: str | None
    page: int | None
    zone: Zone | None
    result: Result
    audit: bool
    status: Status
    outcome: Decision | None
    reviews: tuple[Review, ...] = ()
    account: str | None = None
    amount: Decimal | None = None
    date: dt.date | None = None
    source: str | None = None
    columns: dict[str, str] = field(default_factory=dict, hash=False)
    signatures: tuple[Attribution, ...] = ()
    signed_by: tuple[str, ...] = ()
    mandate: tuple[Rule, ...] = ()
    references: dict[str, tuple[int, ...]] = field(default_factory=dict, hash=False)
    history: tuple[Revision, ...] = ()
    closed_at: datetime | None = None
    once_in: str | None = None
    superseded_by: int | None = None

    @property
    def images(self) -> set[str]:
        """The digests of its file, and of any that the item had before."""
        return {each for each in (self.image, *(old.image for old in self.history)) if each}

    @property
    def decision(self) -> Decision:
        return self.result.decision

    @property
    def score(self) -> float | None:
        return self.result.score

    @property
    def reasons(self) -> tuple[Reason, ...]:
        return self.result.reasons
