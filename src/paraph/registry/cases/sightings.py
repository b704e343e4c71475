"""Notice a signature that was presented before.

A mark finds the same place in the same file among all cases. A sketch finds the same strokes, however
they were saved or scaled, among the signer's recent cases: only there could a replay be accepted.
"""

import hashlib
import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection, bindparam, select

from paraph.decision.result import Result
from paraph.ink.fingerprint import COPY_LIKENESS
from paraph.registry.storage.schema import case_signers
from paraph.template import Template

BITS = 512
RECENT_CASES = 200
# Stricter than for a copy of a reference, since a sketch is noisy and meets many more signatures.
MOST_DIFFERING_BITS = round(BITS * math.acos((1 + 2 * COPY_LIKENESS) / 3) / math.pi)

_SIGHTINGS = select(*case_signers.c["case_id", "item", "sketch"])
_BY_MARK = _SIGHTINGS.where(case_signers.c.mark == bindparam("mark")).limit(RECENT_CASES)
_BY_SIGNER = (
    _SIGHTINGS.where(case_signers.c.signer == bindparam("signer"), case_signers.c.sketch.is_not(None))
    .order_by(case_signers.c.case_id.desc())
    .limit(RECENT_CASES)
)


@dataclass(frozen=True)
class Sighting:
    """Sightings with the same `item` are one row of a batch scored anew, and no repeat of each other."""

    case: int
    signers: Sequence[str]
    item: bytes | None
    image: str
    mark: bytes
    sketch: bytes


class Lookout:
    """Serves one write transaction, and remembers what it is shown in it."""

    def __init__(self, connection: Connection, stored_images: Collection[str]) -> None:
        self._connection, self._stored_images = connection, stored_images
        self._marks: dict[bytes, int] = {}
        self._recent: dict[str, tuple[list, bytearray]] = {}

    def earlier_case(self, new: Sighting) -> int | None:
        earlier = self._same_file(new) or self._same_strokes(new)
        self._marks.setdefault(new.mark, new.case)
        for signer in new.signers:
            rows, sketches = self._recent_of(signer)
            rows.append((new.case, new.item, new.sketch))
            sketches += new.sketch
        return earlier

    def _same_file(self, new: Sighting) -> int | None:
        if new.image in self._stored_images:
            with self._connection.execute(_BY_MARK, {"mark": new.mark}) as rows:
                for case, item, _ in rows:
                    if not item or item != new.item:
                        return case
        return self._marks.get(new.mark)

    def _same_strokes(self, new: Sighting) -> int | None:
        for signer in new.signers:
            rows, sketches = self._recent_of(signer)
            differing = np.bitwise_count(_words(sketches) ^ _words(new.sketch)).sum(axis=1)
            for index in np.flatnonzero(differing <= MOST_DIFFERING_BITS):
                case, item, _ = rows[index]
                if not item or item != new.item:
                    return case
        return None

    def _recent_of(self, signer: str) -> tuple[list, bytearray]:
        """The signer's sightings, and their sketches end to end."""
        if signer not in self._recent:
            rows = list(self._connection.execute(_BY_SIGNER, {"signer": signer}).all())
            self._recent[signer] = rows, bytearray().join([row[2] for row in rows])
        return self._recent[signer]


def mark_of(image: str, result: Result) -> bytes:
    return hashlib.sha256(f"{image} {result.page} {result.box}".encode()).digest()[:16]


def sketch_of(template: Template) -> bytes:
    """The signs of random projections: two sketches differ in proportion to the angle between fingerprints."""
    fingerprint = template.fingerprint
    # Flipping signs at random and then a Fourier transform projects as a random matrix would, but faster.
    projections = np.fft.rfft(fingerprint * _signs(len(fingerprint))).real[:BITS]
    return np.packbits(projections > 0).tobytes()


@cache
def _signs(count: int) -> NDArray[np.float32]:
    noise = np.frombuffer(hashlib.shake_128(b"paraph").digest(count), np.uint8)  # the same in every version
    return np.where(noise < 128, 1, -1).astype(np.float32)


def _words(sketches: bytes | bytearray) -> NDArray[np.uint64]:
    return np.frombuffer(sketches, np.uint64).reshape(-1, BITS // 64)
