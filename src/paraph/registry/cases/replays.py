"""Replay detection: notice a signature that an earlier case of the same signer had.

An exact hash finds the same place in the same file. For any other scan, perceptual hashes shortlist a few of all
the signer's cases, and the check for copies decides. A purge leaves only a SimHash, which knows whole, clean scans.
"""

import hashlib
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from sqlalchemy import Connection, bindparam, delete, func, insert, select, update

from paraph.decision.copies import find_copy
from paraph.decision.copies.hashing import perceptual_hash, shortlist
from paraph.ink.centre_line import CentreLine
from paraph.ink.fingerprint import SIMHASH_BYTES, alike_simhashes, simhash
from paraph.ink.sides import Sides
from paraph.registry.storage.schema import cases, centre_lines, presentations
from paraph.template import Template

Place = tuple[int, int]  # a case, and a signature's position in it

MIN_SHORTLIST, MAX_SHORTLIST, CASES_PER_EXTRA = 8, 24, 100
MIN_EVIDENCE = 3.0  # more than for a copy of a reference, since this is the likeliest of many
MAX_EXACT_MATCHES = 200

_SAME_FILE = (
    select(presentations.c.case_id)
    .where(presentations.c.exact_hash == bindparam("exact"))
    .order_by(presentations.c.case_id)
    .limit(MAX_EXACT_MATCHES)
)
_OF_SIGNER = select(*presentations.c["case_id", "position", "perceptual_hash"]).where(
    presentations.c.signer == bindparam("signer")
)
_OF_CASE = select(*presentations.c["signer", "position", "exact_hash"]).where(
    presentations.c.case_id == bindparam("case")
)
_LINES = select(*centre_lines.c["case_id", "position", "data"]).where(
    centre_lines.c.case_id.in_(bindparam("cases", expanding=True))
)


@dataclass(frozen=True, repr=False)
class Trace:
    """What is kept of a questioned signature: its SimHash and perceptual hash end to end, and its centre line."""

    hashes: bytes
    centre_line: bytes

    @classmethod
    def of(cls, template: Template) -> "Trace":
        line = template.centre_line
        return cls(simhash(template.fingerprint) + perceptual_hash(line), line.to_bytes())


class ReplayDetector:
    """Serves one write transaction, and remembers what it is shown in it."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._hashes: dict[str, dict[Place, bytes]] = {}
        self._new_lines: dict[Place, bytes] = {}

    def present(self, case: int, signers: Sequence[str], exact: bytes, trace: Trace) -> set[int]:
        """Remember a signature of `case`, and return other cases that have it."""
        others = set(self._connection.scalars(_SAME_FILE, {"exact": exact})) - {case}
        if min(others, default=case) >= case:
            hashes = {place: each for signer in signers for place, each in self._hashes_of(signer).items()}
            others.update(self._same_strokes(trace, {place: hashes[place] for place in hashes if place[0] != case}))
        self._remember(case, signers, exact, trace)
        return others

    def store(self) -> None:
        """Call it once the cases are in the log."""
        if self._new_lines:
            self._connection.execute(insert(centre_lines), [line_row(*each) for each in self._new_lines.items()])

    def _hashes_of(self, signer: str) -> dict[Place, bytes]:
        if signer not in self._hashes:
            rows = self._connection.execute(_OF_SIGNER, {"signer": signer}).all()
            self._hashes[signer] = {(case, position): hashes for case, position, hashes in rows if hashes}
        return self._hashes[signer]

    def _same_strokes(self, trace: Trace, hashes: dict[Place, bytes]) -> Iterator[int]:
        purged = [place for place, each in hashes.items() if len(each) == SIMHASH_BYTES]
        for index in alike_simhashes(trace.hashes[:SIMHASH_BYTES], [hashes.pop(place) for place in purged]):
            yield purged[index][0]
        places, stored = list(hashes), [each[SIMHASH_BYTES:] for each in hashes.values()]
        count = min(MIN_SHORTLIST + len(stored) // CASES_PER_EXTRA, MAX_SHORTLIST)
        forms, likeliest = shortlist(CentreLine.from_bytes(trace.centre_line), stored, count)
        originals = self._lines([places[index] for index in likeliest])
        for line in forms:
            while copy := find_copy(line, [original for _, original in originals], MIN_EVIDENCE):
                yield originals.pop(copy.index)[0]

    def _lines(self, places: Sequence[Place]) -> list[tuple[int, CentreLine]]:
        rows = self._connection.execute(_LINES, {"cases": [case for case, _ in places]}) if places else ()
        stored = {(case, position): data for case, position, data in rows} | self._new_lines
        return [(place[0], CentreLine.from_bytes(stored[place])) for place in places if place in stored]

    def _remember(self, case: int, signers: Sequence[str], exact: bytes, trace: Trace) -> None:
        """A case that is scored again keeps its earlier signatures, and may name other signers."""
        known = self._connection.execute(_OF_CASE, {"case": case}).all()
        same = {row.signer for row in known if row.exact_hash == exact}
        if new := [signer for signer in dict.fromkeys(signers) if signer not in same]:
            position = max((row.position for row in known), default=-1) + 1
            row = {"case_id": case, "position": position, "exact_hash": exact, "perceptual_hash": trace.hashes}
            self._connection.execute(insert(presentations), [row | {"signer": signer} for signer in new])
            self._new_lines[case, position] = trace.centre_line
            for signer in self._hashes.keys() & new:
                self._hashes[signer][case, position] = trace.hashes


def exact_hash(image: str, page: int, box: Sides) -> bytes:
    return hashlib.sha256(f"{image} {page} {box}".encode()).digest()[:16]


def line_row(place: Place, centre_line: bytes) -> dict[str, object]:
    return {"case_id": place[0], "position": place[1], "data": centre_line}


def keep_only_simhashes(connection: Connection, purged: Collection[int]) -> None:
    shortened = func.substr(presentations.c.perceptual_hash, 1, SIMHASH_BYTES)
    connection.execute(
        update(presentations).where(presentations.c.case_id.in_(purged)).values(perceptual_hash=shortened)
    )


def forget_other_signatures(connection: Connection, case: int, kept: Collection[tuple[int, Sides]]) -> None:
    """Delete what is kept of a case's signatures, those of its earlier files too, but for these pages and boxes."""
    content = connection.scalar(select(cases.c.content).where(cases.c.id == case))
    hashes = {exact_hash(str(content), page, box) for page, box in kept}
    positions = [row.position for row in connection.execute(_OF_CASE, {"case": case}) if row.exact_hash in hashes]
    for table in (presentations, centre_lines):
        connection.execute(delete(table).where(table.c.case_id == case, table.c.position.not_in(positions)))
