"""How every network here learns: Muon for kernels, AdamW for the rest, at a rate that rises, holds and falls."""

import torch
from torch import Tensor, nn

from paraph.training.muon import Muon

LONGEST_GRADIENT = 5.0


class Optimiser:
    """The rate follows from the step's number, so a checkpoint needs only the state of `parts`."""

    def __init__(
        self,
        network: nn.Module,
        *,
        steps: int,
        rate: float,
        weight_decay: float,
        warm_up_steps: int = 50,
        decay_share: float = 0.6,
    ) -> None:
        self._network, self._steps, self._rate = network, steps, rate
        self._warm_up_steps, self._decay_steps = warm_up_steps, decay_share * steps
        kernels = [each for each in network.parameters() if _is_kernel(each)]
        rest = [each for each in network.parameters() if not _is_kernel(each)]
        self.parts = [Muon(kernels, rate, weight_decay), torch.optim.AdamW(rest, rate, weight_decay=0.01)]

    def descend(self, loss: Tensor, step: int) -> None:
        """Take step number `step`, counted from 0."""
        self._network.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(self._network.parameters(), LONGEST_GRADIENT)
        pace = min((step + 1) / self._warm_up_steps, 1, (self._steps - step) / self._decay_steps)
        for part in self.parts:
            part.param_groups[0]["lr"] = self._rate * pace
            part.step()


def _is_kernel(parameter: Tensor) -> bool:
    """A linear layer's matrix, or a convolution's wider than one pixel."""
    return parameter.ndim > 1 and parameter.shape[-1] > 1
