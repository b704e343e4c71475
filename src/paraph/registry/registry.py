"""The one door to the store."""

import datetime as dt
import os
from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from dataclasses import replace
from datetime import datetime, timedelta
from decimal import Decimal
from functools import cached_property, partial
from pathlib import Path
from typing import IO, Self

from paraph.decision.forms import Form
from paraph.errors import ParaphError, UnusableImage
from paraph.images import ImageSource
from paraph.ink.zone import ZoneLike
from paraph.notation import read_amount, read_date
from paraph.references import ReferenceImage, offered, one_or_many
from paraph.registry.accounts.directory import Accounts
from paraph.registry.cases.backfill import backfill
from paraph.registry.cases.batches import Batches
from paraph.registry.cases.dashboard import Dashboard, count_work
from paraph.registry.cases.explaining import explain_case, explain_signature
from paraph.registry.cases.log import log_cases
from paraph.registry.cases.purging import purge_cases
from paraph.registry.cases.questions import check_known, pose
from paraph.registry.cases.queue import Queue
from paraph.registry.cases.review import Reviews
from paraph.registry.cases.scoring import Question, answer, extract
from paraph.registry.cases.search import Cases
from paraph.registry.cases.submission import REVIEW_REQUESTED, Submission
from paraph.registry.errors import NotFound
from paraph.registry.records import Candidate, Case, Enrolment, Tombstone
from paraph.registry.signers import erasure
from paraph.registry.signers.archive import write_archive
from paraph.registry.signers.directory import Signers
from paraph.registry.signers.enrolment import enrol
from paraph.registry.signers.identification import Identifier
from paraph.registry.signers.profiles import Profiles
from paraph.registry.signers.templates import StoredTemplates
from paraph.registry.storage.database import Database
from paraph.registry.storage.originals import checked_place, read_original
from paraph.registry.storage.schema import now
from paraph.registry.text import (
    account_id,
    actor,
    cleaned_form,
    optional_name,
    permitted_signers,
    scoped_key,
    signer_id,
)
from paraph.registry.tokens import Tokens
from paraph.verifier import Explanation, Verifier

AUDIT_SHARE = 0.02


