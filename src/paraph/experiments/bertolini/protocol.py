"""The size of the experiment, and which signers train, validate and test."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from paraph.errors import ParaphError, UnusableImage
from paraph.evaluation.corpus import Kind, Sample
from paraph.ink.find import find_ink
from paraph.methods.graphometric.features import Vectors, measure
from paraph.progress import track
from paraph.training.graphometric.genetic import Evolution
from paraph.training.graphometric.pairs import SAMPLES
from paraph.training.graphometric.pool import FOLDS
from paraph.training.graphometric.signers import Measured
from paraph.training.graphometric.trials import QUESTIONED

Files = dict[Kind, list[Sample]]

BASE_REFERENCES = 5  # for the single classifiers
LEAST_IN_A_PART = 2


@dataclass(frozen=True)
class Protocol:
    """The defaults are the paper's. Two fifths of the `signers` train, one fifth validates and two fifths test."""

    signers: int = 100
    least_signers: int = 100
    references: tuple[int, ...] = (3, 5, 7, 9, 11, 13, 15)
    replications: int = 10
    folds: int = FOLDS
    evolution: Evolution = field(default_factory=Evolution)


QUICK = Protocol(25, 8, (3, BASE_REFERENCES), replications=2, folds=2, evolution=Evolution(generations=20))


@dataclass(frozen=True, eq=False)
class Split:
    training: list[Measured]
    validation: list[Measured]
    test: list[Measured]
    unusable: int

    def left_out(self, references: int) -> tuple[int, ...]:
        """How many validation signers, and how many test signers, have no genuine signature left to question."""
        return tuple(sum(len(each.genuine) <= references for each in part) for part in (self.validation, self.test))


def split_corpus(samples: Sequence[Sample], protocol: Protocol, rng: np.random.Generator) -> Split:
    """Draw the signers, and measure only those of their images that the protocol uses."""
    training, validation, test = _draw(_by_signer(samples, rng), protocol)
    most = max(protocol.references)
    _check_references([[len(files[Kind.GENUINE]) for files in part] for part in (validation, test)], most)

    unusable: list[Sample] = []
    wanted = [(files, SAMPLES, 0) for files in training]
    wanted += [(files, most + QUESTIONED, QUESTIONED) for files in validation + test]
    measured = [_measure(*each, unusable) for each in track(wanted, "Measuring")]
    parts = measured[len(training) : -len(test)], measured[-len(test) :]
    _check_references([[len(each.genuine) for each in part] for part in parts], most)  # less the unusable images
    return Split(measured[: len(training)], *parts, len(unusable))


def _by_signer(samples: Sequence[Sample], rng: np.random.Generator) -> list[Files]:
    """The signers and their files in a random order that does not depend on the order given."""
    ordered = sorted(samples, key=lambda sample: (sample.signer, sample.path))
    signers: dict[str, Files] = {sample.signer: defaultdict(list) for sample in ordered}
    for index in rng.permutation(len(ordered)):
        signers[ordered[index].signer][ordered[index].kind].append(ordered[index])
    files = list(signers.values())
    return [files[index] for index in rng.permutation(len(files))]


def _draw(signers: Sequence[Files], protocol: Protocol) -> tuple[list[Files], list[Files], list[Files]]:
    able = [files for files in signers if len(files[Kind.GENUINE]) >= SAMPLES]
    advice = "Give a larger corpus or more manifests" + ("." if protocol is QUICK else ", or use --quick.")
    if len(able) < protocol.least_signers:
        raise ParaphError(
            f"This protocol needs {protocol.least_signers} signers with {SAMPLES} or more genuine signatures each, "
            f"and the corpus has {len(able)}. {advice}"
        )
    total = min(len(able), protocol.signers)
    training = test = round(0.4 * total)
    questioned = total - training
    forged = [files for files in able if files[Kind.SKILLED] or files[Kind.SIMPLE]]
    if len(forged) < questioned:
        raise ParaphError(
            f"This protocol needs skilled or simple forgeries of {questioned} signers, to validate and test on, "
            f"and the corpus has them for {len(forged)}. {advice}"
        )
    rest = [files for files in able if files not in forged[:questioned]]
    return rest[:training], forged[test:questioned], forged[:test]


def _check_references(genuine_counts: Sequence[Sequence[int]], most: int) -> None:
    enough = min(sum(count > most for count in part) for part in genuine_counts)
    if enough < LEAST_IN_A_PART:
        raise ParaphError(
            f"For {most} references, {LEAST_IN_A_PART} of the validation signers and {LEAST_IN_A_PART} of the test "
            f"signers need {most + 1} or more genuine signatures each, and one of the two groups has {enough} such. "
            f"Add genuine signatures{'' if most == max(QUICK.references) else ', or use --quick'}."
        )


def _measure(files: Files, genuine: int, forgeries: int, unusable: list[Sample]) -> Measured:
    def first(kind: Kind, count: int) -> list[Vectors]:
        vectors: list[Vectors] = []
        for sample in files[kind]:
            if len(vectors) == count:
                break
            try:
                vectors.append(measure(find_ink(sample.path)))
            except UnusableImage:
                unusable.append(sample)
        return vectors

    own, example = first(Kind.GENUINE, genuine), files[Kind.GENUINE][0]
    if len(own) < SAMPLES:
        raise ParaphError(
            f"Signer {example.signer} has {len(own)} usable genuine signatures and needs {SAMPLES}: "
            f"{unusable[-1].path}, for one, holds no readable signature. Replace it, or leave the signer out."
        )
    return Measured(example.name, own, first(Kind.SIMPLE, forgeries), first(Kind.SKILLED, forgeries))
