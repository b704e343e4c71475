"""Other people's signatures, for the classifiers to tell a signer from."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from paraph.errors import ParaphError
from paraph.evaluation.corpus import Sample, genuine_by_signer, read_corpus
from paraph.evaluation.inks import load_signers
from paraph.ink.find import find_ink
from paraph.ink.signature import Ink
from paraph.methods.shadow_code.method import Cohort
from paraph.methods.shadow_code.shadows import encode
from paraph.progress import track
from paraph.synthesis import Hand

GENERATED_SIGNERS = 200
FIRST_HAND = 2**62  # far from the hands that `paraph synth` gives out
LEAST_SIGNERS, MOST_SIGNERS = 2, 1000
MOST_EACH = 5


def generate_cohort(seed: int) -> Cohort:
    hands = [Hand(FIRST_HAND + seed * GENERATED_SIGNERS + number) for number in range(GENERATED_SIGNERS)]
    return _cohort([find_ink(hand.genuine(0))] for hand in track(hands, "Generating a cohort"))


def list_cohort(source: Path) -> list[Sample]:
    """The first few genuine signatures of each signer of a corpus."""
    signers = genuine_by_signer(read_corpus(source))
    if not LEAST_SIGNERS <= len(signers) <= MOST_SIGNERS:
        raise ParaphError(
            f"A cohort takes genuine signatures of {LEAST_SIGNERS} to {MOST_SIGNERS} signers, and {source} has "
            f"{len(signers)}. List {'fewer' if len(signers) > MOST_SIGNERS else 'more'}."
        )
    return [sample for own in signers for sample in own[:MOST_EACH]]


def read_cohort(samples: Sequence[Sample]) -> Cohort:
    signers = load_signers(samples, "Reading the cohort")
    inks = [signer.genuine for signer in signers if signer.genuine]
    if len(inks) < LEAST_SIGNERS:
        example = next(signer.unusable[0] for signer in signers if not signer.genuine)
        raise ParaphError(
            f"A cohort needs usable signatures of {LEAST_SIGNERS} signers, and this one has {len(inks)}: "
            f"{example.path}, for one, holds no readable signature. Replace it, or add signers."
        )
    return _cohort(inks)


def _cohort(signers: Iterable[list[Ink]]) -> Cohort:
    numbers, codes = zip(*((number, encode(ink)) for number, inks in enumerate(signers) for ink in inks), strict=True)
    return Cohort(np.stack(codes), np.array(numbers, np.int32))
