"""What is asked about one item."""

import datetime as dt
import hashlib
from dataclasses import dataclass, field
from decimal import Decimal

from paraph.decision.forms import Form
from paraph.decision.mandates import Rule
from paraph.ink.zone import Zone
from paraph.reasons import Reason
from paraph.registry.storage.originals import Original

REVIEW_REQUESTED = Reason("review_requested", "The submitter asked that a person decide this case.")


@dataclass(frozen=True)
class Terms:
    """What the registry held for an item when it was scored. `basis` is a digest of all that the result rests on."""

    signers: tuple[str, ...]
    rules: tuple[Rule, ...] = ()
    doubts: tuple[Reason, ...] = ()
    basis: bytes | None = None


@dataclass(frozen=True)
class Submission:
    """A second submission with the same `key` gets the first one's case. In a batch it may revise that case,
    or the one numbered `case`.

    Any of `doubts` leaves the decision to a person, and a `fault` leaves nothing to score. `unread` says why the
    amount or date is missing although one was given. `others` may have signed in the signer's place. `serial`
    names a cheque, which can be presented only once.
    """

    signers: tuple[str, ...]
    original: Original | None
    by: str
    page: int | None = None
    zone: Zone | None = None
    doubts: tuple[Reason, ...] = ()
    label: str | None = None
    key: str | None = None
    account: str | None = None
    amount: Decimal | None = None
    date: dt.date | None = None
    source: str | None = None
    others: tuple[str, ...] = ()
    form: Form | None = None
    once_in: str | None = None
    serial: tuple[str, ...] | None = None
    columns: dict[str, str] = field(default_factory=dict)
    fault: Reason | None = None
    unread: tuple[Reason, ...] = ()
    batch: str | None = None
    batch_id: int | None = None
    case: int | None = None
    terms: Terms | None = None

    @property
    def content(self) -> str | None:
        return self.original.digest if self.original else None

    @property
    def named(self) -> tuple[str, ...]:
        """Who may sign."""
        return self.terms.signers if self.terms else self.signers

    @property
    def request(self) -> str:
        asked: list[object] = [self.signers, self.content, self.page, self.zone, [each.code for each in self.doubts]]
        details = [self.account, self.amount, self.date, self.source, self.others or None, self.form, self.once_in]
        # Without details it is what format 1 stored, so that a retry across the upgrade is recognised.
        return digest_of([*asked, self.label, *(details if any(each is not None for each in details) else ())]).hex()


def digest_of(value: object) -> bytes:
    return hashlib.sha256(ascii(value).encode()).digest()[:16]
