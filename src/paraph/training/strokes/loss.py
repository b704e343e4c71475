"""The ranking loss, on the same matched score that verification uses."""

import torch
from torch import Tensor
from torch.nn.functional import softplus

from paraph.methods.strokes.matching import BLANK_COST, DISTANCE_COST
from paraph.training.strokes.batches import FORGED, GENUINE, SIGNERS

TEMPERATURE, MARGIN = 0.02, 0.025
SPREAD_SHARE = 0.6


def ranking_loss(spots: Tensor) -> tuple[Tensor, Tensor]:
    """Return the loss and how hard each forgery was, from 0 to 1, as (signers, forgeries)."""
    spots = _with_stranger(spots)
    descriptors, places, weights = spots[..., :-3], spots[..., -3:-1].detach(), spots[..., -1]
    matches = _best_matches(descriptors, places, weights)  # signer, reference, questioned, spot
    shares = (weights / weights.sum(-1, keepdim=True).clamp_min(1e-6))[:, None]
    pairs = (matches * shares).sum(-1)

    # Each genuine image is questioned against the others, and each forgery against the same sets.
    others = torch.tensor([[j for j in range(GENUINE) if j != i] for i in range(GENUINE)], device=pairs.device)
    left_out = torch.arange(GENUINE, device=pairs.device)
    sets = matches[:, others]
    scores = ((sets.amax(2) + sets.mean(2)) / 2 * shares).sum(-1)  # signer, set, questioned
    among = pairs[:, others[:, :, None], others[:, None, :]]
    among = among * (1 - torch.eye(GENUINE - 1, device=pairs.device))
    scores = scores - SPREAD_SHARE * among.sum((2, 3))[..., None] / ((GENUINE - 1) * (GENUINE - 2))
    genuine, forged = scores[:, left_out, left_out], scores[:, :, GENUINE:]

    one_genuine, one_forged = pairs[:, left_out[:, None], others], pairs[:, :, GENUINE:]
    loss = (
        _misranked(genuine[..., None], forged).mean()
        + _misranked(genuine.flatten()[:, None], forged.flatten()).mean()
        + 0.5 * _misranked(one_genuine[..., None], one_forged[:, :, None]).mean()
        + 0.5 * _misranked(one_genuine.flatten()[:, None], one_forged.flatten()).mean()
    )
    hardness = torch.sigmoid((forged[..., :FORGED] - genuine[..., None] + MARGIN) / TEMPERATURE).mean(1)
    return loss, hardness.detach()


def _misranked(genuine: Tensor, forged: Tensor) -> Tensor:
    return softplus((forged - genuine + MARGIN) / TEMPERATURE)


def _with_stranger(images: Tensor) -> Tensor:
    """Group by signer, and add a neighbour's signature to each group as a random forgery."""
    groups = images.unflatten(0, (SIGNERS, GENUINE + FORGED))
    return torch.cat([groups, groups[:, :1].roll(1, 0)], 1)


def _best_matches(descriptors: Tensor, places: Tensor, weights: Tensor) -> Tensor:
    # One product gives cosine less squared distance, once the places are appended to both sides.
    square = DISTANCE_COST * places.square().sum(-1, keepdim=True)
    empty = BLANK_COST * (weights == 0)[..., None]
    asking = torch.cat([descriptors, 2 * DISTANCE_COST * places, -square, torch.ones_like(square)], -1)
    offered = torch.cat([descriptors, places, torch.ones_like(square), -square - empty], -1)
    matches = []
    for questioned, references in zip(asking.flatten(1, 2), offered[:, :GENUINE], strict=True):
        for reference in references:
            # Only the winning spot needs a gradient, which spares the product's backward pass.
            winners = _argmax(questioned.detach() @ reference.detach().T)
            matches.append((questioned * reference.index_select(0, winners)).sum(-1))
    return torch.stack(matches).view(SIGNERS, GENUINE, *weights.shape[1:])


def _argmax(table: Tensor) -> Tensor:
    # NumPy's is vectorised, and several times faster on a CPU.
    return torch.from_numpy(table.numpy().argmax(1)) if table.is_cpu else table.argmax(1)
