"""The gist network's lesson: among many worn signatures, find the two of each name."""

from collections.abc import Sequence
from functools import cache

import cv2
import numpy as np
from numpy.typing import NDArray
from torch import Tensor

from paraph.evaluation.inks import Signer
from paraph.ink.pose import Pose, rotation
from paraph.ink.signature import Ink, Pixels
from paraph.methods.strokes.gist import HEIGHT, WIDTH, thumbnail, thumbnail_frame
from paraph.training.strokes.disguise import Disguise, Waves
from paraph.training.strokes.loop import Describe
from paraph.training.strokes.loss import pairing_loss
from paraph.training.strokes.wear import worn

PAIRS = 24
GENERATED_SHARE = 0.6  # their letters recur from name to name, which makes strangers hard to tell apart
FORGED_SHARE = 0.3  # a forgery has the same gist as what it copies
FAVOUR = 2.5  # of one corpus in each batch, so that the script alone seldom tells
SMALL_RADIUS = 70
COARSE = 4  # waves are computed at every so many pixels
GRID = np.dstack(np.meshgrid(np.arange(WIDTH), np.arange(HEIGHT))).astype(np.float32)


class Pairs:
    def __init__(self, corpora: Sequence[Sequence[Signer]], generated: Sequence[Signer]) -> None:
        corpora = [corpus for corpus in corpora if corpus]
        shares = [*[(1 - GENERATED_SHARE) / len(corpora)] * len(corpora), GENERATED_SHARE]
        sizes = [*map(len, corpora), len(generated)]
        self._signers = [signer for corpus in (*corpora, generated) for signer in corpus]
        self._corpus = np.repeat(np.arange(len(sizes)), sizes)
        self._chances = np.repeat(shares / np.maximum(sizes, 1), sizes)
        self._small = cache(_small)
        self.memory = np.empty(0, np.float32)

    def loss(self, describe: Describe, rng: np.random.Generator) -> Tensor:
        favoured = self._corpus[rng.choice(len(self._chances), p=self._chances / self._chances.sum())]
        odds = self._chances * np.where(self._corpus == favoured, FAVOUR, 1)
        chosen = rng.choice(len(odds), min(PAIRS, len(odds)), replace=False, p=odds / odds.sum())
        linear = Disguise.draw(rng).linear
        pairs = [self._pair(index, _slanted(linear, 0.1, rng), rng) for index in chosen.tolist()]
        return pairing_loss(describe(np.concatenate(pairs)[:, None]))

    def _pair(self, index: int, linear: NDArray[np.float64], rng: np.random.Generator) -> list[NDArray[np.float32]]:
        signer, peers = self._signers[index], np.flatnonzero(self._corpus == self._corpus[index])
        inks = [signer.genuine[each] for each in np.resize(rng.permutation(len(signer.genuine)), 2)]
        if signer.forged and rng.random() < FORGED_SHARE:
            inks[1] = signer.forged[rng.integers(len(signer.forged))]
        stranger, waves = self._small(self._signers[rng.choice(peers)].genuine[0]), Waves.draw(rng, 1, 18)
        return [_thumbnail(worn(self._small(ink), stranger, rng), linear, waves, rng) for ink in inks]


def _small(ink: Ink) -> Pixels:
    scale = min(1, SMALL_RADIUS / ink.pose.radius)
    size = np.ceil(scale * np.array(ink.pixels.shape[::-1])).astype(int).tolist()
    return np.asarray(cv2.resize(ink.pixels, size, interpolation=cv2.INTER_AREA), np.uint8)


def _slanted(linear: NDArray[np.float64], spread: float, rng: np.random.Generator) -> NDArray[np.float64]:
    return np.array([[1, rng.normal(0, spread)], [0, 1]]) @ linear


def _thumbnail(
    pixels: Pixels, hand: NDArray[np.float64], waves: Waves, rng: np.random.Generator
) -> NDArray[np.float32]:
    pose, hand = Pose.of(pixels), _slanted(hand, 0.2, rng)
    frame = thumbnail_frame(Pose(pose.centre, hand @ pose.covariance @ hand.T))
    linear = np.diag(np.exp(rng.normal(0, 0.09, 2))) @ frame @ rotation(rng.normal(0, 0.04)) @ hand
    picture = thumbnail(pixels, pose.centre + np.linalg.solve(linear, rng.normal(0, 2.2, 2)), linear)
    coarse = GRID[::COARSE, ::COARSE]
    shifts = (waves.shifts(coarse) + Waves.draw(rng, 1.2, 14).shifts(coarse)) * np.array([1.5, 1], np.float32)
    return np.asarray(cv2.remap(picture, GRID + cv2.resize(shifts, (WIDTH, HEIGHT)), None, cv2.INTER_LINEAR))
