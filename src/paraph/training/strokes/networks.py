"""Train the networks in turn, and save them for verification and for fine-tuning."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file, save
from torch import nn

from paraph.methods.strokes.anchors import survey
from paraph.methods.strokes.canvas import canvas_of
from paraph.methods.strokes.evidence import ANCHORS, CELLS, GIST
from paraph.methods.strokes.gist import thumbnail_of
from paraph.methods.strokes.outline import trace_outline
from paraph.progress import progress_bar
from paraph.training.export import export_onnx, quantise
from paraph.training.job import Job
from paraph.training.strokes.anchor_network import AnchorNetwork
from paraph.training.strokes.batches import Batches
from paraph.training.strokes.canvases import canvases
from paraph.training.strokes.cell_network import CellNetwork
from paraph.training.strokes.contests import Contests
from paraph.training.strokes.generated import generated_signers
from paraph.training.strokes.gist_network import GistNetwork
from paraph.training.strokes.loop import Lesson, train_network
from paraph.training.strokes.pairs import Pairs
from paraph.training.strokes.surveys import Surveys

STEPS, FINE_TUNING_STEPS = 14_000, 500
RATES, FINE_TUNING_RATE = {CELLS: 3e-3, ANCHORS: 4e-3, GIST: 6e-3}, 3e-4
STEPS_A_GENERATED_SIGNER = 20
SCALING_SIGNERS = 30  # of each corpus, whose pictures set the ranges of a quantised network


def fit_networks(job: Job) -> None:
    """Fine-tuning leaves the gist alone."""
    steps = job.steps or (FINE_TUNING_STEPS if job.start else STEPS)
    generated = [] if job.start else generated_signers(steps // STEPS_A_GENERATED_SIGNER)
    inks = [signer.genuine[0] for corpus in job.learning for signer in corpus[:SCALING_SIGNERS]]

    cells = _trained(job, CELLS, CellNetwork, Contests(Batches(job.learning, generated), canvases), steps)
    _export_quantised(cells, [canvas_of(ink) for ink in inks], job.folder / f"{CELLS}.onnx")

    anchors = _trained(job, ANCHORS, AnchorNetwork, Contests(Batches(job.learning, generated), Surveys()), steps)
    export_onnx(anchors, torch.from_numpy(survey(trace_outline(inks[0]))[None]), job.folder / f"{ANCHORS}.onnx")

    for view, network in (CELLS, cells), (ANCHORS, anchors):
        weights = {name: value.contiguous() for name, value in network.state_dict().items()}
        (job.folder / f"{view}.safetensors").write_bytes(save(weights))

    if not job.start:
        gist = _trained(job, GIST, GistNetwork, Pairs(job.learning, generated), steps)
        _export_quantised(gist, [thumbnail_of(ink) for ink in inks], job.folder / f"{GIST}.onnx")


def _export_quantised(network: nn.Module, pictures: Sequence[np.ndarray], path: Path) -> None:
    examples = [picture[None, None] for picture in pictures]
    export_onnx(network, torch.from_numpy(examples[0]), path)
    quantise(path, examples)


def _trained(job: Job, view: str, kind: type[nn.Module], lesson: Lesson, steps: int) -> nn.Module:
    torch.manual_seed(job.seed)
    network, file = kind(), f"{view}.safetensors"
    if job.start:
        network.load_state_dict(load_file(job.start / file))
    # Named for its job, so that only the same job resumes from it.
    signers = [(each.name, len(each.genuine), len(each.forged)) for corpus in job.learning for each in corpus]
    name = hashlib.sha256(repr((signers, steps, job.seed, job.start)).encode()).hexdigest()[:16]
    job.checkpoints.mkdir(exist_ok=True)
    with progress_bar() as bar:
        task = bar.add_task(f"Learning {view}", total=steps)
        train_network(
            network,
            lesson,
            steps=steps,
            rate=FINE_TUNING_RATE if job.start else RATES[view],
            seed=job.seed,
            checkpoint=job.checkpoints / f"{name}-{file}",
            on_step=lambda step, loss: bar.update(
                task, completed=step, description=f"Learning {view}, loss {loss:.2f}"
            ),
        )
    return network
