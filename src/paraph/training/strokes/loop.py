"""Train the cell network, with a checkpoint that a later run resumes from."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file, save_file

from paraph.evaluation.inks import Signer
from paraph.methods.strokes.cells import PLACES
from paraph.training.muon import Muon
from paraph.training.strokes.batches import Batches
from paraph.training.strokes.loss import ranking_loss
from paraph.training.strokes.network import CellNetwork, split_cells

CHECKPOINT_EVERY = 100
WARM_UP_STEPS = 50
DECAY_SHARE = 0.6


def train_network(
    network: CellNetwork,
    corpora: Sequence[Sequence[Signer]],
    *,
    steps: int,
    rate: float,
    seed: int,
    checkpoint: Path,
    on_step: Callable[[int, float], None],
) -> None:
    """Train in place. Each step has its own seed, so a resumed run equals an unbroken one."""
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    network.to(device, memory_format=torch.channels_last).train()  # type: ignore[call-overload]
    kernels = [each for each in network.parameters() if each.ndim == 4 and each.shape[-1] > 1]
    rest = [each for each in network.parameters() if each.ndim < 4 or each.shape[-1] == 1]
    optimisers = [Muon(kernels, rate, weight_decay=0.15), torch.optim.AdamW(rest, rate, weight_decay=0.01)]
    batches, places = Batches(corpora), torch.from_numpy(PLACES).to(device)
    first = _resume(checkpoint, network, optimisers, batches) if checkpoint.exists() else 0
    for step in range(first, steps):
        batch = batches.draw(np.random.default_rng([seed, step]))
        canvases, kept, weights = (torch.from_numpy(a).to(device) for a in (batch.canvases, batch.cells, batch.weights))
        cells = network(canvases.contiguous(memory_format=torch.channels_last))
        descriptors, salience = split_cells(cells.take_along_dim(kept[..., None], 1))
        loss, hardness = ranking_loss(descriptors, places[kept], weights * salience)
        network.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 5.0)
        pace = min((step + 1) / WARM_UP_STEPS, 1, (steps - step) / (DECAY_SHARE * steps))
        for optimiser in optimisers:
            optimiser.param_groups[0]["lr"] = rate * pace
            optimiser.step()
        batches.remember(batch, hardness.cpu().numpy())
        if (step + 1) % CHECKPOINT_EVERY == 0 or step + 1 == steps:
            _save(checkpoint, step + 1, network, optimisers, batches)
        on_step(step + 1, loss.item())
    network.cpu().eval()


def _save(
    path: Path, step: int, network: CellNetwork, optimisers: Sequence[torch.optim.Optimizer], batches: Batches
) -> None:
    tensors = {"step": torch.tensor(step), "hardness": torch.from_numpy(batches.hardness)}
    tensors |= {f"network/{name}": value for name, value in network.state_dict().items()}
    for number, optimiser in enumerate(optimisers):
        for parameter, state in optimiser.state_dict()["state"].items():
            tensors |= {f"{number}/{parameter}/{name}": value for name, value in state.items()}
    partial = path.with_suffix(".partial")
    save_file({name: value.contiguous() for name, value in tensors.items()}, partial)
    partial.replace(path)


def _resume(path: Path, network: CellNetwork, optimisers: Sequence[torch.optim.Optimizer], batches: Batches) -> int:
    tensors = load_file(path)

    def under(prefix: str) -> dict[str, torch.Tensor]:
        return {name.removeprefix(prefix): value for name, value in tensors.items() if name.startswith(prefix)}

    network.load_state_dict(under("network/"))
    for number, optimiser in enumerate(optimisers):
        saved = optimiser.state_dict()
        saved["state"] = {index: under(f"{number}/{index}/") for index in saved["param_groups"][0]["params"]}
        optimiser.load_state_dict(saved)
    batches.hardness = tensors["hardness"].numpy()
    return int(tensors["step"])
