"""Train the locator from labelled pages and generated ones."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch

from paraph.errors import ParaphError
from paraph.evaluation.corpus import read_corpus
from paraph.images import open_document
from paraph.ink.signature import Pixels
from paraph.progress import track
from paraph.synthesis import Hand
from paraph.training.export import export_onnx
from paraph.training.locator.labels import read_labels
from paraph.training.locator.marks import Marks, cut_out
from paraph.training.locator.network import LocatorNetwork, locator_loss
from paraph.training.locator.pages import read_sheet, signatures_on
from paraph.training.locator.sheet import Sheet
from paraph.training.locator.windows import HEIGHT, WIDTH, Windows
from paraph.training.optimiser import Optimiser

BATCH = 12
RATE = 6e-3
SIGNATURES_PER_CORPUS = 300
GENERATED_HANDS = 150


def train_locator(pages: Path, corpora: Sequence[Path], out: Path, *, steps: int, hold_out: int, seed: int) -> None:
    """Write the network to `out`. Every `hold_out`-th page is left out; 0 leaves none out."""
    rng = np.random.default_rng(seed)
    torch.manual_seed(seed)
    labels = [each for number, each in enumerate(read_labels(pages).items(), 1) if not hold_out or number % hold_out]
    if not labels:
        raise ParaphError("--hold-out 1 leaves no page to learn from. Give 0, or 2 or more.")
    out.parent.mkdir(parents=True, exist_ok=True)
    sheets = [read_sheet(path, boxes) for path, boxes in track(labels, "Reading pages")]
    network = LocatorNetwork()
    _fit(network, Windows(sheets, _marks(sheets, corpora, rng), rng), steps)
    export_onnx(network, torch.zeros(1, 1, HEIGHT, WIDTH), out, any_size=True)


def _marks(sheets: Sequence[Sheet], corpora: Sequence[Path], rng: np.random.Generator) -> Marks:
    hands = [Hand(int(seed)) for seed in rng.integers(2**31, size=GENERATED_HANDS)]
    generated = [cut_out(np.asarray(hand.genuine(0).convert("L"))) for hand in hands]
    real = [_signatures(corpus, rng) for corpus in corpora]
    # Long, flat signatures are mostly names written out; in a row, they pass for a line of handwriting.
    sources = [generated, *real]
    cursive = [each for source in sources for each in sorted(source, key=len)[:60] if each.shape[1] > 2.5 * len(each)]
    # The pages' own signatures are drawn nearly half of the time, since they are of the kind to be found.
    labelled = [mark for sheet in sheets for mark in signatures_on(sheet)]
    return Marks(sources + ([labelled] * (len(sources) // 2 + 1) if labelled else []), cursive, rng)


def _signatures(corpus: Path, rng: np.random.Generator) -> list[Pixels]:
    samples, signatures = read_corpus(corpus), []
    for index in rng.permutation(len(samples))[:SIGNATURES_PER_CORPUS]:
        with open_document(samples[index].path) as document:
            signatures.append(cut_out(document.page(1).grey))
    return signatures


def _fit(network: LocatorNetwork, windows: Windows, steps: int) -> None:
    network.to(memory_format=torch.channels_last).train()  # type: ignore[call-overload]
    optimiser = Optimiser(network, steps=steps, rate=RATE, weight_decay=0.1)
    for step in track(range(steps), "Training"):
        batch = [windows.draw() for _ in range(BATCH)]
        views = torch.from_numpy(np.stack([window.view for window in batch]))[:, None]
        cells = network(views.contiguous(memory_format=torch.channels_last))
        targets = torch.from_numpy(np.stack([window.targets for window in batch]))
        optimiser.descend(locator_loss(cells, targets), step)
        for window, logits in zip(batch, cells[:, 0].detach().numpy(), strict=True):
            windows.remember(window, logits)
