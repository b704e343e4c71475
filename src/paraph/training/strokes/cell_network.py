"""The network that describes the cells of a signature's canvas."""

import torch
from torch import Tensor, nn

from paraph.methods.strokes.canvas import HEIGHT, WIDTH
from paraph.training.layers import convolution
from paraph.training.strokes.cells import InkiestCells, stem
from paraph.training.strokes.spots import OUTPUTS

KEPT_CELLS = 256


class CellNetwork(nn.Module):
    """Canvases (batch, 1, height, width) to the `spots` of their inkiest cells.

    A descriptor joins two scales: the strokes around its cell, and the letters around those.
    """

    def __init__(self) -> None:
        super().__init__()
        self.stem = stem()
        self.strokes = nn.Sequential(convolution(64, 64), convolution(64, 64))
        self.letters = nn.Sequential(convolution(64, 96, stride=2), convolution(96, 96), nn.Conv2d(96, OUTPUTS, 1))
        self.head = nn.Conv2d(64, OUTPUTS, 1)
        self.inkiest = InkiestCells(HEIGHT, WIDTH, KEPT_CELLS)
        self.to(memory_format=torch.channels_last)  # type: ignore[call-overload]

    def forward(self, canvases: Tensor) -> Tensor:
        fine = self.stem(canvases)
        fine = fine + self.strokes(fine)
        coarse = nn.functional.interpolate(self.letters(fine), scale_factor=2.0, mode="bilinear")
        return self.inkiest(canvases, self.head(fine) + coarse)
