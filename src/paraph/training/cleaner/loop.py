"""Teach the print network on strips that lay handwriting and print over each other."""

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from paraph.ink.rows import BEYOND_THE_EDGE, STRIP_HEIGHT
from paraph.progress import track
from paraph.training.cleaner.network import PrintNetwork
from paraph.training.cleaner.strips import Strips
from paraph.training.optimiser import Optimiser

BATCH, WIDTH = 48, 96
RATE = 8e-3
HANDWRITING_WEIGHT = 1.5  # to lose a stroke is worse than to leave a letter


def train(mistaken: Strips, anywhere: Strips, printed: Strips, *, steps: int, rng: np.random.Generator) -> nn.Module:
    network = PrintNetwork().to(memory_format=torch.channels_last)  # type: ignore[call-overload]
    optimiser = Optimiser(network, steps=steps, rate=RATE, weight_decay=0.05, warm_up_steps=30, decay_share=0.7)
    # Long rows of handwriting are the ones that pass for print, so they are drawn more often.
    mistaken = [strip for strip in mistaken for _ in range(min(4, max(1, strip.shape[1] // 40 - 1)))]
    for step in track(range(steps), "Training"):
        examples = np.array([_example(mistaken, anywhere, printed, rng) for _ in range(BATCH)])
        hand, letters = torch.from_numpy(examples[:, :, None]).unbind(1)
        strips = torch.where(torch.minimum(hand, letters) < 0, BEYOND_THE_EDGE, torch.maximum(hand, letters))
        is_print = (letters > 2 * hand).float()
        weights = strips.clamp(min=0) * torch.where(is_print > 0, 1, HANDWRITING_WEIGHT)
        weights /= (weights.sum((1, 2, 3), keepdim=True) + 50).sqrt()
        logits = network(strips.contiguous(memory_format=torch.channels_last))
        loss = functional.binary_cross_entropy_with_logits(logits, is_print, weights, reduction="sum") / weights.sum()
        optimiser.descend(loss, step)
    return nn.Sequential(network, nn.Sigmoid()).eval()


def _example(
    mistaken: Strips, anywhere: Strips, printed: Strips, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Two layers, handwriting and print: either alone, side by side, or one across the other."""
    kind, nothing = rng.random(), np.zeros((STRIP_HEIGHT, WIDTH), np.float32)
    if kind < 0.42:
        hand = _window(mistaken if kind < 0.36 else anywhere, rng)
        return hand[:, :: rng.choice([1, 1, -1])], nothing
    letters = _window(printed, rng)
    if kind < 0.57:
        return nothing, letters
    hand = _window(anywhere if kind < 0.92 else mistaken, rng).clip(0)
    if kind > 0.8:
        seam = rng.integers(20, WIDTH - 20)
        before = (np.arange(WIDTH) < seam) ^ (rng.random() < 0.5)
        hand, letters = hand * before, np.minimum(letters, ~before)
    return hand, letters


def _window(strips: Strips, rng: np.random.Generator) -> np.ndarray:
    strip = strips[rng.integers(len(strips))]
    spare = strip.shape[1] - WIDTH
    if spare < 0:
        before = rng.integers(1 - spare)
        return np.pad(strip, ((0, 0), (before, -spare - before)), "edge").astype(np.float32)
    return strip[:, (start := rng.integers(spare + 1)) : start + WIDTH].astype(np.float32)
