"""Notice a signature that was presented before.

A mark finds the same place in the same file among all cases. A sketch finds the same strokes, however
they were saved or scaled, among the signer's recent cases: only there could a replay be accepted.
"""

import hashlib
import math
from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection, bindparam, insert, select

from paraph.ink.fingerprint import COPY_LIKENESS
from paraph.ink.sides import Sides
from paraph.registry.storage.schema import presentations
from paraph.template import Template

BITS = 512
RECENT_CASES = 200
# Stricter than for a copy of a reference, since a sketch is noisy and meets many more signatures.
MOST_DIFFERING_BITS = round(BITS * math.acos((1 + 2 * COPY_LIKENESS) / 3) / math.pi)

_BY_MARK = select(presentations.c.case_id).where(presentations.c.exact_hash == bindparam("mark")).limit(RECENT_CASES)
_BY_SIGNER = (
    select(presentations)
    .where(presentations.c.signer == bindparam("signer"))
    .order_by(presentations.c.case_id.desc())
    .limit(RECENT_CASES)
)
_POSITIONS = select(presentations.c.position).where(presentations.c.case_id == bindparam("case"))


class Lookout:
    """Serves one write transaction."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def present(self, case: int, signers: Sequence[str], mark: bytes, sketch: bytes) -> set[int]:
        """Remember a signature, and return the cases that had it before."""
        like = set(self._connection.scalars(_BY_MARK, {"mark": mark}))
        is_known = case in like
        for signer in signers:
            rows = [row for row in self._connection.execute(_BY_SIGNER, {"signer": signer}) if row.perceptual_hash]
            sketches = _words(b"".join(row.perceptual_hash for row in rows))
            differing = np.bitwise_count(sketches ^ _words(sketch)).sum(axis=1)
            like |= {rows[index].case_id for index in np.flatnonzero(differing <= MOST_DIFFERING_BITS)}
        if signers and not is_known:
            position = max(self._connection.scalars(_POSITIONS, {"case": case}), default=-1) + 1
            row: dict[str, Any] = {"case_id": case, "position": position, "exact_hash": mark, "perceptual_hash": sketch}
            self._connection.execute(insert(presentations), [row | {"signer": signer} for signer in signers])
        return like


def mark_of(image: str, page: int, box: Sides) -> bytes:
    return hashlib.sha256(f"{image} {page} {box}".encode()).digest()[:16]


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
