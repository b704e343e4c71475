"""Notice an item that was presented before: by its signature, its file or its serial."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from sqlalchemy import Connection, bindparam, insert, select

from paraph.decision.result import Decision
from paraph.reasons import Reason
from paraph.registry.cases.replays import ReplayDetector, exact_hash
from paraph.registry.cases.submission import Submission, digest_of
from paraph.registry.paging import in_steps
from paraph.registry.records import Case
from paraph.registry.storage.schema import cases, item_digests

if TYPE_CHECKING:
    from paraph.registry.cases.scoring import Verdict

SEEN_BEFORE, DUPLICATE_SERIAL = "seen_before", "duplicate_serial"

_HOLDERS = select(item_digests).where(item_digests.c.digest.in_(bindparam("digests", expanding=True)))
_UNPAID = select(cases.c.id).where(
    cases.c.id.in_(bindparam("ids", expanding=True)), cases.c.outcome.is_distinct_from(Decision.ACCEPT.value)
)


class Repeats:
    """Serves one write transaction, and remembers what it is shown in it."""

    def __init__(self, connection: Connection, scored: Iterable[tuple[Submission, "Verdict"]]) -> None:
        self._connection, self._replays = connection, ReplayDetector(connection)
        digests = {each for asked, verdict in scored for each in (*_serial(asked), *_files(asked, verdict))}
        self._holders = _holders(connection, digests)
        self._new_digests: list[dict[str, object]] = []

    def doubts(self, number: int, asked: Submission, verdict: "Verdict", *, same_file: bool) -> Iterator[Reason]:
        """`same_file` says that case `number` was scored on this file before, so later cases may be its repeats."""
        like = {case for digest in _files(asked, verdict) for case in self._holders[digest]}
        for each, trace in zip(verdict.signatures, verdict.traces, strict=True):
            exact = exact_hash(str(asked.content), each.page, each.box)
            like |= self._replays.present(number, asked.named, exact, trace)
        if earlier := self._first(like, number, same_file):
            yield Reason(SEEN_BEFORE, f"This very signature was presented before, in case {earlier}.")
        for digest in _serial(asked):
            if earlier := self._first(self._holders[digest], number, same_file):
                yield Reason(DUPLICATE_SERIAL, f"Case {earlier} has the same routing number, account and serial.")
            if number not in self._holders[digest]:
                self._holders[digest].add(number)
                self._new_digests.append({"digest": digest, "case_id": number})

    def store(self) -> None:
        """Call it once the cases are in the log."""
        self._replays.store()
        if self._new_digests:
            self._connection.execute(insert(item_digests), self._new_digests)

    def _first(self, like: Collection[int], number: int, same_file: bool) -> int | None:
        others = set(like) - {number}
        if same_file and others and min(others) > number:
            for step in in_steps(sorted(others)):
                others -= set(self._connection.scalars(_UNPAID, {"ids": step}))
        return min(others, default=None)


def keep_file_digests(connection: Connection, doomed: Iterable[tuple[Case, str | None]]) -> None:
    """Before cases are purged, each given with its file's digest: so that none of them can be paid again."""
    wanted = {
        (digest, case.id)
        for case, content in doomed
        if not case.superseded_by
        for digest in _file_digests(content, [each.page for each in case.signatures] or [case.page or 1], case.signers)
    }
    held = _holders(connection, {digest for digest, _ in wanted})
    if rows := [{"digest": digest, "case_id": number} for digest, number in wanted if number not in held[digest]]:
        connection.execute(insert(item_digests), rows)


def _holders(connection: Connection, digests: Iterable[bytes]) -> defaultdict[bytes, set[int]]:
    holders = defaultdict(set)
    for step in in_steps(digests):
        for row in connection.execute(_HOLDERS, {"digests": step}):
            holders[row.digest].add(row.case_id)
    return holders


def _serial(asked: Submission) -> list[bytes]:
    return [digest_of(("serial", *asked.serial))] if asked.serial else []


def _files(asked: Submission, verdict: "Verdict") -> set[bytes]:
    return _file_digests(asked.content, [each.page for each in verdict.signatures], asked.named)


def _file_digests(content: str | None, pages: Iterable[int], signers: Sequence[str]) -> set[bytes]:
    """Other pages, and other people's lines on a sheet, are other items."""
    return {digest_of(("file", content, page, signer)) for page in pages for signer in signers or [""] if content}
