"""The network that describes the cells of a signature's canvas."""

import torch
from torch import Tensor, nn

from paraph.methods.strokes.canvas import HEIGHT, WIDTH
from paraph.training.strokes.spots import OUTPUTS, spots

STRIDE = 8
KEPT_CELLS = 256


def _layer(inputs: int, outputs: int, *, size: int = 3, stride: int = 1) -> nn.Sequential:
    convolution = nn.Conv2d(inputs, outputs, size, stride, (size - stride + 1) // 2, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class CellNetwork(nn.Module):
    """Canvases (batch, 1, height, width) to the `spots` of their inkiest cells.

    A descriptor joins two scales: the strokes around its cell, and the letters around those.
    """

    places: Tensor

    def __init__(self) -> None:
        super().__init__()
        self.stem = nn.Sequential(_layer(1, 32, size=8, stride=4), _layer(32, 32), _layer(32, 64, size=4, stride=2))
        self.strokes = nn.Sequential(_layer(64, 64), _layer(64, 64))
        self.letters = nn.Sequential(_layer(64, 96, stride=2), _layer(96, 96), nn.Conv2d(96, OUTPUTS, 1))
        self.head = nn.Conv2d(64, OUTPUTS, 1)
        y, x = (torch.arange(STRIDE / 2, side, STRIDE) - side / 2 for side in (HEIGHT, WIDTH))
        self.register_buffer("places", torch.cartesian_prod(y, x).flip(1) / WIDTH, persistent=False)
        self.to(memory_format=torch.channels_last)  # type: ignore[call-overload]

    def forward(self, canvases: Tensor) -> Tensor:
        fine = self.stem(canvases)
        fine = fine + self.strokes(fine)
        coarse = nn.functional.interpolate(self.letters(fine), scale_factor=2.0, mode="bilinear")
        outputs = (self.head(fine) + coarse).flatten(2).mT
        bands = canvases.reshape(-1, HEIGHT // STRIDE, STRIDE, WIDTH).mean(2)  # quicker than pooling, once exported
        ink, kept = bands.view(len(bands), -1, STRIDE).mean(2).topk(KEPT_CELLS)
        # Fading to nothing at the cut keeps the score smooth as cells enter and leave the kept set.
        amounts = (ink - 0.9 * ink[:, -1:]).sqrt()
        return spots(outputs.gather(1, kept[..., None].expand(-1, -1, OUTPUTS)), self.places[kept], amounts[..., None])
