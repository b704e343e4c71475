"""What every network returns."""

import torch
from torch import Tensor, nn

DESCRIPTOR_SIZE = 64
OUTPUTS = DESCRIPTOR_SIZE + 1  # the last is the logit of how much a spot counts
SALIENCE_SCALE = 4.0  # slows the learning of that


def spots(outputs: Tensor, places: Tensor, amounts: Tensor | float = 1.0) -> Tensor:
    """A row for each spot: its unit descriptor, its place (x, y), and its weight."""
    descriptors, salience = outputs.split(DESCRIPTOR_SIZE, -1)
    weights = amounts * torch.sigmoid(salience / SALIENCE_SCALE)
    return torch.cat([nn.functional.normalize(descriptors, dim=-1), places, weights], -1)
