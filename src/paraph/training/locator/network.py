"""The locator's network, and what it is taught."""

import torch
from torch import Tensor, nn

from paraph.ink.locate.cells import CELL
from paraph.training.layers import convolution


class _Stage(nn.Module):
    """Halve the resolution, then add what `depth` further layers see."""

    def __init__(self, inputs: int, outputs: int, depth: int) -> None:
        super().__init__()
        self.halve = convolution(inputs, outputs, stride=2)
        self.refine = nn.Sequential(*(part for _ in range(depth) for part in convolution(outputs, outputs)))

    def forward(self, features: Tensor) -> Tensor:
        features = self.halve(features)
        return features + self.refine(features)


class LocatorNetwork(nn.Module):
    """Views (batch, 1, height, width) to cells (batch, 5, height / 8, width / 8); the sides divide by 32.

    A cell holds the logit that it lies amid a signature, and its distances in pixels to that
    signature's left, top, right and bottom.
    """

    def __init__(self) -> None:
        super().__init__()
        self.stem = convolution(1, 24, size=8, stride=4)
        self.strokes, self.words, self.layout = _Stage(24, 48, 1), _Stage(48, 64, 2), _Stage(64, 72, 3)
        self.from_layout, self.from_words = nn.Conv2d(72, 64, 1), convolution(64, 48)
        self.merge, self.head = convolution(48, 24), nn.Conv2d(24, 5, 1)
        nn.init.normal_(self.head.weight, std=0.02)
        self.head.bias = nn.Parameter(torch.tensor([-4.5, 2.0, 1.0, 2.0, 1.0]))

    def forward(self, views: Tensor) -> Tensor:
        strokes = self.strokes(self.stem(views))
        words = self.words(strokes)
        words = words + _doubled(self.from_layout(self.layout(words)))
        cells = self.head(self.merge(strokes + _doubled(self.from_words(words))))
        return torch.cat([cells[:, :1], CELL * cells[:, 1:].clamp(max=5).exp()], 1)


def _doubled(features: Tensor) -> Tensor:
    return nn.functional.interpolate(features, scale_factor=2.0, mode="bilinear")


def locator_loss(cells: Tensor, targets: Tensor) -> Tensor:
    """Focal loss on the logits, and generalised overlap on the boxes. See `windows.targets_for`."""
    wanted, counted, box_weight, sides = targets[:, 0], targets[:, 1], targets[:, 2], targets[:, 3:]
    logits, guess = cells[:, 0], cells[:, 1:]
    surprise = nn.functional.binary_cross_entropy_with_logits(logits, wanted, reduction="none")
    finding = (surprise * (logits.sigmoid() - wanted).abs() * counted).sum()

    shared, hull = _area(torch.minimum(guess, sides)), _area(torch.maximum(guess, sides))
    union = _area(guess) + _area(sides) - shared
    framing = ((2 - shared / union - union / hull) * box_weight).sum()
    return (finding + 3 * framing) / len(cells)


def _area(sides: Tensor) -> Tensor:
    return (sides[:, 0] + sides[:, 2]) * (sides[:, 1] + sides[:, 3])
