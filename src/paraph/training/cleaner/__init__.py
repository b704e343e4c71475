"""Train the network that tells print from handwriting. This needs PyTorch."""

from pathlib import Path

import numpy as np
import torch

from paraph.ink.rows import STRIP_HEIGHT
from paraph.training.cleaner.loop import WIDTH, train
from paraph.training.cleaner.strips import handwriting, typed, typeset
from paraph.training.export import export_onnx


def train_cleaner(corpora: Path, fonts: Path, out: Path, *, steps: int, seed: int) -> None:
    rng = np.random.default_rng(seed)
    torch.manual_seed(seed)
    mistaken, anywhere = handwriting(corpora, rng)
    printed = typeset(fonts, rng) + typed(corpora, rng)
    network = train(mistaken, anywhere, printed, steps=steps, rng=rng)
    out.parent.mkdir(parents=True, exist_ok=True)
    export_onnx(network, torch.zeros(1, 1, STRIP_HEIGHT, WIDTH), out, any_size=True)
