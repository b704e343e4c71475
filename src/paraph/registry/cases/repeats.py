"""Notice an item that was presented before: by its signature, its file or its serial."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from sqlalchemy import Connection, Row, bindparam, select

from paraph.decision.result import Decision
from paraph.reasons import Reason
from paraph.registry.cases import digests
from paraph.registry.cases.replays import ReplayDetector, exact_hash
from paraph.registry.cases.submission import Submission, digest_of
from paraph.registry.paging import in_steps
from paraph.registry.records import Case, Revision
from paraph.registry.storage.rows import load_cases
from paraph.registry.storage.schema import cases

if TYPE_CHECKING:
    from paraph.registry.cases.scoring import Verdict

REPEATS = SEEN_BEFORE, DUPLICATE_SERIAL = "seen_before", "duplicate_serial"

# They have no signature to be known by.
_PAID_UNREAD = select(*cases.c["id", "image", "page", "zone", "signers"]).where(
    cases.c.image.in_(bindparam("images", expanding=True)),
    cases.c.decision == Decision.UNUSABLE.value,
    cases.c.outcome == Decision.ACCEPT.value,
)


class Repeats:
    """Serves one write transaction, and remembers what it is shown in it."""

    def __init__(self, connection: Connection, scored: Sequence[tuple[Submission, "Verdict"]]) -> None:
        self._connection, self._replays = connection, ReplayDetector(connection)
        wanted = {each for asked, verdict in scored for each in (*_serial(asked), *_files(asked, verdict))}
        self._holders = digests.holders(connection, wanted)
        self._paid_unread = connection.execute(_PAID_UNREAD, {"images": [each.content for each, _ in scored]}).all()
        self._new_digests: list[tuple[bytes, int]] = []

    def doubts(self, number: int, asked: Submission, verdict: "Verdict", *, same_file: bool) -> Iterator[Reason]:
        """`same_file` says that case `number` was scored on this file before, so later cases may be its repeats."""
        like = {case for digest in _files(asked, verdict) for case in self._holders[digest]}
        like |= {row.id for row in self._paid_unread if _may_be(row, asked)}
        for each, trace in zip(verdict.signatures, verdict.traces, strict=True):
            exact = exact_hash(str(asked.content), each.page, each.box)
            signers = (*asked.named, *filter(None, [each.likely_signer]))
            like |= self._replays.present(number, signers, exact, trace)
        if earlier := self._first(like, number, same_file):
            yield Reason(SEEN_BEFORE, f"This very signature was presented before, in case {earlier}.")
        for digest in _serial(asked):
            if earlier := self._first(self._holders[digest], number, same_file):
                yield Reason(DUPLICATE_SERIAL, f"Case {earlier} has the same routing number, account and serial.")
            if number not in self._holders[digest]:
                self._holders[digest].add(number)
                self._new_digests.append((digest, number))

    def store(self) -> None:
        """Call it once the cases are in the log."""
        self._replays.store()
        digests.keep(self._connection, self._new_digests)

    def _first(self, like: Collection[int], number: int, same_file: bool) -> int | None:
        others = set(like) - {number}
        if same_file and others and min(others) > number:
            for step in in_steps(sorted(others)):
                later = load_cases(self._connection, select(cases).where(cases.c.id.in_(step)))
                others -= {case.id for case in later if _is_unpaid_repeat(case)}
        return min(others, default=None)


def keep_file_digests(connection: Connection, doomed: Iterable[tuple[Case, str | None]]) -> None:
    """Before cases are purged, each given with its file's digest: so that none of them can be paid again."""
    wanted = {
        (digest, case.id)
        for case, content in doomed
        if not case.superseded_by
        for digest in _file_digests(content, [each.page for each in case.signatures] or [case.page or 1], case.signers)
    }
    digests.keep(connection, wanted)


def _may_be(case: Row, asked: Submission) -> bool:
    places = (case.page, asked.page), (case.zone and tuple(case.zone), asked.zone)
    is_same_place = all(first == second or None in (first, second) for first, second in places)
    is_for_others = case.signers and asked.named and not set(case.signers) & set(asked.named)
    return case.image == asked.content and is_same_place and not is_for_others


def _is_unpaid_repeat(case: Case) -> bool:
    """Whether it was rejected, or was flagged on a file on which it was never accepted."""
    versions: list[Case | Revision] = [*case.history, case]
    flagged = {each.image for each in versions if any(reason.code in REPEATS for reason in each.result.reasons)}
    paid = {each.image for each in versions if each.outcome == Decision.ACCEPT}
    return case.outcome == Decision.REJECT or bool(flagged - paid)


def _serial(asked: Submission) -> list[bytes]:
    return [digest_of(("serial", *asked.serial))] if asked.serial else []


def _files(asked: Submission, verdict: "Verdict") -> set[bytes]:
    return _file_digests(asked.content, [each.page for each in verdict.signatures], asked.named)


def _file_digests(content: str | None, pages: Iterable[int], signers: Sequence[str]) -> set[bytes]:
    """Other pages, and other people's lines on a sheet, are other items."""
    return {digest_of(("file", content, page, signer)) for page in pages for signer in signers or [""] if content}
