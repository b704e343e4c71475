"""The three networks that lift signatures off a page, and their objectives, which give a loss for each example."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from paraph.ink.locator import CELL, COARSEST_CELL, NO_PRINT
from paraph.ink.segmenter import CONTENTS
from paraph.training.layers import convolution

STEM_STRIDE = 4


class _Stage(nn.Module):
    """Halve the resolution, then add what one further layer for each of `dilations` sees."""

    def __init__(self, inputs: int, outputs: int, *dilations: int) -> None:
        super().__init__()
        self.halve = convolution(inputs, outputs, stride=2)
        self.refine = nn.ModuleList(convolution(outputs, outputs, dilation=each) for each in dilations)

    def forward(self, features: Tensor, context: Tensor | None = None) -> Tensor:
        features = self.halve(features) if context is None else self.halve(features) + context
        for layer in self.refine:
            features = features + layer(features)
        return features


class _Rise(nn.Module):
    """Double the resolution, and merge with the features that were seen there on the way down."""

    def __init__(self, coarse: int, fine: int, outputs: int) -> None:
        super().__init__()
        self.narrow, self.merge = nn.Conv2d(coarse, fine, 1), convolution(fine, outputs)

    def forward(self, coarse: Tensor, fine: Tensor) -> Tensor:
        return self.merge(fine + functional.interpolate(self.narrow(coarse), scale_factor=2.0))


def _stem(inputs: int, outputs: int) -> nn.Module:
    return convolution(inputs, outputs, size=2 * STEM_STRIDE, stride=STEM_STRIDE)


class Screen(nn.Module):
    """Thumbnails and their aspects to (batch, 2): the logit of a clean crop, and the log of the view's size."""

    def __init__(self) -> None:
        super().__init__()
        self.body = nn.Sequential(_stem(1, 16), _Stage(16, 32, 1), _Stage(32, 48, 1), _Stage(48, 64, 1))
        self.head = nn.Sequential(nn.Linear(2 * 64 + 1, 64), nn.ReLU(), nn.Linear(64, 2))

    def forward(self, thumbnails: Tensor, aspects: Tensor) -> Tensor:
        features = self.body(thumbnails)
        return self.head(torch.cat([features.mean((2, 3)), features.amax((2, 3)), aspects], 1))

    @staticmethod
    def objective(answers: Tensor, clean: Tensor, known: Tensor, sizes: Tensor) -> Tensor:
        surprise = functional.binary_cross_entropy_with_logits(answers[:, 0].float(), clean, known, reduction="none")
        return surprise + 2 * functional.smooth_l1_loss(answers[:, 1].float(), sizes, beta=0.2, reduction="none")


class Locator(nn.Module):
    """Views (batch, 1, height, width) and their `positions` to the cells of `paraph.ink.locator.Votes`."""

    def __init__(self) -> None:
        super().__init__()
        self.stem, self.place = _stem(1, 32), nn.Conv2d(3, 96, 1)
        self.strokes, self.words, self.layout = _Stage(32, 48, 1), _Stage(48, 64, 1, 1), _Stage(64, 96, 1, 2, 3)
        self.to_words, self.to_strokes, self.head = _Rise(96, 64, 64), _Rise(64, 48, 32), nn.Conv2d(32, 10, 1)
        nn.init.normal_(self.head.weight, std=0.02)
        self.head.bias = nn.Parameter(torch.tensor([-4.5, 2, 1, 2, 1, 0, -2, -2, -2, 2]))

    def forward(self, views: Tensor, positions: Tensor) -> Tensor:
        strokes = self.strokes(self.stem(views))
        words = self.words(strokes)
        cells = self.head(
            self.to_strokes(self.to_words(self.layout(words, self.place(positions)), words), strokes)
        ).float()
        return torch.cat([cells[:, :1], CELL * cells[:, 1:5].clamp(max=5).exp(), cells[:, 5:]], 1)

    @staticmethod
    def objective(cells: Tensor, targets: Tensor, turns: Tensor) -> Tensor:
        """Focal loss on the logits, generalised overlap on the boxes, and cross-entropy on print's turn."""
        wanted, counted, box_weight, sides = targets[:, 0], targets[:, 1], targets[:, 2], targets[:, 3:]
        logits, guess = cells[:, 0], cells[:, 1:5]
        surprise = functional.binary_cross_entropy_with_logits(logits, wanted, reduction="none")
        finding = (surprise * (logits.sigmoid() - wanted).abs() * counted).sum((1, 2))
        shared, hull = _area(torch.minimum(guess, sides)), _area(torch.maximum(guess, sides))
        union = _area(guess) + _area(sides) - shared
        framing = ((2 - shared / union - union / hull) * box_weight).sum((1, 2))
        upright = functional.cross_entropy(cells[:, 5:], turns, reduction="none")
        return finding + 3 * framing + 5 * (upright * torch.where(turns % NO_PRINT > 0, 3, 1)).mean((1, 2))


class Segmenter(nn.Module):
    """Canvases (batch, 5, height, width) to the logits of each pixel's share, and of the box's `CONTENTS`.

    A U-Net (Ronneberger et al., 2015) that works at a quarter of the resolution and shuffles its channels into pixels.
    """

    def __init__(self) -> None:
        super().__init__()
        self.stem = _stem(5, 48)
        self.down = nn.ModuleList([_Stage(48, 48, 1, 2), _Stage(48, 64, 1, 1, 2), _Stage(64, 96, 1, 2, 1)])
        self.up = nn.ModuleList([_Rise(96, 64, 64), _Rise(64, 48, 48), _Rise(48, 48, 32)])
        self.summary = nn.Sequential(nn.Conv2d(96, 96, 1), nn.ReLU())
        self.context, self.contents = nn.Conv2d(96, 96, 1), nn.Conv2d(96, len(CONTENTS), 1)
        self.shares = nn.Conv2d(32, STEM_STRIDE**2, 3, padding=1)

    def forward(self, canvases: Tensor) -> tuple[Tensor, Tensor]:
        seen = [self.stem(canvases)]
        for stage in self.down:
            seen.append(stage(seen[-1]))
        # What the box holds as a whole, such as the pen's colour and width, helps to judge every part of it.
        inside = canvases[:, 3:4, COARSEST_CELL // 2 :: COARSEST_CELL, COARSEST_CELL // 2 :: COARSEST_CELL]
        summary = self.summary((seen[-1] * inside.to(seen[-1].dtype)).mean((2, 3), keepdim=True))
        features = seen.pop() + self.context(summary)
        for rise in self.up:
            features = rise(features, seen.pop())
        return functional.pixel_shuffle(self.shares(features), STEM_STRIDE)[:, 0], self.contents(summary).flatten(1)

    @staticmethod
    def objective(answers: tuple[Tensor, Tensor], shares: Tensor, weights: Tensor, contents: Tensor) -> Tensor:
        surprise = functional.softplus(answers[0]).float() - shares * answers[0]  # cross-entropy, in fewer passes
        naming = functional.cross_entropy(answers[1].float(), contents, label_smoothing=0.01, reduction="none")
        return (surprise * weights).sum((1, 2)) + 0.15 * naming


def _area(sides: Tensor) -> Tensor:
    return (sides[:, 0] + sides[:, 2]) * (sides[:, 1] + sides[:, 3])
