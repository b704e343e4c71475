"""What the two networks that see pictures share."""

import torch
from torch import Tensor, nn

from paraph.training.layers import convolution
from paraph.training.strokes.spots import OUTPUTS, spots

STRIDE = 8


def stem() -> nn.Sequential:
    """A picture to 64 features for each of its cells."""
    return nn.Sequential(
        convolution(1, 32, size=8, stride=4), convolution(32, 32), convolution(32, 64, size=4, stride=2)
    )


class InkiestCells(nn.Module):
    """Pictures, and a network's outputs for all their cells, to the `spots` of the `count` inkiest."""

    places: Tensor

    def __init__(self, height: int, width: int, count: int, place_scales: tuple[float, float] = (1, 1)) -> None:
        super().__init__()
        self.rows, self.width, self.count = height // STRIDE, width, count
        y, x = (torch.arange(STRIDE / 2, side, STRIDE) - side / 2 for side in (height, width))
        places = torch.cartesian_prod(y, x).flip(1) / width * torch.tensor(place_scales)
        self.register_buffer("places", places, persistent=False)

    def forward(self, pictures: Tensor, outputs: Tensor) -> Tensor:
        bands = pictures.reshape(-1, self.rows, STRIDE, self.width).mean(2)  # quicker than pooling, once exported
        ink, kept = bands.view(len(bands), -1, STRIDE).mean(2).topk(self.count)
        # Fading to nothing at the cut keeps the score smooth as cells enter and leave the kept set.
        amounts = (ink - 0.9 * ink[:, -1:]).sqrt()
        outputs = outputs.flatten(2).mT.gather(1, kept[..., None].expand(-1, -1, OUTPUTS))
        return spots(outputs, self.places[kept], amounts[..., None])
