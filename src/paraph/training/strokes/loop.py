"""Train a network, with a checkpoint that a later run resumes from."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Protocol

import numpy as np
import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from paraph.training.optimiser import Optimiser

CHECKPOINT_EVERY = 100
WEIGHT_DECAY = 0.15

Describe = Callable[[np.ndarray], Tensor]  # a batch of the network's inputs to their spots


class Lesson(Protocol):
    """Draws a batch and judges the network on it. All that it keeps from step to step lies in `memory`."""

    memory: np.ndarray

    def loss(self, describe: Describe, rng: np.random.Generator) -> Tensor: ...


def train_network(
    network: nn.Module,
    lesson: Lesson,
    *,
    steps: int,
    rate: float,
    seed: int,
    checkpoint: Path,
    on_step: Callable[[int, float], None],
) -> None:
    """Train in place. Each step has its own seed, so a resumed run equals an unbroken one."""
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    network.to(device).train()
    optimiser = Optimiser(network, steps=steps, rate=rate, weight_decay=WEIGHT_DECAY)
    first = _resume(checkpoint, network, optimiser.parts, lesson) if checkpoint.exists() else 0
    for step in range(first, steps):
        rng = np.random.default_rng([seed, step])
        loss = lesson.loss(lambda batch: network(torch.from_numpy(batch).to(device)), rng)
        optimiser.descend(loss, step)
        if (step + 1) % CHECKPOINT_EVERY == 0 or step + 1 == steps:
            _save(checkpoint, step + 1, network, optimiser.parts, lesson)
        on_step(step + 1, loss.item())
    network.cpu().eval()


def _save(
    path: Path, step: int, network: nn.Module, optimisers: Sequence[torch.optim.Optimizer], lesson: Lesson
) -> None:
    tensors = {"step": torch.tensor(step), "memory": torch.from_numpy(lesson.memory)}
    tensors |= {f"network/{name}": value for name, value in network.state_dict().items()}
    for number, optimiser in enumerate(optimisers):
        for parameter, state in optimiser.state_dict()["state"].items():
            tensors |= {f"{number}/{parameter}/{name}": value for name, value in state.items()}
    partial = path.with_suffix(".partial")
    save_file({name: value.contiguous() for name, value in tensors.items()}, partial)
    partial.replace(path)


def _resume(path: Path, network: nn.Module, optimisers: Sequence[torch.optim.Optimizer], lesson: Lesson) -> int:
    tensors = load_file(path)

    def under(prefix: str) -> dict[str, torch.Tensor]:
        return {name.removeprefix(prefix): value for name, value in tensors.items() if name.startswith(prefix)}

    network.load_state_dict(under("network/"))
    for number, optimiser in enumerate(optimisers):
        saved = optimiser.state_dict()
        saved["state"] = {index: under(f"{number}/{index}/") for index in saved["param_groups"][0]["params"]}
        optimiser.load_state_dict(saved)
    lesson.memory[:] = tensors["memory"].numpy()
    return int(tensors["step"])
