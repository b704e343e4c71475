"""Other people's signatures, for the classifiers to tell a signer from."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from paraph.errors import ParaphError
from paraph.evaluation.corpus import Kind, read_corpus
from paraph.evaluation.inks import load_signers
from paraph.ink.find import find_ink
from paraph.ink.signature import Ink
from paraph.methods.shadow_code.method import Cohort
from paraph.methods.shadow_code.shadows import encode
from paraph.progress import track
from paraph.synthesis import Hand

GENERATED_SIGNERS = 200
FIRST_HAND = 2**62  # far from the hands that `paraph synth` gives out
MOST_SIGNERS = 1000
MOST_EACH = 5


def generate_cohort(seed: int) -> Cohort:
    hands = [Hand(FIRST_HAND + seed * GENERATED_SIGNERS + number) for number in range(GENERATED_SIGNERS)]
    return _cohort([find_ink(hand.genuine(0))] for hand in track(hands, "Generating a cohort"))


def read_cohort(source: Path) -> Cohort:
    """The first few genuine signatures of each signer of a corpus."""
    genuine = defaultdict(list)
    for sample in read_corpus(source):
        if sample.kind == Kind.GENUINE:
            genuine[sample.signer].append(sample)
    if len(genuine) > MOST_SIGNERS:
        raise ParaphError(f"A cohort takes up to {MOST_SIGNERS} signers; {source} has {len(genuine)}. List fewer.")
    chosen = [sample for samples in genuine.values() for sample in samples[:MOST_EACH]]
    inks = [signer.genuine for signer in load_signers(chosen, "Reading the cohort") if signer.genuine]
    if len(inks) < 2:
        raise ParaphError(
            f"A cohort needs usable genuine signatures of two or more signers; {source} has {len(inks)}. Add signers."
        )
    return _cohort(inks)


def _cohort(signers: Iterable[list[Ink]]) -> Cohort:
    numbers, codes = zip(*((number, encode(ink)) for number, inks in enumerate(signers) for ink in inks), strict=True)
    return Cohort(np.stack(codes), np.array(numbers, np.int32))
