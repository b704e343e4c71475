"""The losses, on the same matched scores that verification uses."""

import math

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy, softplus

from paraph.methods.strokes.matching import BLANK_COST, DISTANCE_COST
from paraph.training.strokes.batches import FORGED, GENUINE, SIGNERS

TEMPERATURE, MARGIN = 0.02, 0.025
SPREAD_SHARE = 0.6
PAIRING_TEMPERATURE = 0.03


def ranking_loss(spots: Tensor) -> tuple[Tensor, Tensor]:
    """Return the loss and how hard each forgery was, from 0 to 1, as (signers, forgeries)."""
    asking, offered, shares = _rows(_with_stranger(spots))
    matches, shares = _best_matches(asking, offered), shares[:, None]  # signer, reference, questioned, spot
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


def pairing_loss(spots: Tensor) -> Tensor:
    """Each signature should match its neighbour in the batch best, and better than any two strangers match."""
    asking, offered, shares = _rows(spots)
    table = (asking[::2].flatten(0, 1) @ offered[1::2].flatten(0, 1).T).view(2 * shares[::2].shape)
    forward, backward = table.max(3).values * shares[::2, :, None], table.max(1).values * shares[1::2]
    logits = (forward.sum(1) + backward.sum(2)) / (2 * PAIRING_TEMPERATURE)
    own = torch.arange(len(logits), device=logits.device)
    strangers = logits[own[:, None] != own].logsumexp(0) - math.log(len(own))
    each = (cross_entropy(logits, own) + cross_entropy(logits.T, own)) / 2
    return (each + softplus(strangers - logits.diag()).mean()) / 2


def _misranked(genuine: Tensor, forged: Tensor) -> Tensor:
    return softplus((forged - genuine + MARGIN) / TEMPERATURE)


def _with_stranger(images: Tensor) -> Tensor:
    """Group by signer, and add a neighbour's signature to each group as a random forgery."""
    groups = images.unflatten(0, (SIGNERS, GENUINE + FORGED))
    return torch.cat([groups, groups[:, :1].roll(1, 0)], 1)


def _rows(spots: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """As `Spots.asking`, `Spots.offered` and `Spots.weights`, but with gradients."""
    descriptors, places, weights = spots[..., :-3], spots[..., -3:-1].detach(), spots[..., -1]
    square = DISTANCE_COST * places.square().sum(-1, keepdim=True)
    empty = BLANK_COST * (weights == 0)[..., None]
    asking = torch.cat([descriptors, 2 * DISTANCE_COST * places, -square, torch.ones_like(square)], -1)
    offered = torch.cat([descriptors, places, torch.ones_like(square), -square - empty], -1)
    return asking, offered, weights / weights.sum(-1, keepdim=True).clamp_min(1e-6)


def _best_matches(asking: Tensor, offered: Tensor) -> Tensor:
    matches = []
    for questioned, references in zip(asking.flatten(1, 2), offered[:, :GENUINE], strict=True):
        for reference in references:
            # Only the winning spot needs a gradient, which spares the product's backward pass.
            winners = _argmax(questioned.detach() @ reference.detach().T)
            matches.append((questioned * reference.index_select(0, winners)).sum(-1))
    return torch.stack(matches).view(SIGNERS, GENUINE, *asking.shape[1:3])


def _argmax(table: Tensor) -> Tensor:
    # NumPy's is vectorised, and several times faster on a CPU.
    return torch.from_numpy(table.numpy().argmax(1)) if table.is_cpu else table.argmax(1)
