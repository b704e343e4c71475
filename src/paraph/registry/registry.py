"""The one door to the store."""

import os
from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from dataclasses import replace
from datetime import datetime, timedelta
from functools import cached_property
from pathlib import Path
from typing import IO, Self

from paraph.errors import ParaphError, UnusableImage
from paraph.images import ImageSource
from paraph.ink.zone import Zone
from paraph.references import ReferenceImage, offered, one_or_many
from paraph.registry.cases.dashboard import Dashboard, count_work
from paraph.registry.cases.log import REVIEW_REQUESTED, Submission, already_logged, log_cases
from paraph.registry.cases.queue import Queue
from paraph.registry.cases.review import Reviews
from paraph.registry.cases.scoring import Question, Verdict, answer, extract, unscored
from paraph.registry.cases.search import Cases
from paraph.registry.errors import NotFound
from paraph.registry.records import Case, Enrolment, Tombstone
from paraph.registry.signers import erasure
from paraph.registry.signers.archive import write_archive
from paraph.registry.signers.directory import Signers, active_references, unknown_signer
from paraph.registry.signers.enrolment import enrol
from paraph.registry.signers.profiles import Profiles
from paraph.registry.signers.templates import StoredTemplates
from paraph.registry.storage.database import Database
from paraph.registry.storage.originals import checked_place, read_original
from paraph.registry.storage.schema import now
from paraph.registry.text import actor, checked_name, permitted_signers, scoped_key, signer_id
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

    def enroll(
        self,
        signer: str,
        images: Iterable[ImageSource | ReferenceImage] | ImageSource | ReferenceImage,
        *,
        names: Sequence[str] | None = None,
        page: int | None = None,
        zone: Zone | None = None,
        by: str | None = None,
    ) -> Enrolment:
        """Add every specimen in `images`, or none if one is unusable or holds different hands.

        Those on file already are skipped. A `ReferenceImage` may bring a page and zone of its own.
        """
        given = [each if isinstance(each, ReferenceImage) else ReferenceImage(each) for each in one_or_many(images)]
        # An empty name leaves the choice to enrolment, which keeps the folder out of it.
        placed = offered(given, names or [each.name or "" for each in given], page, zone)
        return enrol(self.database, self.verifier, signer_id(signer), placed, actor(by))

    def verify(
        self,
        image: ImageSource,
        signer: str | Sequence[str],
        *,
        page: int | None = None,
        zone: Zone | None = None,
        force_review: bool = False,
        label: str | None = None,
        key: str | None = None,
        by: str | None = None,
    ) -> Case:
        """Verify `image` against a signer, or any of several, and log the case.

        `label` is your own name for the item. A retry with the same idempotency `key` gets the first answer.
        """
        by, (page, zone) = actor(by), checked_place(page, zone)
        asked = Submission(
            permitted_signers([signer] if isinstance(signer, str | int) else signer),
            None,
            by,
            page,
            zone,
            doubts=(REVIEW_REQUESTED,) if force_review else (),
            label=None if label is None else checked_name(label, "A label"),
            key=scoped_key(key, by),
        )
        try:
            asked = replace(asked, original=read_original(image))
        except UnusableImage as error:
            verdict = Verdict(unscored(self.verifier, error.reason))
        with self.database.reading() as connection:
            if earlier := already_logged(connection, [asked]):
                return earlier[asked.key]
            on_file = active_references(connection, asked.signers)
            for each in asked.signers:
                if each not in on_file:
                    raise unknown_signer(connection, each)
        if asked.original:
            question = Question(asked.original.data, page, zone, {each: on_file[each] for each in asked.signers})
            verdict = answer(question, extract(question, self.verifier), self.profiles, self.templates)
        with self.database.writing() as connection:
            return log_cases(connection, [(asked, verdict)], self.audit_share)[0]

    def explain(self, case: Case | int) -> Explanation:
        """The logged result with its evidence, drawn afresh from the image and the references used then."""
        case = self.cases.get(case if isinstance(case, int) else case.id)
        if not case.reference_ids:
            raise NotFound(f"Case {case.id} was compared with no references. {case.reasons[0]}")
        profile, image = self.profiles.get(case.reference_ids, self.templates), self.cases.image(case.id)
        return replace(self.verifier.explain(image, profile, page=case.page, zone=case.zone), result=case.result)

    def dashboard(self, *, since: datetime | None = None) -> Dashboard:
        with self.database.reading() as connection:
            return count_work(connection, since)

    def export(self, signer: str, to: str | os.PathLike[str] | IO[bytes]) -> None:
        """Write all that is held about a signer as a ZIP archive."""
        with self.database.export_to(Path(to)) if isinstance(to, str | os.PathLike) else nullcontext(to) as file:
            write_archive(self.signers, self.cases, signer, file)

    def erase(self, signer: str, *, by: str | None = None) -> Tombstone:
        """Destroy a signer's references, templates, cases and images. Safe to repeat."""
        try:
            return erasure.erase_signer(self.database, signer_id(signer), actor(by))
        finally:
            vars(self).pop("profiles", None)

    def purge(self, older_than: timedelta, *, include_waiting: bool = False) -> int:
        """Destroy old cases with their images, and return how many. Those that wait for a person stay."""
        if not timedelta(0) <= older_than <= timedelta(days=36_500):
            raise ParaphError(f"The age must lie between 0 and 100 years, not {older_than}.")
        return erasure.purge_cases(self.database, now() - older_than, include_waiting)

    def close(self) -> None:
        self.database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
