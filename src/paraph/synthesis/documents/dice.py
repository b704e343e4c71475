"""Seeded chance, in the few forms that drawing a document needs."""

import random
from collections.abc import Mapping, Sequence
from functools import cache
from typing import TypeVar

import cv2
import numpy as np
from numpy.typing import NDArray

Item = TypeVar("Item")
NOISE_SIDE = 1024


class Dice(random.Random):
    def chance(self, probability: float) -> bool:
        return self.random() < probability

    def around(self, median: float, sigma: float) -> float:
        """Log-normal, cut off at two deviations."""
        return median * float(np.exp(sigma * min(2, max(-2, self.gauss(0, 1)))))

    def pick(self, *choices: Item) -> Item:
        return self.choice(choices)

    def weighted(self, weights: Mapping[Item, float]) -> Item:
        return self.choices(list(weights), list(weights.values()))[0]

    def generator(self) -> np.random.Generator:
        return np.random.default_rng(self.getrandbits(63))

    def noise(self, shape: Sequence[int], grain: float = 1) -> NDArray[np.float32]:
        """Noise of about unit deviation, which changes over `grain` pixels."""
        height, width = (int(side / grain) + 2 for side in shape[:2])
        top, left = (self.randrange(max(1, NOISE_SIDE - side)) for side in (height, width))
        part = _white_noise()[top : top + height, left : left + width]
        part = cv2.copyMakeBorder(part, 0, height - len(part), 0, width - part.shape[1], cv2.BORDER_WRAP)
        if grain == 1:
            return part[: shape[0], : shape[1]]
        return cv2.resize(part, (shape[1], shape[0]), interpolation=cv2.INTER_CUBIC if grain > 4 else cv2.INTER_LINEAR)


@cache
def _white_noise() -> NDArray[np.float32]:
    """Drawn once, since fresh noise would cost more than the rest of a page."""
    return np.random.default_rng(0).standard_normal((NOISE_SIDE, NOISE_SIDE), np.float32)
