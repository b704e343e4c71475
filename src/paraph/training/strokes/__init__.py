"""Train the default method. This needs PyTorch."""

import shutil
from collections.abc import Mapping
from pathlib import Path

from safetensors.numpy import save

from paraph.errors import ParaphError
from paraph.methods.strokes.evidence import GIST
from paraph.methods.strokes.method import FUSION, WHITENING, load_examiner
from paraph.training.job import Job
from paraph.training.strokes.fusion import fit_fusion
from paraph.training.strokes.networks import fit_networks
from paraph.training.strokes.whitening import fit_whitening
from paraph.training.trials import run_trials


def read_options(given: Mapping[str, str], steps: int | None = None, start: Path | None = None) -> None:
    if given:
        raise ParaphError(f"The strokes method takes no --set options, but was given {', '.join(given)}.")


def fit(job: Job) -> None:
    if not any(sum(len(signer.genuine) > 1 for signer in corpus) > 1 for corpus in job.learning):
        raise ParaphError("Training needs signers with two or more usable genuine signatures each.")
    fit_networks(job)
    if job.start:
        # These were fitted across several corpora, which one user's signatures cannot replace.
        for name in f"{GIST}.onnx", WHITENING, FUSION:
            shutil.copyfile(job.start / name, job.folder / name)
        return
    (job.folder / WHITENING).write_bytes(save(vars(fit_whitening(job.learning, job.seed))))
    examiner = load_examiner(job.folder)
    trials = run_trials(
        examiner, job.held_out, lambda scan, enrolled: examiner.evidence(scan.features, enrolled), seed=job.seed
    )
    (job.folder / FUSION).write_bytes(save(vars(fit_fusion(list(trials)))))
