"""The lesson of the cells and the anchors: rank a few signers' genuine signatures above their forgeries."""

from collections.abc import Callable, Sequence

import numpy as np
from torch import Tensor

from paraph.training.strokes.batches import Batches, Image
from paraph.training.strokes.loop import Describe
from paraph.training.strokes.loss import ranking_loss

# One signer's images, in one disguise, as a network's inputs.
Inputs = Callable[[Sequence[Image], np.random.Generator], list[np.ndarray]]


class Contests:
    def __init__(self, batches: Batches, inputs: Inputs) -> None:
        self._batches, self._inputs = batches, inputs
        self.memory = batches.hardness

    def loss(self, describe: Describe, rng: np.random.Generator) -> Tensor:
        groups = self._batches.draw(rng)
        loss, hardness = ranking_loss(describe(np.concatenate([self._inputs(group.images, rng) for group in groups])))
        self._batches.remember(groups, hardness.cpu().numpy())
        return loss