class Registry:
    """Signers, references and decisions, in an SQLite file or a PostgreSQL database.

    The default is `$PARAPH_REGISTRY`, or else `paraph.db` in the current folder. Without `create`, a
    store that does not exist is an error. `audit_share` of the accepted cases also go to a reviewer.
    Threads may share one, and whatever a method returns is already on disk. `by` names who acts, for the
    log; it defaults to the user of this process.
    """

    def __init__(
        self,
        path_or_url: str | os.PathLike[str] | None = None,
        verifier: Verifier | None = None,
        *,
        create: bool = True,
        audit_share: float = AUDIT_SHARE,
    ) -> None:
        if not 0 <= audit_share <= 1:
            raise ParaphError(f"The audit share must lie between 0 and 1, not {audit_share}. For 2%, give 0.02.")
        self.audit_share = audit_share
        self._given_verifier = verifier
        self.database = Database(path_or_url, create=create)
        self.signers = Signers(self.database)
        self.accounts = Accounts(self.database)
        self.batches = Batches(self.database)
        self.cases = Cases(self.database)
        self.queue = Queue(self.database)
        self.reviews = Reviews(self.database)
        self.tokens = Tokens(self.database)

    @cached_property
    def verifier(self) -> Verifier:
        return self._given_verifier or Verifier()

    @cached_property
    def templates(self) -> StoredTemplates:
        return StoredTemplates(self.database, self.verifier.model)

    @cached_property
    def profiles(self) -> Profiles:
        return Profiles(self.verifier)

    @cached_property
    def identifier(self) -> Identifier:
        return Identifier(self.profiles, self.templates)

    def enroll(
        self,
        signer: str,
        images: Iterable[ImageSource | ReferenceImage] | ImageSource | ReferenceImage,
        *,
        names: Sequence[str] | None = None,
        page: int | None = None,
        zone: ZoneLike | None = None,
        by: str | None = None,
    ) -> Enrolment:
        """Add every specimen in `images`, or none if one is unusable or holds different hands.

        Those on file already are skipped. A `ReferenceImage` may bring a page and zone of its own.
        """
        given = [each if isinstance(each, ReferenceImage) else ReferenceImage(each) for each in one_or_many(images)]
        # An empty name leaves the choice to enrolment, which keeps the folder out of it.
        placed = offered(given, names or [each.name or "" for each in given], page, zone)
        return enrol(self.database, self.verifier, self.identifier, signer_id(signer), placed, actor(by))

    def verify(
        self,
        image: ImageSource,
        signer: str | Sequence[str] | None = None,
        *,
        account: str | None = None,
        amount: Decimal | float | str | None = None,
        date: dt.date | str | None = None,
        form: Form | None = None,
        others: Sequence[str] = (),
        page: int | None = None,
        zone: ZoneLike | None = None,
        force_review: bool = False,
        label: str | None = None,
        source: str | None = None,
        election: str | None = None,
        key: str | None = None,
        by: str | None = None,
    ) -> Case:
        """Verify `image` and log the case: against a signer or any of several, an `account`'s mandate, or a `form`.

        `amount` and `date` choose the mandate's rules. If one of the `others` signed instead, the case says who.
        `label` is your own name for the item, and `source` for its scanner or branch. In an `election`, each
        signer may have one accepted item. A retry with the same idempotency `key` gets the first answer.
        """
        by, (page, zone) = actor(by), checked_place(page, zone)
        if [signer, account, form].count(None) != 2:
            raise ParaphError("Say who must sign: give one of a signer, an account and a form.")
        if form and (page or zone):
            raise ParaphError("The form says where to look. Leave out the page and the zone.")
        form = form and cleaned_form(form)
        asked = Submission(
            form.signers if form else () if signer is None else permitted_signers(signer),
            None,
            by,
            page,
            zone,
            doubts=(REVIEW_REQUESTED,) if force_review else (),
            label=optional_name(label, "A label"),
            key=scoped_key(key, by),
            account=None if account is None else account_id(account),
            amount=None if amount is None else read_amount(amount),
            date=None if date is None else read_date(date),
            source=optional_name(source, "A source"),
            others=permitted_signers(others) if others else (),
            form=form,
            once_in=optional_name(election, "An election's name"),
        )
        try:
            asked = replace(asked, original=read_original(image))
        except UnusableImage as error:
            asked = replace(asked, fault=error.reason)
        return self._decide(asked)

    def identify(
        self,
        image: ImageSource,
        *,
        page: int | None = None,
        zone: ZoneLike | None = None,
        limit: int = 5,
        progress: bool = False,
    ) -> list[Candidate]:
        """The `limit` signers likeliest to have signed `image`, best first, or `UnusableImage`. Nothing is logged.

        The first search with a new model indexes every signer, and shows its `progress` if asked.
        """
        signatures = self.verifier.extract_all(image, page=page, zone=zone)
        return self.identifier.identify(signatures, limit, progress=progress)

    def explain(self, case: Case | int, signature: int | None = None) -> Explanation:
        """The logged result with its evidence, or one of the case's `signatures` alone. Nothing is logged."""
        case = self.cases.get(case if isinstance(case, int) else case.id)
        if not case.reference_ids and signature is None:
            raise NotFound(f"Case {case.id} was compared with no references. {case.reasons[0]}")
        image, profile_of = self.cases.image(case.id), partial(self.profiles.get, source=self.templates)
        if signature is None:
            return explain_case(self.verifier, case, image, profile_of)
        return explain_signature(self.verifier, case, signature, image, profile_of)

    def dashboard(self, *, since: datetime | None = None) -> Dashboard:
        with self.database.reading() as connection:
            return count_work(connection, since)

    def export(self, signer: str, to: str | os.PathLike[str] | IO[bytes]) -> None:
        """Write all that is held about a signer as a ZIP archive. Of a shared file, it holds only their part."""
        with self.database.export_to(Path(to)) if isinstance(to, str | os.PathLike) else nullcontext(to) as file:
            write_archive(self.database, signer_id(signer), file)

    def plan_erasure(self, signer: str) -> erasure.ErasurePlan:
        """What `erase` would remove. It changes nothing."""
        return erasure.plan_erasure(self.database, signer_id(signer))

    def erase(self, signer: str, *, by: str | None = None) -> Tombstone:
        """Destroy a signer's references, cases and images, and blank them in shared files. Safe to repeat."""
        try:
            return erasure.erase_signer(self.database, signer_id(signer), actor(by))
        finally:
            for cache in ("profiles", "identifier"):
                vars(self).pop(cache, None)

    def purge(self, older_than: timedelta, *, include_waiting: bool = False) -> int:
        """Destroy old cases with their images, and return how many. Those that wait for a person stay."""
        if not timedelta(0) <= older_than <= timedelta(days=36_500):
            raise ParaphError(f"The age must lie between 0 and 100 years, not {older_than}.")
        return purge_cases(self.database, now() - older_than, include_waiting)

    def close(self) -> None:
        self.database.close()

    def _decide(self, asked: Submission) -> Case:
        with self.database.reading() as connection:
            (posed,) = pose(connection, self.verifier, [asked])
            if isinstance(work := posed.work, Case):
                return work
            check_known(connection, posed)
        if isinstance(work, Question):
            work = answer(work, extract(work, self.verifier), self.profiles, self.templates)
            backfill(self.database, self.verifier, posed.asked.named)
        with self.database.writing() as connection:
            return log_cases(connection, [(posed.asked, work)], self.audit_share)[0]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
