"""What would make a corpus's figures mislead: unusable images, duplicates, and signers known to the model."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from paraph.evaluation.copies import find_copies
from paraph.evaluation.corpus import Sample
from paraph.model import Model
from paraph.reasons import Reason


@dataclass(frozen=True, eq=False)
class Reading:
    """The little that is kept of an image: its `fingerprint` or, if it was unusable, its `fault`."""

    sample: Sample
    digest: int
    fingerprint: NDArray[np.int8] | None
    fault: Reason | None


@dataclass(frozen=True)
class Unusable:
    path: Path
    signer: str
    kind: str
    reason: Reason


@dataclass(frozen=True)
class Duplicate:
    """`identical` files have the same bytes; the others hold the same signature, saved or scaled anew."""

    path: Path
    original: Path
    identical: bool
    same_label: bool


@dataclass(frozen=True)
class Audit:
    unusable: tuple[Unusable, ...]
    duplicates: tuple[Duplicate, ...]
    trained_on: tuple[str, ...]


def audit(readings: Sequence[Reading], model: Model) -> Audit:
    seen = set(model.seen_images().tolist())
    return Audit(
        tuple(Unusable(r.sample.path, r.sample.signer, r.sample.kind, r.fault) for r in readings if r.fault),
        tuple(_duplicate(readings[copy], readings[original]) for copy, original in sorted(repeats(readings).items())),
        tuple(sorted({reading.sample.signer for reading in readings if reading.digest in seen})),
    )


def repeats(readings: Sequence[Reading]) -> dict[int, int]:
    """For each reading that repeats an earlier one, the index of that one.

    One file listed for several signers, as one's genuine signature and another's forgery, is no repeat.
    """
    firsts: dict[int, int] = {}
    found, distinct, fingerprints = {}, [], []
    for index, reading in enumerate(readings):
        if reading.fingerprint is None:
            continue
        first = firsts.setdefault(reading.digest, index)
        if first == index:
            distinct.append(index)
            fingerprints.append(reading.fingerprint)
        elif not _is_lent(reading.sample, readings[first].sample):
            found[index] = first
    return found | {distinct[copy]: distinct[original] for copy, original in find_copies(fingerprints).items()}


def _is_lent(one: Sample, other: Sample) -> bool:
    both_genuine = one.kind == other.kind == "genuine"
    return one.path == other.path and one.signer != other.signer and not both_genuine


def _duplicate(copy: Reading, original: Reading) -> Duplicate:
    same_label = (copy.sample.signer, copy.sample.kind) == (original.sample.signer, original.sample.kind)
    return Duplicate(copy.sample.path, original.sample.path, copy.digest == original.digest, same_label)
