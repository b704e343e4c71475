"""Rebuild the network that tells print from handwriting. See docs/cleaning.md."""

import argparse
from pathlib import Path

import numpy as np
import torch
from network import WIDTH, train
from strips import handwriting, typed, typeset

from paraph.ink.lettering import NETWORK
from paraph.ink.rows import STRIP_HEIGHT
from paraph.training.export import export_onnx

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="the folder of the train manifests")
    parser.add_argument("fonts", type=Path, help="a folder with TrueType or OpenType fonts at any depth")
    parser.add_argument("--steps", type=int, default=2400)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", type=Path, default=NETWORK)
    options = parser.parse_args()

    rng = np.random.default_rng(options.seed)
    torch.manual_seed(options.seed)
    mistaken, anywhere = handwriting(options.corpora, rng)
    printed = typeset(options.fonts, rng) + typed(options.corpora, rng)
    network = train(mistaken, anywhere, printed, steps=options.steps, rng=rng)
    options.out.parent.mkdir(parents=True, exist_ok=True)
    export_onnx(network, torch.zeros(1, 1, STRIP_HEIGHT, WIDTH), options.out, any_size=True)
