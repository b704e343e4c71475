"""Enrol each signer from a few genuine signatures, and question all the rest."""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from math import ceil
from pathlib import Path

import numpy as np

from paraph.decision.result import Decision
from paraph.errors import ParaphError, UnusableImage
from paraph.evaluation.audit import Reading, repeats
from paraph.evaluation.corpus import Kind, Sample
from paraph.ink.fingerprint import packed
from paraph.judgement import describe
from paraph.model import image_digest
from paraph.profile import MAX_REFERENCES, Profile
from paraph.progress import track
from paraph.reasons import Reason
from paraph.template import Template
from paraph.verifier import Verifier

RANDOM = "random"
RANDOM_PER_DRAW = 10
STRANGERS = 200  # only these templates outlive their signer's turn, which bounds the memory
MOST_THREADS = 4

Extracted = Template | Reason


@dataclass(frozen=True)
class Protocol:
    """Each signer is enrolled `draws` times, from `references` genuine signatures picked at random."""

    references: int = 5
    draws: int = 5
    seed: int = 0

    def __post_init__(self) -> None:
        if not 1 <= self.references <= MAX_REFERENCES or self.draws < 1 or self.seed < 0:
            raise ParaphError(f"Give from 1 to {MAX_REFERENCES} references, 1 draw or more, and a seed of 0 or more.")


@dataclass(frozen=True, slots=True)
class Trial:
    """One image questioned as `signer`'s. Its `kind` is a `Kind`, or "random" for another signer's own."""

    signer: str
    draw: int
    kind: str
    path: Path
    score: float | None
    decision: Decision
    reasons: tuple[str, ...]
    references: tuple[Path, ...]


def run_protocol(
    samples: Sequence[Sample], verifier: Verifier, protocol: Protocol
) -> tuple[list[Trial], list[Reading]]:
    """Return every trial, and a reading of every image. The order of `samples` does not matter."""
    by_signer = defaultdict(list)
    for sample in sorted(samples, key=lambda sample: (sample.signer, sample.kind, sample.path)):
        by_signer[sample.signer].append(sample)
    signers = list(by_signer.values())
    _check_size(signers, protocol.references)
    first_rng, *rngs = np.random.default_rng(protocol.seed).spawn(len(signers) + 1)
    with ThreadPoolExecutor(min(os.cpu_count() or 1, MOST_THREADS)) as pool:
        chosen = _pick_strangers(signers, first_rng)
        extracted = pool.map(lambda sample: _extract(verifier, sample), chosen)
        examiner = _Examiner(verifier, protocol, dict(zip(chosen, extracted, strict=True)))
        examined = list(track(pool.map(examiner.examine, signers, rngs), "Signers", total=len(signers)))
    return [trial for trials, _ in examined for trial in trials], [one for _, readings in examined for one in readings]


@dataclass(frozen=True)
class _Examiner:
    verifier: Verifier
    protocol: Protocol
    strangers: dict[Sample, Extracted]

    def examine(self, samples: list[Sample], rng: np.random.Generator) -> tuple[list[Trial], list[Reading]]:
        images = {sample: self.strangers.get(sample) or _extract(self.verifier, sample) for sample in samples}
        readings = [_reading(sample, image) for sample, image in images.items()]
        # Left in, a copy of a reference would be a perfect genuine trial.
        for copy, original in repeats(readings).items():
            if readings[copy].sample.kind == readings[original].sample.kind:
                del images[readings[copy].sample]
        return list(self._trials(samples[0], images, rng)), readings

    def _trials(self, own: Sample, images: dict[Sample, Extracted], rng: np.random.Generator) -> Iterator[Trial]:
        usable = [(s, image) for s, image in images.items() if s.kind is Kind.GENUINE and isinstance(image, Template)]
        if len(usable) <= self.protocol.references:
            return
        others = [each for each in self.strangers.items() if each[0].signer != own.signer and each[0].name != own.name]
        for draw in range(1, self.protocol.draws + 1):
            enrolled = dict(usable[index] for index in rng.permutation(len(usable))[: self.protocol.references])
            profile, paths = self.verifier.enroll(enrolled.values()), tuple(sample.path for sample in enrolled)
            asked = [(sample.kind.value, sample, image) for sample, image in images.items() if sample not in enrolled]
            drawn = [others[index] for index in rng.permutation(len(others))[:RANDOM_PER_DRAW]]
            asked += [(RANDOM, sample, image) for sample, image in drawn]
            for kind, sample, image in asked:
                yield Trial(own.signer, draw, kind, sample.path, *self._answer(image, profile), paths)

    def _answer(self, image: Extracted, profile: Profile) -> tuple[float | None, Decision, tuple[str, ...]]:
        if isinstance(image, Reason):
            return None, Decision.UNUSABLE, (image.code,)
        result = self.verifier.verify(image, profile)
        return result.score, result.decision, tuple(reason.code for reason in result.reasons)


def _check_size(signers: Sequence[list[Sample]], references: int) -> None:
    most = max((len(_genuine(samples)) for samples in signers), default=0)
    if most <= references:
        advice = f"Give --references {most - 1}, or add images." if most > 1 else "Add genuine signatures."
        raise ParaphError(
            f"With {references} references a signer needs {references + 1} genuine signatures, "
            f"and none has more than {most}. {advice}"
        )


def _pick_strangers(signers: Sequence[list[Sample]], rng: np.random.Generator) -> list[Sample]:
    """Genuine signatures to serve as random forgeries, spread evenly over the signers."""
    chosen = [_genuine(signers[index]) for index in rng.permutation(len(signers))[:STRANGERS]]
    each = ceil(STRANGERS / len(chosen))
    return [genuine[index] for genuine in chosen for index in rng.permutation(len(genuine))[:each]]


def _genuine(samples: list[Sample]) -> list[Sample]:
    return [sample for sample in samples if sample.kind is Kind.GENUINE]


def _extract(verifier: Verifier, sample: Sample) -> Extracted:
    try:
        # A labelled image holds one signature, so the surest is the one that is meant.
        return describe(verifier.model, verifier.model.extractor.signatures(sample.path)[0])
    except UnusableImage as error:
        return error.reason


def _reading(sample: Sample, image: Extracted) -> Reading:
    if isinstance(image, Reason):
        return Reading(sample, image_digest(sample.path), None, image)
    return Reading(sample, image_digest(sample.path), packed(image.fingerprint), None)
