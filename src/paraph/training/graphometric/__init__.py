"""Train the graphometric pool on some signers, and choose its ensemble on others."""

from collections.abc import Sequence
from itertools import zip_longest

import numpy as np

from paraph.errors import ParaphError
from paraph.evaluation.inks import Signer
from paraph.ink.signature import Ink
from paraph.methods.graphometric.features import POOL, Vectors, measure
from paraph.methods.graphometric.weights import Weights, write_weights
from paraph.progress import track
from paraph.training.graphometric.ensemble import choose_ensemble
from paraph.training.graphometric.options import LEAST_TRAINING_SIGNERS, LEAST_VALIDATION_SIGNERS, Options, read_options
from paraph.training.graphometric.pairs import SAMPLES, training_pairs
from paraph.training.graphometric.pool import train_pool
from paraph.training.graphometric.signers import Measured
from paraph.training.graphometric.trials import QUESTIONED, Validation, hear
from paraph.training.job import Job

__all__ = ["fit", "read_options"]

TRAINING_SHARE = 40 / 60  # the paper's, of the signers that it does not test on

Member = tuple[int, Signer]  # with the number of the signer's corpus


def fit(job: Job) -> None:
    """With `job.start`, keep that model's SVMs and options, and only choose a new ensemble."""
    options = read_options(job.options, job.steps, job.start)
    rng = np.random.default_rng(job.seed)

    signers = _in_turns(job.learning, rng)
    training = [] if job.start else _training_signers(signers, options)
    validation = _validation_signers([each for each in signers if each not in training], options)
    if job.start:
        pool = Weights(job.start).classifiers(range(len(POOL)))
    else:
        pool = train_pool(training_pairs(_measured(training, SAMPLES, 0, rng), rng), options.folds)

    forgeries = QUESTIONED if options.validation is Validation.ALL_FORGERIES else 0
    hearings = hear(
        pool, _measured(validation, options.references + QUESTIONED, forgeries, rng), options.references, rng
    )
    trials = hearings.trials(options.references, options.reference_fusion)
    ensemble = choose_ensemble(trials, options.fitness, options.classifier_fusion, options.evolution, rng)
    write_weights(job.folder, pool, ensemble, options.texts)


def _in_turns(corpora: Sequence[Sequence[Signer]], rng: np.random.Generator) -> list[Member]:
    """Shuffle each corpus and deal from them in turn, so that any first few draw on all alike."""
    shuffled = [[(number, corpus[i]) for i in rng.permutation(len(corpus))] for number, corpus in enumerate(corpora)]
    return [member for turn in zip_longest(*shuffled) for member in turn if member]


def _training_signers(signers: Sequence[Member], options: Options) -> list[Member]:
    """Where signers are scarce, those who can validate are spared for it."""
    spared = [each for each in reversed(signers) if _can_validate(each[1], options)]
    spared = spared[: max(LEAST_VALIDATION_SIGNERS, round((1 - TRAINING_SHARE) * len(signers)))]
    spared = spared[: options.validation_signers]
    able = [each for each in signers if len(each[1].genuine) >= SAMPLES and each not in spared]
    if len(able) < LEAST_TRAINING_SIGNERS:
        raise ParaphError(
            f"The SVMs need {LEAST_TRAINING_SIGNERS} signers with {SAMPLES} genuine signatures each, and only "
            f"{len(able)} are left once others are set aside for validation and calibration. Add signers, or use "
            "--fine-tune to keep the shipped SVMs."
        )
    return able[: options.training_signers]


def _validation_signers(signers: Sequence[Member], options: Options) -> list[Member]:
    able = [each for each in signers if _can_validate(each[1], options)]
    if len(able) < LEAST_VALIDATION_SIGNERS:
        forged = options.validation is Validation.ALL_FORGERIES
        raise ParaphError(
            f"Choosing an ensemble needs {LEAST_VALIDATION_SIGNERS} signers with more than {options.references} "
            f"genuine signatures{' and some forgeries' * forged}, and only {len(able)} are left once others are set "
            f"aside. Add signers, or lower --set references=N{', or use --set validation=I' * forged}."
        )
    return able[: options.validation_signers]


def _can_validate(signer: Signer, options: Options) -> bool:
    needs_forgeries = options.validation is Validation.ALL_FORGERIES
    return len(signer.genuine) > options.references and (bool(signer.forged) or not needs_forgeries)


def _measured(signers: Sequence[Member], genuine: int, forgeries: int, rng: np.random.Generator) -> list[Measured]:
    def some(inks: Sequence[Ink], count: int) -> list[Vectors]:
        return [measure(inks[i]) for i in rng.permutation(len(inks))[:count]]

    return [
        Measured(each.name, some(each.genuine, genuine), some(each.simple, forgeries), some(each.skilled, forgeries), n)
        for n, each in track(signers, "Measuring")
    ]
