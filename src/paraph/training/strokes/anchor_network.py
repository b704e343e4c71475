"""The network that describes each anchor of a signature."""

import torch
from torch import Tensor, nn

from paraph.methods.strokes.anchors import ANCHOR_COUNT, PROBE_SIZE, PROBES
from paraph.training.strokes.spots import OUTPUTS, spots

WIDTH = 80
# How far each round looks, in units of place: from a stroke's other edge to the neighbouring letters.
RADII = (0.02, 0.035, 0.06, 0.11)


def _layer(inputs: int) -> nn.Sequential:
    return nn.Sequential(nn.Linear(inputs, WIDTH, bias=False), nn.BatchNorm1d(WIDTH), nn.ReLU(inplace=True))


class Round(nn.Module):
    """Each anchor hears its neighbours: their mean message, and how that changes along x and y."""

    def __init__(self, radius: float) -> None:
        super().__init__()
        self.radius = radius
        self.speak = nn.Linear(WIDTH, WIDTH // 2, bias=False)
        self.listen = _layer(WIDTH + 3 * (WIDTH // 2) + 3)

    def forward(self, states: Tensor, places: Tensor, squared_distances: Tensor) -> Tensor:
        # The floor keeps out denormal numbers, which are slow.
        nearness = (squared_distances * (-0.5 / self.radius**2)).clamp_min_(-30).exp_()
        crowd = nearness.sum(-1, keepdim=True)
        nearness, places = nearness.div_(crowd), places / self.radius
        x, y = places.chunk(2, -1)
        said = self.speak(states).unflatten(0, (-1, ANCHOR_COUNT))
        mean, by_x, by_y = (nearness @ torch.cat([said, said * x, said * y], -1)).chunk(3, -1)
        layout = [nearness @ places - places, (crowd / crowd.mean(1, keepdim=True)).log()]
        heard = [states.view(-1, ANCHOR_COUNT, WIDTH), mean, by_x - mean * x, by_y - mean * y, *layout]
        return states + self.listen(torch.cat(heard, -1).flatten(0, 1))


class AnchorNetwork(nn.Module):
    """Surveys (batch, anchors, values) to the `spots` of their anchors."""

    def __init__(self) -> None:
        super().__init__()
        self.probe, self.anchor = _layer(PROBE_SIZE), _layer(2 * WIDTH)
        self.rounds = nn.ModuleList(Round(radius) for radius in RADII)
        self.head = nn.Linear((1 + len(RADII)) * WIDTH, OUTPUTS)

    def forward(self, surveys: Tensor) -> Tensor:
        places = surveys[..., :2]
        squares = places.square().sum(-1, keepdim=True)
        squared_distances = torch.baddbmm(squares + squares.mT, places, places.mT, alpha=-2)
        probes = self.probe(surveys[..., 2:].reshape(-1, PROBE_SIZE))
        before_and_after = probes.view(-1, PROBES // 2, WIDTH).mean(1)
        states = [self.anchor(before_and_after.view(-1, 2 * WIDTH))]
        for each in self.rounds:
            states.append(each(states[-1], places, squared_distances))
        return spots(self.head(torch.cat(states, -1)).unflatten(0, (-1, ANCHOR_COUNT)), places)
