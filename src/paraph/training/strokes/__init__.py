"""Train the default method. This needs PyTorch."""

import hashlib
import shutil
from collections.abc import Mapping
from pathlib import Path

import torch
from safetensors.numpy import save
from safetensors.torch import load_file
from safetensors.torch import save as save_tensors

from paraph.errors import ParaphError
from paraph.methods.strokes.canvas import HEIGHT, WIDTH, canvas_of
from paraph.methods.strokes.method import FUSION, NETWORK, WHITENING, load_examiner
from paraph.progress import progress_bar
from paraph.training.export import export_onnx, quantise
from paraph.training.job import Job
from paraph.training.strokes.fusion import fit_fusion
from paraph.training.strokes.loop import train_network
from paraph.training.strokes.network import CellNetwork
from paraph.training.strokes.whitening import fit_whitening
from paraph.training.trials import run_trials

TRAINABLE = "network.safetensors"
STEPS, RATE = 14_200, 3e-3
FINE_TUNING_STEPS, FINE_TUNING_RATE = 500, 3e-4
SCALING_SIGNERS = 30  # of each corpus, whose canvases set the ranges of the quantised network


def read_options(given: Mapping[str, str], steps: int | None = None, start: Path | None = None) -> None:
    if given:
        raise ParaphError(f"The strokes method takes no --set options, but was given {', '.join(given)}.")


def fit(job: Job) -> None:
    _fit_network(job)
    if job.start:
        # These were fitted across several corpora, which one user's signatures cannot replace.
        for name in WHITENING, FUSION:
            shutil.copyfile(job.start / name, job.folder / name)
        return
    (job.folder / WHITENING).write_bytes(save(vars(fit_whitening(job.learning, job.seed))))
    examiner = load_examiner(job.folder)
    trials = list(run_trials(examiner, job.held_out, examiner.evidence, seed=job.seed))
    (job.folder / FUSION).write_bytes(save(vars(fit_fusion(trials))))


def _fit_network(job: Job) -> None:
    if not any(sum(len(signer.genuine) > 1 for signer in corpus) > 1 for corpus in job.learning):
        raise ParaphError("Training needs signers with two or more usable genuine signatures each.")
    torch.manual_seed(job.seed)
    network = CellNetwork()
    if job.start:
        network.load_state_dict(load_file(job.start / TRAINABLE))
    steps, rate = (job.steps or FINE_TUNING_STEPS, FINE_TUNING_RATE) if job.start else (job.steps or STEPS, RATE)
    # Named for its job, so that only the same job resumes from it.
    signers = [(each.name, len(each.genuine), len(each.forged)) for corpus in job.learning for each in corpus]
    name = hashlib.sha256(repr((signers, steps, job.seed, job.start)).encode()).hexdigest()[:16]
    job.checkpoints.mkdir(exist_ok=True)
    with progress_bar() as bar:
        task = bar.add_task("Training", total=steps)
        train_network(
            network,
            job.learning,
            steps=steps,
            rate=rate,
            seed=job.seed,
            checkpoint=job.checkpoints / f"{name}.safetensors",
            on_step=lambda step, loss: bar.update(task, completed=step, description=f"Training, loss {loss:.2f}"),
        )
    state = {name: value.contiguous() for name, value in network.state_dict().items()}
    (job.folder / TRAINABLE).write_bytes(save_tensors(state))
    export_onnx(network, torch.zeros(1, 1, HEIGHT, WIDTH), job.folder / NETWORK)
    examples = (signer.genuine[0] for corpus in job.learning for signer in corpus[:SCALING_SIGNERS])
    quantise(job.folder / NETWORK, (canvas_of(ink)[None, None] for ink in examples))
