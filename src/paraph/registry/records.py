"""What the registry hands back: frozen, typed and convertible to JSON."""

import json
from dataclasses import asdict, dataclass
from datetime import datetime
from enum import StrEnum
from typing import Any

from paraph.decision.result import Decision, Result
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


@dataclass(frozen=True)
class Record:
    def to_dict(self) -> dict[str, Any]:
        return json.loads(self.to_json())

    def to_json(self) -> str:
        return json.dumps(asdict(self), default=datetime.isoformat)


@dataclass(frozen=True)
class Reference(Record):
    """`image` is the SHA-256 of the original file. `from_case` is the case that a reviewer promoted."""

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


@dataclass(frozen=True)
class Case(Record):
    """One logged verification, and what people have made of it since.

    `result` is the machine's and never changes. It is for `signer`, the best match among the permitted
    `signers`, whose `reference_ids` it used. `outcome` is what stands: a person's accept or reject, else the
    machine's accept, else None. `label` is the submitter's own name for the item, and `image` the SHA-256
    of its file. An `audit` is an accepted case that was drawn for a person to check.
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

    @property
    def decision(self) -> Decision:
        return self.result.decision

    @property
    def score(self) -> float | None:
        return self.result.score

    @property
    def reasons(self) -> tuple[Reason, ...]:
        return self.result.reasons
