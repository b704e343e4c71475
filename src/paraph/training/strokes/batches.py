"""Draw training batches: a few signers, each with genuine signatures and forgeries of them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from paraph.evaluation.inks import Signer
from paraph.ink.pose import Pose, rotation
from paraph.ink.signature import Ink, Pixels, pen_width
from paraph.methods.strokes.canvas import PIXELS_PER_DEVIATION, draw
from paraph.methods.strokes.cells import inkiest_cells
from paraph.training.degrade import as_bitonal_scan, with_other_pen

SIGNERS, GENUINE, FORGED = 4, 4, 4


@dataclass(frozen=True, eq=False)
class Batch:
    """One row an image: signer by signer, the genuine ones first."""

    canvases: NDArray[np.float32]
    cells: NDArray[np.intp]
    weights: NDArray[np.float32]
    forgeries: list[tuple[int, NDArray[np.intp]]]


class Batches:
    """Favours the signers and forgeries that the network last found hard, since most soon teach it nothing."""

    def __init__(self, corpora: Sequence[Sequence[Signer]]) -> None:
        corpora = [[signer for signer in corpus if len(signer.genuine) > 1] for corpus in corpora]
        corpora = [corpus for corpus in corpora if len(corpus) > 1]
        self.signers = [signer for corpus in corpora for signer in corpus]
        self.chances = np.concatenate([_chances(corpus) for corpus in corpora])
        self.corpus = np.repeat(np.arange(len(corpora)), [len(corpus) for corpus in corpora])
        self.hardness = np.ones((len(self.signers), max(len(signer.forged) for signer in self.signers)), np.float32)

    def draw(self, rng: np.random.Generator) -> Batch:
        canvases, forgeries = [], []
        odds = self.chances * [0.15 + self._mean_hardness(index) for index in range(len(self.signers))]
        for index in rng.choice(len(odds), SIGNERS, replace=len(odds) < SIGNERS, p=odds / odds.sum()):
            signer = self.signers[index]
            inks = [signer.genuine[i] for i in np.resize(rng.permutation(len(signer.genuine)), GENUINE)]
            drawn = self._hard_forgeries(index, rng)
            inks += [signer.forged[i] for i in drawn]
            inks += [self._stranger(index, rng) for _ in range(FORGED - len(drawn))]
            hand, pen = _new_hand(rng), rng.choice([0, rng.uniform(-2, 3)])
            canvases += [_canvas(ink.pixels, hand, pen, rng) for ink in inks]
            forgeries.append((int(index), drawn))
        cells, weights = zip(*map(inkiest_cells, canvases), strict=True)
        return Batch(np.stack(canvases)[:, None], np.stack(cells), np.stack(weights), forgeries)

    def remember(self, batch: Batch, hardness: NDArray[np.float32]) -> None:
        for (index, drawn), values in zip(batch.forgeries, hardness, strict=True):
            self.hardness[index, drawn] = values[: len(drawn)]

    def _mean_hardness(self, index: int) -> float:
        count = len(self.signers[index].forged)
        return float(self.hardness[index, :count].mean()) if count else 0.2

    def _hard_forgeries(self, index: int, rng: np.random.Generator) -> NDArray[np.intp]:
        odds = 0.08 + self.hardness[index, : len(self.signers[index].forged)]
        return np.argsort(rng.exponential(size=len(odds)) / odds)[:FORGED]

    def _stranger(self, index: int, rng: np.random.Generator) -> Ink:
        others = np.flatnonzero(self.corpus == self.corpus[index])
        genuine = self.signers[rng.choice(others[others != index])].genuine
        return genuine[rng.integers(len(genuine))]


def _chances(corpus: Sequence[Signer]) -> NDArray[np.float64]:
    """Skilled forgeries teach most, and a large corpus must not drown the others' scripts."""
    worth = np.array([len(each.genuine) * 0.3 + len(each.simple) * 0.4 + len(each.skilled) * 1.5 for each in corpus])
    return worth / worth.sum() ** 0.6


def _new_hand(rng: np.random.Generator) -> NDArray[np.float64]:
    """A mirror and slant shared by all of a signer's images, which makes a new signer of them."""
    mirror = np.diag(np.where(rng.random(2) < [0.4, 0.2], -1.0, 1.0))
    return np.array([[1, rng.normal(0, 0.3)], [0, np.exp(rng.normal(0, 0.2))]]) @ mirror


def _canvas(pixels: Pixels, hand: NDArray[np.float64], pen: float, rng: np.random.Generator) -> NDArray[np.float32]:
    pen += rng.uniform(-2, 2.5) if rng.random() < 0.1 else 0
    pixels = with_other_pen(pixels, pen)
    if rng.random() < 0.15:
        pixels = as_bitonal_scan(pixels, rng)
    pose = Pose.of(pixels)
    posed = rotation(rng.normal(0, 0.03)) @ hand
    to_canvas = Pose(pose.centre, posed @ pose.covariance @ posed.T).to_frame(PIXELS_PER_DEVIATION)
    linear = np.diag(np.exp(rng.normal(0, 0.025, 2))) @ to_canvas @ rotation(rng.normal(0, 0.012)) @ posed
    centre = pose.centre + np.linalg.solve(linear, rng.uniform(-4, 4, 2))
    return draw(pixels, centre, linear, pen_width(pixels))
