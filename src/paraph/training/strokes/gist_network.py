"""The network that describes the cells of a signature's thumbnail."""

import torch
from torch import Tensor, nn

from paraph.methods.strokes.gist import HEIGHT, WIDTH
from paraph.training.layers import convolution
from paraph.training.strokes.cells import InkiestCells, stem
from paraph.training.strokes.spots import OUTPUTS

KEPT_CELLS = 72
PLACE_SCALES = 0.87, 1.41  # letters shift along the line more readily than across it


class GistNetwork(nn.Module):
    """Thumbnails (batch, 1, height, width) to the `spots` of their inkiest cells, each of which sees a few letters."""

    def __init__(self) -> None:
        super().__init__()
        self.stem = stem()
        self.letters = nn.ModuleList(convolution(64, 64) for _ in range(2))
        self.head = nn.Conv2d(64, OUTPUTS, 1)
        self.inkiest = InkiestCells(HEIGHT, WIDTH, KEPT_CELLS, PLACE_SCALES)
        self.to(memory_format=torch.channels_last)  # type: ignore[call-overload]

    def forward(self, thumbnails: Tensor) -> Tensor:
        features = self.stem(thumbnails)
        for layer in self.letters:
            features = features + layer(features)
        return self.inkiest(thumbnails, self.head(features))
