"""The network that describes each cell of a signature."""

import torch
from torch import Tensor, nn

from paraph.methods.strokes.cells import SALIENCE_SCALE

DESCRIPTOR_SIZE = 64


def _layer(inputs: int, outputs: int, *, size: int = 3, stride: int = 1) -> nn.Sequential:
    convolution = nn.Conv2d(inputs, outputs, size, stride, (size - stride + 1) // 2, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class CellNetwork(nn.Module):
    """Canvases (batch, 1, height, width) to cells (batch, cells, descriptor and salience).

    A descriptor joins two scales: the strokes around its cell, and the letters around those.
    """

    def __init__(self) -> None:
        super().__init__()
        self.stem = nn.Sequential(_layer(1, 32, size=8, stride=4), _layer(32, 32), _layer(32, 64, size=4, stride=2))
        self.strokes = nn.Sequential(_layer(64, 64), _layer(64, 64))
        self.letters = nn.Sequential(_layer(64, 96, stride=2), _layer(96, 96), nn.Conv2d(96, DESCRIPTOR_SIZE + 1, 1))
        self.head = nn.Conv2d(64, DESCRIPTOR_SIZE + 1, 1)

    def forward(self, canvases: Tensor) -> Tensor:
        fine = self.stem(canvases)
        fine = fine + self.strokes(fine)
        coarse = nn.functional.interpolate(self.letters(fine), scale_factor=2.0, mode="bilinear")
        return (self.head(fine) + coarse).flatten(2).transpose(1, 2)


def split_cells(cells: Tensor) -> tuple[Tensor, Tensor]:
    """Return unit descriptors, and how much each cell should count, from 0 to 1."""
    return nn.functional.normalize(cells[..., :-1], dim=-1), torch.sigmoid(cells[..., -1] / SALIENCE_SCALE)
